// The Browse view: a space's histogram or difficulty levels, a sample of it, and the download form.

import { PuzzleApi } from "./api.js";
import { DifficultyPicker } from "./difficulty.js";
import { createHtml, setChildren } from "./dom.js";
import { getDownloadForm } from "./download.js";
import { formatCount } from "./format.js";
import { Histogram, PUZZLE_UNIT } from "./histogram.js";
import { createErrorMessage } from "./messages.js";
import { runWithProgress } from "./progress.js";
import { SamplePanel } from "./sample-panel.js";
import { SettingsControls } from "./settings.js";
import { SpaceForm, getOptionLabels, getSpaceParameters } from "./space-form.js";
import { LatestTask } from "./tasks.js";

/** @import { Session } from "./session.js" */
/** @import { Responses } from "./types.js" */

/**
 * Returns the distances at which a space has puzzles, in ascending order.
 * @param {Responses["stats"]} stats
 */
function listDistances(stats) {
  if (!stats.generated)
    return [...stats.histogram.keys()].filter((index) => stats.histogram[index]);
  const [min, max] = stats.distances;
  return Array.from({ length: max - min + 1 }, (_, index) => min + index);
}

export class BrowseView {
  #session;
  #workspace;
  #api;
  #settings;
  #spaceForm;
  #histogram;
  #difficultyPicker;
  #samplePanel;
  #downloadForm;
  #statsTask = new LatestTask();
  #headline = createHtml("p", { class: "headline", role: "status" });
  #content = createHtml("div", { class: "space-content" });
  /**
   * The last `stats` response, so that a change of distance or settings does not repeat the
   * request.
   * @type {{spaceKey: string, stats: Responses["stats"]} | undefined}
   */
  #cache;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    this.#workspace = session.workspace;
    this.#api = new PuzzleApi(session.workspace);
    this.#settings = new SettingsControls(session);
    this.#spaceForm = new SpaceForm(session);
    this.#histogram = new Histogram(session, (distance) => this.#selectDistance(String(distance)));
    this.#difficultyPicker = new DifficultyPicker((range) => this.#selectDistance(range));
    this.#samplePanel = new SamplePanel(session, this.#api, () =>
      this.#selectDistance(this.#workspace.browse.distance),
    );
    this.#downloadForm = getDownloadForm(session);
    this.element = createHtml(
      "div",
      { class: "browse-layout" },
      createHtml(
        "section",
        { class: "card space-panel", "aria-label": "Space" },
        this.#spaceForm.element,
        createHtml("div", { class: "space-result" }, this.#headline, this.#content),
        this.#settings.element,
      ),
      this.#samplePanel.element,
      this.#downloadForm.element,
    );
  }

  /** Identifies the selected space and metric. */
  get #spaceKey() {
    return JSON.stringify([this.#workspace.metric.name, getSpaceParameters(this.#workspace)]);
  }

  render() {
    const spaceKey = this.#spaceKey;
    this.#settings.render();
    this.#spaceForm.render();
    this.#statsTask.run(
      async (signal) => {
        if (this.#cache?.spaceKey !== spaceKey) await this.#loadStats(spaceKey, signal);
        if (this.#cache) this.#showSelection(this.#cache.stats);
      },
      (error) => {
        const fieldLabels = getOptionLabels(this.#workspace.puzzle);
        const retry = () => this.render();
        setChildren(this.#headline, createHtml("strong", {}, "No histogram"));
        setChildren(this.#content, createErrorMessage(error, { retry, fieldLabels }));
      },
    );
  }

  /** A download is not cancelled: it continues while the user does something else. */
  cancelTasks() {
    this.#statsTask.cancel();
    this.#samplePanel.cancelTasks();
  }

  /**
   * Replaces the previous space's results with the selected space's histogram or difficulty levels.
   * @param {string} spaceKey
   * @param {AbortSignal} signal
   */
  async #loadStats(spaceKey, signal) {
    const { metric } = this.#workspace;
    this.#cache = undefined;
    this.#samplePanel.clear();
    this.#downloadForm.clearResult();
    setChildren(this.#headline, "Counting…");
    setChildren(this.#content);
    const stats = await runWithProgress(this.#content, this.#api, signal, (signal) =>
      this.#api.fetchJson("stats", getSpaceParameters(this.#workspace), signal),
    );
    this.#cache = { spaceKey, stats };

    if (stats.generated) {
      setChildren(this.#headline, createHtml("strong", {}, "New puzzles"), " generated on request");
      this.#difficultyPicker.showRange(stats.distances, metric);
      setChildren(this.#content, this.#difficultyPicker.element);
      return;
    }
    const total = stats.histogram.reduce((sum, count) => sum + count, 0);
    setChildren(
      this.#headline,
      createHtml("strong", {}, formatCount(total, PUZZLE_UNIT)),
      total > 0 && ` up to ${formatCount(stats.histogram.length - 1, metric)}`,
      stats.partial && ", among the positions that this one can reach",
    );
    if (total === 0) return;
    this.#histogram.showCounts(stats.histogram);
    setChildren(this.#content, this.#histogram.element);
  }

  /**
   * Selects a distance, and replaces the sample.
   * @param {string | undefined} distance `N` or `A..B`, or `undefined` for the default.
   */
  #selectDistance(distance) {
    Object.assign(this.#workspace.browse, { distance, sample: undefined });
    this.#session.saveAndRender("replace");
  }

  /**
   * Highlights the selected distance, and shows the saved sample or fetches a new one.
   * @param {Responses["stats"]} stats
   */
  #showSelection(stats) {
    const { browse } = this.#workspace;
    const available = listDistances(stats);
    if (available.length === 0) return;
    const [min, max = min] = (browse.distance ?? "").split("..").map(parseFloat);
    const selected = available.filter((distance) => distance >= min && distance <= max);
    // By default a histogram shows its hardest puzzle, unless that would reveal a hidden distance.
    const showsHardest = !stats.generated && this.#session.settings.showVerdicts;
    const defaults = showsHardest ? available.slice(-1) : available;
    const candidates = selected.length > 0 ? selected : defaults;

    const saved = browse.sample?.spaceKey === this.#spaceKey ? browse.sample : undefined;
    const distance = saved?.distance ?? candidates[Math.floor(Math.random() * candidates.length)];
    if (stats.generated) this.#difficultyPicker.highlightRange(browse.distance);
    else this.#histogram.render(showsHardest || selected.length === 1 ? distance : undefined);
    this.#samplePanel.showSample(this.#spaceKey, distance, saved?.position);
  }
}
