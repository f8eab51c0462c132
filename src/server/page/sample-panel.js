// The Browse panel that previews one puzzle of the selected space.

import { BoardCanvas } from "./board.js";
import { createButton, createHtml, createIcon, setChildren } from "./dom.js";
import { formatCount } from "./format.js";
import { createErrorMessage } from "./messages.js";
import { runWithProgress } from "./progress.js";
import { getOptionLabels, getSpaceParameters } from "./space-form.js";
import { LatestTask } from "./tasks.js";

/** @import { PuzzleApi } from "./api.js" */
/** @import { Session } from "./session.js" */

export class SamplePanel {
  #session;
  #api;
  #task = new LatestTask();
  #canvas = new BoardCanvas();
  #headline = createHtml("p", { class: "headline", role: "status" });
  #status = createHtml("div", { class: "sample-status" });
  #nextButton;
  #playButton = createButton(
    { class: "primary" },
    () => this.#playSample(),
    createIcon("play"),
    "Play",
  );

  /**
   * @param {Session} session
   * @param {PuzzleApi} api
   * @param {() => void} onNext Called when the user asks for another sample.
   */
  constructor(session, api, onNext) {
    this.#session = session;
    this.#api = api;
    this.#nextButton = createButton({}, onNext, "Another puzzle");
    this.element = createHtml(
      "section",
      { class: "card sample-panel", "aria-label": "Sample" },
      this.#headline,
      this.#status,
      this.#canvas.element,
      createHtml("div", { class: "controls" }, this.#nextButton, this.#playButton),
    );
  }

  clear() {
    this.#canvas.clear();
    setChildren(this.#headline, "No puzzle to show");
    setChildren(this.#status);
    this.#nextButton.disabled = this.#playButton.disabled = true;
  }

  cancelTasks() {
    this.#task.cancel();
  }

  /**
   * Displays a puzzle at `distance`, and saves it as the workspace's sample.
   * @param {string} spaceKey Identifies the space and metric that the sample belongs to.
   * @param {number} distance
   * @param {string} [savedPosition] The puzzle to display. By default a random one is fetched.
   */
  showSample(spaceKey, distance, savedPosition) {
    const { workspace, settings } = this.#session;
    setChildren(this.#status);
    if (!savedPosition) setChildren(this.#headline, "Choosing a puzzle…");
    this.#nextButton.disabled = false;
    this.#playButton.disabled = true;
    this.#task.run(
      async (signal) => {
        const position = savedPosition ?? (await this.#fetchRandomPosition(distance, signal));
        const { drawing } = await this.#api.fetchJson("board", { position }, signal);
        workspace.browse.sample = { spaceKey, position, distance };
        this.#session.save("replace");
        this.#canvas.draw(drawing);
        const title = settings.showVerdicts ? formatCount(distance, workspace.metric) : "Unaided";
        const suffix = settings.showVerdicts ? " to solve" : " The distance is hidden.";
        setChildren(this.#headline, createHtml("strong", {}, title), suffix);
        this.#playButton.disabled = false;
      },
      (error) => {
        this.clear();
        this.#nextButton.disabled = false;
        const fieldLabels = getOptionLabels(workspace.puzzle);
        setChildren(this.#status, createErrorMessage(error, { fieldLabels }));
      },
    );
  }

  /**
   * @param {number} distance
   * @param {AbortSignal} signal
   */
  async #fetchRandomPosition(distance, signal) {
    const [seed] = crypto.getRandomValues(new Uint32Array(1));
    const parameters = { ...getSpaceParameters(this.#session.workspace), distance, seed };
    const { position } = await runWithProgress(this.#status, this.#api, signal, (signal) =>
      this.#api.fetchJson("deal", parameters, signal),
    );
    if (!position) throw new Error("no puzzle of this difficulty was found");
    return position;
  }

  #playSample() {
    const { workspace } = this.#session;
    if (!workspace.browse.sample) return;
    workspace.startGame(workspace.browse.sample.position);
    this.#session.navigate("explore");
  }
}
