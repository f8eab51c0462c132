// The histogram of a space: a bar for each distance, and a slider for the keyboard and for phones.

import { createButton, createCheckbox, createHtml, setChildren } from "./dom.js";
import { formatCount, formatNumber } from "./format.js";

/** @import { Session } from "./session.js" */

export const PUZZLE_UNIT = { name: "puzzles", singular: "puzzle" };
const TICK_INTERVALS = [1, 2, 5, 10, 20, 50, 100];
const MAX_TICK_COUNT = 12;

export class Histogram {
  #session;
  #onSelect;
  /** @type {number[]} */
  #counts = [];
  /** @type {Map<number, HTMLElement>} */
  #barsByDistance = new Map();
  #plot = createHtml("div", { class: "plot" });
  #axis = createHtml("div", { class: "axis", "aria-hidden": "true" });
  #caption = createHtml("p", { class: "muted" });
  #slider = createHtml("input", { type: "range", "aria-label": "Distance" });
  #logScaleSwitch = createHtml("input", { type: "checkbox", role: "switch" });
  /** @type {number | undefined} */
  #selectedDistance;

  /**
   * @param {Session} session
   * @param {(distance: number) => void} onSelect
   */
  constructor(session, onSelect) {
    this.#session = session;
    this.#onSelect = onSelect;
    this.#slider.addEventListener("input", () => this.#highlightBar(this.#slider.valueAsNumber));
    this.#slider.addEventListener("change", () => onSelect(this.#findNonEmptyDistance()));
    this.#logScaleSwitch.addEventListener("change", () =>
      session.updateSettings({ useLogScale: this.#logScaleSwitch.checked }),
    );
    this.element = createHtml(
      "div",
      { class: "histogram" },
      createHtml(
        "div",
        { class: "row space-between" },
        this.#caption,
        createCheckbox("Log scale", this.#logScaleSwitch),
      ),
      this.#plot,
      this.#axis,
      this.#slider,
    );
  }

  /** @param {number[]} counts The number of puzzles at each distance, from 0. Not all are zero. */
  showCounts(counts) {
    this.#counts = counts;
    const distances = [...counts.keys()].slice(counts.findIndex((count) => count > 0));
    const tickInterval =
      TICK_INTERVALS.find((interval) => distances.length <= MAX_TICK_COUNT * interval) ?? 1000;
    const createTick = (/** @type {number} */ distance) =>
      createHtml("span", {}, distance % tickInterval === 0 && String(distance));
    this.#barsByDistance = new Map(
      distances.map((distance) => [distance, this.#createBar(distance)]),
    );
    setChildren(this.#plot, ...this.#barsByDistance.values());
    setChildren(this.#axis, ...distances.map(createTick));
    this.#slider.min = String(distances[0]);
    this.#slider.max = String(counts.length - 1);
    this.element.style.setProperty("--bar-count", String(distances.length));
  }

  /**
   * Scales the bars according to the settings, and highlights one or none.
   * @param {number | undefined} selectedDistance
   */
  render(selectedDistance) {
    const { useLogScale } = this.#session.settings;
    const scaleCount = useLogScale ? Math.log1p : Number;
    const maxCount = Math.max(...this.#counts);
    this.#logScaleSwitch.checked = useLogScale;
    this.#plot.dataset.maxCount = formatNumber(maxCount);
    for (const [distance, bar] of this.#barsByDistance) {
      const fraction = scaleCount(this.#counts[distance]) / scaleCount(maxCount);
      bar.style.setProperty("--height-fraction", String(fraction));
    }
    this.#selectedDistance = selectedDistance;
    this.#highlightBar(selectedDistance);
  }

  /** @param {number | undefined} selectedDistance */
  #highlightBar(selectedDistance) {
    for (const [distance, bar] of this.#barsByDistance) {
      bar.ariaPressed = String(distance === selectedDistance);
    }
    const caption =
      selectedDistance === undefined ? "Any distance" : this.#describeBar(selectedDistance);
    this.#slider.value = String(selectedDistance ?? this.#slider.min);
    this.#slider.ariaValueText = this.#caption.textContent = caption;
  }

  /**
   * Returns the slider's distance or, if its bar is empty, the next one in the direction it moved.
   */
  #findNonEmptyDistance() {
    let distance = this.#slider.valueAsNumber;
    const step = distance < (this.#selectedDistance ?? 0) ? -1 : 1;
    while (this.#counts[distance] === 0) distance += step;
    return distance;
  }

  /** @param {number} distance */
  #describeBar(distance) {
    const { metric } = this.#session.workspace;
    return `${formatCount(this.#counts[distance], PUZZLE_UNIT)} at ${formatCount(distance, metric)}`;
  }

  /** @param {number} distance */
  #createBar(distance) {
    const attributes = {
      "data-distance": distance,
      tabindex: -1,
      title: this.#describeBar(distance),
      disabled: this.#counts[distance] === 0,
    };
    return createButton(attributes, () => this.#onSelect(distance), createHtml("span"));
  }
}
