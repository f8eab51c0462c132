// The Browse form that selects a space: a preset, the puzzle's options, or the game's pieces.

import { createField, createHtml, createSelect } from "./dom.js";
import { capitalise, formatSentence } from "./format.js";

/** @import { Session } from "./session.js" */
/** @import { Puzzle, Space } from "./types.js" */
/** @import { BrowseState, Workspace } from "./workspace.js" */

/** The values of the source drop-down, besides the presets' indices. */
const CUSTOM_SOURCE = "custom";
const POSITION_SOURCE = "position";

/**
 * Returns the request parameters that select the workspace's space.
 * @param {Workspace} workspace
 */
export function getSpaceParameters({ browse: { position, options } }) {
  return position ? { position } : options;
}

/**
 * Returns the field label of each of the puzzle's options, by option name.
 * @param {Puzzle} puzzle
 */
export function getOptionLabels(puzzle) {
  return new Map(puzzle.options.map(({ name }) => [name, capitalise(name)]));
}

export class SpaceForm {
  #session;
  /** @type {Space[]} */
  #presets;
  #sourceSelect;
  #optionInputs;

  /** @param {Session} session */
  constructor(session) {
    const { puzzle } = session.workspace;
    const labels = getOptionLabels(puzzle);
    this.#session = session;
    this.#presets =
      puzzle.spaces.length > 0 ? puzzle.spaces : [{ label: "The standard set", options: {} }];
    this.#sourceSelect = createSelect({}, [
      ...this.#presets.map(({ label }, index) => [String(index), label]),
      [POSITION_SOURCE, "The current game's pieces"],
    ]);
    this.#sourceSelect.append(
      createHtml("option", { value: CUSTOM_SOURCE, hidden: true }, "Custom"),
    );
    this.#sourceSelect.addEventListener("change", () => this.#applySource());

    this.#optionInputs = puzzle.options.map(({ name, form }) =>
      createHtml("input", { name, placeholder: "default", title: form, autocapitalize: "off" }),
    );
    for (const input of this.#optionInputs) {
      input.addEventListener("change", () => this.#applyOptions());
    }

    const helpParagraphs = puzzle.options.map(({ name, form, help }) =>
      createHtml(
        "p",
        {},
        createHtml("b", {}, capitalise(name)),
        ` (${form}). ${formatSentence(help, labels)}`,
      ),
    );
    this.element = createHtml(
      "div",
      { class: "space-form" },
      createHtml(
        "div",
        { class: "fields" },
        createField("Puzzles from", this.#sourceSelect),
        ...this.#optionInputs.map((input) => createField(capitalise(input.name), input)),
      ),
      helpParagraphs.length > 0 &&
        createHtml(
          "details",
          { class: "muted" },
          createHtml("summary", {}, "What the options mean"),
          ...helpParagraphs,
        ),
    );
  }

  render() {
    const { options, position } = this.#session.workspace.browse;
    for (const input of this.#optionInputs) {
      input.value = options[input.name] ?? "";
      input.disabled = position !== undefined;
    }
    const presetIndex = this.#presets.findIndex((preset) =>
      this.#optionInputs.every(({ name }) => preset.options[name] === options[name]),
    );
    const optionsSource = presetIndex < 0 ? CUSTOM_SOURCE : String(presetIndex);
    this.#sourceSelect.value = position ? POSITION_SOURCE : optionsSource;
  }

  #applySource() {
    const { value } = this.#sourceSelect;
    if (value === POSITION_SOURCE) {
      this.#selectSpace({ options: {}, position: this.#session.workspace.startPosition });
    } else if (value !== CUSTOM_SOURCE) {
      this.#selectSpace({ options: { ...this.#presets[Number(value)].options } });
    }
  }

  #applyOptions() {
    const entries = this.#optionInputs.map(({ name, value }) => [name, value.trim()]);
    this.#selectSpace({ options: Object.fromEntries(entries.filter(([, value]) => value !== "")) });
  }

  /** @param {BrowseState} state */
  #selectSpace(state) {
    this.#session.workspace.browse = state;
    this.#session.saveAndRender("push");
  }
}
