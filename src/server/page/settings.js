// The controls for the metric and the verdicts, which every view has.

import { createCheckbox, createHtml, createSelect } from "./dom.js";

/** @import { Session } from "./session.js" */

export class SettingsControls {
  #session;
  #metricSelect;
  #verdictsSwitch = createHtml("input", { type: "checkbox", role: "switch" });

  /** @param {Session} session */
  constructor(session) {
    const { workspace } = session;
    const { metrics } = workspace.puzzle;
    this.#session = session;
    this.#metricSelect = createSelect(
      { "aria-label": "Count in" },
      metrics.map(({ name }) => [name, name]),
    );
    this.#metricSelect.addEventListener("change", () => {
      workspace.metric = metrics[this.#metricSelect.selectedIndex];
      session.saveAndRender("replace");
    });
    this.#verdictsSwitch.addEventListener("change", () =>
      session.updateSettings({ showVerdicts: this.#verdictsSwitch.checked }),
    );
    this.element = createHtml(
      "div",
      { class: "row space-between settings" },
      createCheckbox("Verdicts", this.#verdictsSwitch),
      metrics.length > 1 && createHtml("label", { class: "row" }, "Count in", this.#metricSelect),
    );
  }

  render() {
    this.#metricSelect.value = this.#session.workspace.metric.name;
    this.#verdictsSwitch.checked = this.#session.settings.showVerdicts;
  }
}
