// The panel that shows the distance of the position on the board, or why it has none.

import { createHtml, setChildren } from "./dom.js";
import { formatNumber, formatSentence } from "./format.js";
import { createErrorMessage } from "./messages.js";
import { runWithProgress } from "./progress.js";
import { SettingsControls } from "./settings.js";

/** @import { PuzzleApi } from "./api.js" */
/** @import { Session } from "./session.js" */

export class DistancePanel {
  #session;
  #api;
  #settings;
  #headline = createHtml("p", { class: "headline", role: "status" });
  #detail = createHtml("div", { class: "detail" });

  /**
   * @param {Session} session
   * @param {PuzzleApi} api
   */
  constructor(session, api) {
    this.#session = session;
    this.#api = api;
    this.#settings = new SettingsControls(session);
    this.element = createHtml(
      "section",
      { class: "card distance-panel", "aria-label": "Distance" },
      this.#headline,
      this.#detail,
      this.#settings.element,
    );
  }

  /** Updates the settings, and marks the content as out of date. It fades if its update is slow. */
  invalidate() {
    this.#settings.render();
    this.element.classList.add("stale");
  }

  /**
   * @param {"distance" | "solved" | "unsolvable" | "none"} state Selects the headline's style.
   * @param {string} title
   * @param {Node | string} detail
   * @param {string} [titleSuffix] Follows `title` in smaller type.
   */
  showText(state, title, detail, titleSuffix) {
    this.element.dataset.state = state;
    this.element.classList.remove("stale");
    setChildren(this.#headline, createHtml("strong", {}, title), titleSuffix && ` ${titleSuffix}`);
    setChildren(this.#detail, detail);
  }

  showHidden() {
    this.showText("none", "Unaided", "The distance and the verdicts are hidden.");
  }

  /**
   * @param {unknown} error
   * @param {() => void} retry
   */
  showError(error, retry) {
    this.showText("none", "No distance", createErrorMessage(error, { retry }));
  }

  /**
   * Fetches, displays and returns the distance of `position`, which is `null` if it is unsolvable.
   * @param {string} position
   * @param {AbortSignal} signal
   */
  async showDistance(position, signal) {
    const { metric } = this.#session.workspace;
    this.invalidate();
    const { distance } = await runWithProgress(this.#detail, this.#api, signal, (signal) =>
      this.#api.fetchJson("distance", { position }, signal),
    );
    if (distance === null) {
      this.showText("unsolvable", "Unsolvable", "");
    } else if (distance === 0) {
      this.showText("solved", "Solved", "");
    } else {
      const unit = distance === 1 ? metric.singular : metric.name;
      const definition = formatSentence(`a ${metric.singular} is ${metric.meaning}`);
      this.showText("distance", formatNumber(distance), definition, `${unit} to go`);
    }
    return distance;
  }

  /**
   * Adds the reason that `position` is unsolvable. This takes a search, so callers do it last.
   * @param {string} position
   * @param {AbortSignal} signal
   */
  async showUnsolvableReason(position, signal) {
    try {
      const { reason } = await runWithProgress(this.#detail, this.#api, signal, (signal) =>
        this.#api.fetchJson("explain", { position }, signal),
      );
      setChildren(this.#detail, reason && formatSentence(reason));
    } catch (error) {
      signal.throwIfAborted();
      setChildren(this.#detail, createErrorMessage(error));
    }
  }
}
