// Checks the types of arguments, calls the WebAssembly module, and parses its JSON results.
// `types.d.ts` documents every call.

import loadModule, { Tablebase as WasmTablebase } from "./bindings.js";

/** @import * as types from "./types.js" */

/** @type {typeof types.open} */
export async function open(puzzle, { metric, tables = [], ...unknownOptions } = {}) {
  const [unknownName] = Object.keys(unknownOptions);
  if (unknownName !== undefined) {
    throw new TypeError(`\`${unknownName}\` is not an option of open: expected metric or tables`);
  }
  requireString("puzzle", puzzle);
  if (metric !== undefined) requireString("metric", metric);
  const tableBytes = [tables].flat().map(toBytes);
  await loadModule();
  const tablebase = new WasmTablebase(puzzle, metric);
  for (const bytes of tableBytes) tablebase.addTable(bytes);
  return new Tablebase(tablebase);
}

/** @implements {types.Tablebase} */
class Tablebase {
  /** @type {WasmTablebase | null} */
  #wasmTablebase;

  /** @param {WasmTablebase} wasmTablebase */
  constructor(wasmTablebase) {
    this.#wasmTablebase = wasmTablebase;
    this.metric = /** @type {types.Metric} */ (wasmTablebase.metric());
  }

  get #wasm() {
    if (!this.#wasmTablebase) throw new Error("the tablebase is closed");
    return this.#wasmTablebase;
  }

  /** @type {types.Tablebase["distance"]} */
  distance(position) {
    return this.#wasm.distance(requireString("position", position)) ?? null;
  }

  /** @type {types.Tablebase["moves"]} */
  moves(position) {
    return JSON.parse(this.#wasm.moves(requireString("position", position)));
  }

  /** @type {types.Tablebase["hint"]} */
  hint(position) {
    return this.moves(position).find((move) => move.verdict === "best") ?? null;
  }

  /** @type {types.Tablebase["solve"]} */
  solve(position) {
    return JSON.parse(this.#wasm.solve(requireString("position", position)));
  }

  /** @type {types.Tablebase["board"]} */
  board(position) {
    return JSON.parse(this.#wasm.board(requireString("position", position)));
  }

  /** @type {types.Tablebase["export"]} */
  export(options = {}) {
    const bytes = this.#wasm.exportRows(JSON.stringify(options, encodeOptionValue));
    const lines = new TextDecoder().decode(bytes).split("\n").slice(0, -1);
    return lines.map((line) => JSON.parse(line));
  }

  close() {
    this.#wasmTablebase?.free();
    this.#wasmTablebase = null;
  }
}

/**
 * Returns `value` if it is a string. The generated bindings do not check that.
 * @param {string} name The parameter's name, for the error.
 * @param {unknown} value
 */
function requireString(name, value) {
  if (typeof value === "string") return value;
  throw new TypeError(`\`${name}\` must be a string, not ${value === null ? null : typeof value}`);
}

/** @param {unknown} table */
function toBytes(table) {
  if (table instanceof ArrayBuffer) return new Uint8Array(table);
  if (table instanceof Uint8Array) return table;
  throw new TypeError("`tables` must hold the bytes of table files: Uint8Array or ArrayBuffer");
}

/**
 * A replacer for `JSON.stringify`, which would throw on a BigInt, and write a non-finite number as
 * `null`, so that its option would be ignored. In a range, `Infinity` is an open end.
 * @this {unknown} The object or array that holds `value`.
 * @param {string} _key
 * @param {unknown} value
 */
function encodeOptionValue(_key, value) {
  if (value === Infinity && Array.isArray(this)) return null;
  const isNonFinite = typeof value === "number" && !Number.isFinite(value);
  return isNonFinite || typeof value === "bigint" ? String(value) : value;
}
