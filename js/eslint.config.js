import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["dist", "site"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals["shared-node-browser"] },
    rules: { eqeqeq: "error", "prefer-const": "error" },
  },
  { files: ["worker.js"], languageOptions: { globals: globals.worker } },
  { files: ["benchmark/*.js", "test/*.js"], languageOptions: { globals: globals.node } },
];
