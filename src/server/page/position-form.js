// The Position card: loads an example or pasted text, and copies the position's one-line form.

import { createButton, createCard, createHtml, createSelect, setChildren } from "./dom.js";
import { createCopyButton, createErrorMessage } from "./messages.js";
import { LatestTask } from "./tasks.js";

/** @import { PuzzleApi } from "./api.js" */
/** @import { Puzzle } from "./types.js" */

export class PositionForm {
  #api;
  #onLoad;
  #textArea = createHtml("textarea", {
    rows: 2,
    spellcheck: "false",
    autocapitalize: "off",
    "aria-label": "The position as text",
  });
  #errorContainer = createHtml("div");
  #parseTask = new LatestTask();
  #position = "";

  /**
   * @param {Puzzle} puzzle
   * @param {PuzzleApi} api
   * @param {(position: string) => void} onLoad Receives a valid position, in one-line form.
   */
  constructor(puzzle, api, onLoad) {
    this.#api = api;
    this.#onLoad = onLoad;

    const examples = createSelect({ "aria-label": "Examples", class: "examples" }, [
      ["", "Examples"],
      ...puzzle.built_in.map(({ name, description }) => [name, `${name}: ${description}`]),
    ]);
    examples.addEventListener("change", () => {
      this.#loadText(examples.value);
      // The same example can then be selected again.
      examples.value = "";
    });

    const loadTextArea = () => this.#loadText(this.#textArea.value);
    this.#textArea.addEventListener("focus", () => this.#textArea.select());
    this.#textArea.addEventListener("input", (event) => {
      setChildren(this.#errorContainer);
      if (event instanceof InputEvent && event.inputType === "insertFromPaste") loadTextArea();
    });
    this.#textArea.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) loadTextArea();
    });

    this.element = createCard(
      "Position",
      this.#textArea,
      this.#errorContainer,
      createHtml(
        "div",
        { class: "row" },
        createButton({}, loadTextArea, "Load"),
        createCopyButton("Copy", () => this.#position),
        examples,
      ),
    );
  }

  /** @param {string} text A built-in name, or a position in any text form. */
  #loadText(text) {
    this.#parseTask.run(
      async (signal) => {
        const { position } = await this.#api.fetchJson("board", { position: text }, signal);
        this.#onLoad(position);
      },
      (error) => setChildren(this.#errorContainer, createErrorMessage(error)),
    );
  }

  /** @param {string} position */
  showPosition(position) {
    this.#textArea.value = this.#position = position;
    setChildren(this.#errorContainer);
  }

  cancelTasks() {
    this.#parseTask.cancel();
  }
}
