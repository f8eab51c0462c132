// The form that downloads a set of puzzles from the selected space.

import { PuzzleApi } from "./api.js";
import {
  createCard,
  createCheckbox,
  createField,
  createHtml,
  createIcon,
  createSelect,
  setChildren,
} from "./dom.js";
import { formatCount, formatSentence } from "./format.js";
import { PUZZLE_UNIT } from "./histogram.js";
import { createErrorMessage } from "./messages.js";
import { runWithProgress } from "./progress.js";
import { getOptionLabels, getSpaceParameters } from "./space-form.js";

/** @import { Session } from "./session.js" */
/** @import { Workspace } from "./workspace.js" */

/** The `export` parameters that can take the value of "How many", with their labels. */
const SELECTION_MODES = [
  ["count", "Spread evenly"],
  ["per_distance", "At each distance"],
  ["hardest", "The hardest"],
];
const FORMATS = [
  ["jsonl", "JSON lines"],
  ["csv", "CSV"],
  ["parquet", "Parquet"],
  ["html", "Printable sheet"],
];
/** Each filter's parameter, label and tooltip. */
const FILTERS = [
  ["pack", "A level pack", "Levels for a game: no spare pieces, and none on another's solution"],
  ["distinct", "No near-copies", "One puzzle from each family: its hardest"],
  ["minimal", "No spare pieces", "No piece can be removed without changing the distance"],
  ["unique", "One best solution", "Exactly one optimal solution"],
];
/** @type {[parameter: string, label: string][]} */
const FIELD_LABELS = [
  ["distance", "Distances"],
  ["seed", "Seed"],
  ["format", "Format"],
  ...SELECTION_MODES.map(([name]) => /** @type {[string, string]} */ ([name, "How many"])),
  ...FILTERS.map(([name, label]) => /** @type {[string, string]} */ ([name, label])),
];
/** How long the browser has to read a saved file's data. */
const OBJECT_URL_LIFETIME_MS = 60_000;

/** @type {Map<Workspace, DownloadForm>} */
const formsByWorkspace = new Map();

/**
 * Returns the current workspace's form. It outlives the view, so that a running download continues
 * and still shows its progress when the user returns.
 * @param {Session} session
 */
export function getDownloadForm(session) {
  const form = formsByWorkspace.get(session.workspace) ?? new DownloadForm(session);
  formsByWorkspace.set(session.workspace, form);
  return form;
}

/**
 * @param {Blob} blob
 * @param {string} fileName
 */
function saveFile(blob, fileName) {
  const href = URL.createObjectURL(blob);
  createHtml("a", { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), OBJECT_URL_LIFETIME_MS);
}

class DownloadForm {
  #workspace;
  #api;
  #status = createHtml("div", { class: "muted", role: "status" });
  #submitButton = createHtml("button", { class: "primary" }, createIcon("download"), "Download");
  #form = createHtml(
    "form",
    { class: "download-form" },
    createHtml(
      "div",
      { class: "fields" },
      createField(
        "How many",
        createHtml("input", { name: "amount", type: "number", min: 1, value: 100, required: true }),
      ),
      createField("Chosen", createSelect({ name: "mode" }, SELECTION_MODES)),
      createField(
        "Distances",
        createHtml("input", { name: "distance", placeholder: "any, or 10..20" }),
      ),
      createField("Seed", createHtml("input", { name: "seed", type: "number", min: 0, value: 0 })),
      createField("Format", createSelect({ name: "format" }, FORMATS)),
    ),
    createHtml(
      "div",
      { class: "row space-between" },
      createHtml(
        "div",
        { class: "row filters" },
        ...FILTERS.map(([name, label, title]) =>
          createCheckbox(
            label,
            createHtml("input", { type: "checkbox", name, value: "true" }),
            title,
          ),
        ),
      ),
      this.#submitButton,
    ),
  );
  element = createCard("Download a set", this.#form, this.#status);

  /** @param {Session} session */
  constructor(session) {
    const { workspace } = session;
    this.#workspace = workspace;
    this.#api = new PuzzleApi(workspace);
    if (workspace.downloadFields) this.#writeFields(workspace.downloadFields);
    this.#form.addEventListener("input", () => {
      workspace.downloadFields = this.#readFields();
      session.saveWorkspace(workspace);
      this.clearResult();
    });
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#downloadSet();
    });
  }

  /** Removes the last download's result or error. The progress of a running one stays. */
  clearResult() {
    if (!this.#submitButton.disabled) setChildren(this.#status);
  }

  /** Returns the values of the fields that are not empty, by name. */
  #readFields() {
    const entries = [...new FormData(this.#form)].map(([name, value]) => [
      name,
      String(value).trim(),
    ]);
    return Object.fromEntries(entries.filter(([, value]) => value !== ""));
  }

  /** @param {Record<string, string>} values */
  #writeFields(values) {
    for (const field of this.#form.querySelectorAll("input")) {
      if (field.type === "checkbox") field.checked = field.name in values;
      else field.value = values[field.name] ?? "";
    }
    for (const field of this.#form.querySelectorAll("select")) field.value = values[field.name];
  }

  async #downloadSet() {
    const { puzzle } = this.#workspace;
    const { amount, mode, ...fields } = this.#readFields();
    const parameters = { ...getSpaceParameters(this.#workspace), ...fields, [mode]: amount };
    const fileName = `${puzzle.name}.${fields.format}`;
    const fieldLabels = new Map([...FIELD_LABELS, ...getOptionLabels(puzzle)]);
    this.clearResult();
    this.#submitButton.disabled = true;
    try {
      // Only the Cancel button aborts a download.
      const { signal } = new AbortController();
      const response = await runWithProgress(this.#status, this.#api, signal, (signal) =>
        this.#api.fetchResponse("export", parameters, signal),
      );
      const rowCount = Number(response.headers.get("puzzlebase-rows"));
      const shortfall = response.headers.get("puzzlebase-shortfall") ?? "";
      if (rowCount === 0) throw new Error(`nothing was saved: ${shortfall || "the set is empty"}`);
      saveFile(await response.blob(), fileName);
      setChildren(
        this.#status,
        `Saved ${formatCount(rowCount, PUZZLE_UNIT)} as ${fileName}. `,
        shortfall && formatSentence(shortfall, fieldLabels),
      );
    } catch (error) {
      setChildren(this.#status, createErrorMessage(error, { fieldLabels }));
    } finally {
      this.#submitButton.disabled = false;
    }
  }
}
