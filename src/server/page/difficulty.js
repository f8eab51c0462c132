// The difficulty buttons of a generated space, which has no histogram.

import { createButton, createHtml, setChildren } from "./dom.js";

/** @import { Metric } from "./types.js" */

const LEVEL_NAMES = ["Easy", "Medium", "Hard"];

export class DifficultyPicker {
  element = createHtml("div", { class: "difficulty", role: "group", "aria-label": "Difficulty" });
  #onSelect;
  /** @type {Map<string | undefined, HTMLButtonElement>} */
  #buttonsByRange = new Map();

  /** @param {(range: string | undefined) => void} onSelect Receives `A..B`, or nothing for Any. */
  constructor(onSelect) {
    this.#onSelect = onSelect;
  }

  /**
   * Divides the distances evenly among the levels.
   * @param {[min: number, max: number]} distances
   * @param {Metric} metric
   */
  showRange([min, max], metric) {
    const getLowerBound = (/** @type {number} */ level) =>
      min + Math.ceil(((max - min + 1) * level) / LEVEL_NAMES.length);
    const levels = LEVEL_NAMES.map((name, level) => {
      const [first, last] = [getLowerBound(level), getLowerBound(level + 1) - 1];
      return { name, first, last, range: `${first}..${last}` };
    }).filter(({ first, last }) => first <= last);

    this.#buttonsByRange.clear();
    for (const { name, first, last, range } of [
      ...levels,
      { name: "Any", first: min, last: max, range: undefined },
    ]) {
      const distances = first === last ? first : `${first} to ${last}`;
      const detail = createHtml("small", {}, `${distances} ${metric.name}`);
      this.#buttonsByRange.set(
        range,
        createButton({}, () => this.#onSelect(range), name, detail),
      );
    }
    setChildren(this.element, ...this.#buttonsByRange.values());
  }

  /** @param {string | undefined} selectedRange */
  highlightRange(selectedRange) {
    for (const [range, button] of this.#buttonsByRange) {
      button.ariaPressed = String(range === selectedRange);
    }
  }
}
