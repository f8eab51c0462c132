// The Edit view: applies the API's tools to the workspace's draft, and shows its distance.

import { PuzzleApi } from "./api.js";
import { BoardCanvas } from "./board.js";
import { DistancePanel } from "./distance-panel.js";
import { createButton, createCard, createHtml, createIcon, setChildren } from "./dom.js";
import { formatSentence } from "./format.js";
import { getUndoOffset } from "./keys.js";
import { createErrorMessage } from "./messages.js";
import { PositionForm } from "./position-form.js";
import { runWithProgress } from "./progress.js";
import { LatestTask, TaskQueue } from "./tasks.js";
import { ToolInput } from "./tool-input.js";

/** @import { HistoryMode, Session } from "./session.js" */
/** @import { Task } from "./tasks.js" */
/** @import { Cell, Draft, RequestParameters, Tool } from "./types.js" */
/** @import { EditEntry } from "./workspace.js" */

const KEY_HELP =
  "Arrows move a cursor, with Shift to select cells. Enter applies the tool, and Backspace undoes.";

/**
 * @param {Draft} response
 * @returns {EditEntry}
 */
function toEditEntry({ draft, position }) {
  return { draft, position: position ?? undefined };
}

export class EditView {
  #session;
  #workspace;
  #api;
  #distancePanel;
  #positionForm;
  #actionQueue = new TaskQueue();
  #analysisTask = new LatestTask();
  #hardestTask = new LatestTask();
  #canvas = new BoardCanvas(KEY_HELP);
  #prompt = createHtml("p", { class: "status-line", role: "status" });
  #message = createHtml("div", { class: "message", role: "status" });
  #toolInput = new ToolInput(
    this.#canvas,
    (toolName, cells) => this.#applyTool(toolName, cells),
    (text) => {
      // A screen reader announces every write, even of the same text.
      if (this.#prompt.textContent !== text) this.#prompt.textContent = text;
    },
  );
  /** @type {Tool[]} */
  #tools = [];
  /** @type {Map<string, HTMLButtonElement>} */
  #toolButtons = new Map();
  /** The buttons of the tools that take cells. */
  #cellToolGroup = createHtml("div", { class: "tools" });
  /** The buttons of the tools that apply to the whole board at once. */
  #boardToolGroup = createHtml("div", { class: "row" });
  #widthOutput = createHtml("output");
  #heightOutput = createHtml("output");
  #undoButton = createButton({}, () => this.#seek(-1), createIcon("undo"), "Undo");
  #redoButton = createButton({}, () => this.#seek(1), createIcon("redo"), "Redo");
  #hardestButton = createButton(
    { title: "Find the hardest start for these pieces" },
    () => this.#findHardestStart(),
    createIcon("hardest"),
    "Hardest start",
  );
  #playButton = createButton(
    { class: "primary" },
    () => this.#playDraft(),
    createIcon("play"),
    "Play",
  );

  /** @param {Session} session */
  constructor(session) {
    const { puzzle, game } = session.workspace;
    this.#session = session;
    this.#workspace = session.workspace;
    this.#api = new PuzzleApi(session.workspace);
    this.#distancePanel = new DistancePanel(session, this.#api);
    this.#positionForm = new PositionForm(puzzle, this.#api, (position) => {
      this.#requestEdit(() => ({ position }));
      this.#canvas.focusAndReveal();
    });
    const loadPlayedPosition = () => this.#requestEdit(() => ({ position: game.current.position }));

    const buttons = [this.#undoButton, this.#redoButton, this.#hardestButton, this.#playButton];
    const toolsCard = createCard("Tools", this.#cellToolGroup);
    toolsCard.classList.add("tools-panel");
    this.element = createHtml(
      "div",
      { class: "board-layout editing" },
      createHtml(
        "section",
        { class: "card board-panel", "aria-label": "Draft" },
        this.#prompt,
        this.#canvas.element,
        createHtml("div", { class: "controls" }, ...buttons),
        this.#message,
      ),
      createHtml(
        "div",
        { class: "sidebar" },
        toolsCard,
        this.#distancePanel.element,
        createCard(
          "Board",
          createHtml(
            "div",
            { class: "row space-between" },
            this.#createStepper("Width", "narrower", "wider", this.#widthOutput),
            this.#createStepper("Height", "shorter", "taller", this.#heightOutput),
          ),
          this.#boardToolGroup,
          game.canUndo && createButton({}, loadPlayedPosition, "Use the played position"),
        ),
        this.#positionForm.element,
      ),
      createHtml(
        "div",
        { class: "legend" },
        createHtml("p", {}, puzzle.legend),
        createHtml("p", { class: "key-help" }, KEY_HELP),
      ),
    );
  }

  /**
   * @param {string} label
   * @param {string} decreaseTool
   * @param {string} increaseTool
   * @param {HTMLOutputElement} output
   */
  #createStepper(label, decreaseTool, increaseTool, output) {
    return createHtml(
      "div",
      { class: "stepper", role: "group", "aria-label": label },
      createHtml("span", {}, label),
      createButton({ "aria-label": decreaseTool }, () => this.#applyTool(decreaseTool, []), "−"),
      output,
      createButton({ "aria-label": increaseTool }, () => this.#applyTool(increaseTool, []), "+"),
    );
  }

  render() {
    const { edit } = this.#workspace;
    this.#distancePanel.invalidate();
    this.#actionQueue.enqueue(
      (signal) => this.#loadEntry(edit.index, "replace", signal),
      (error) => this.#showLoadError(error),
    );
  }

  cancelTasks() {
    this.#actionQueue.cancel();
    this.#analysisTask.cancel();
    this.#hardestTask.cancel();
    this.#positionForm.cancelTasks();
  }

  focusBoard() {
    this.#canvas.focus();
  }

  /** @param {KeyboardEvent} event */
  handleKey(event) {
    const offset = getUndoOffset(event);
    if (offset === 0) return this.#toolInput.handleKey(event);
    this.#seek(offset);
    return true;
  }

  /**
   * Runs `action` once the earlier actions have been displayed.
   * @param {Task} action
   */
  #enqueueAction(action) {
    this.#hardestTask.cancel();
    this.#actionQueue.enqueue(action, (error) => this.#showError(error));
  }

  /** @param {unknown} error */
  #showError(error) {
    setChildren(this.#message, createErrorMessage(error));
  }

  /**
   * @param {string} tool
   * @param {Cell[]} cells
   */
  #applyTool(tool, cells) {
    const { edit } = this.#workspace;
    this.#requestEdit(() => ({ ...this.#getSource(edit.current), tool, cells }));
  }

  /**
   * Returns the request parameters that load `entry`.
   * @param {EditEntry} entry
   */
  #getSource({ draft, position }) {
    return draft ? { draft } : { position };
  }

  /**
   * Sends an `edit` request, and adds its result to the undo history.
   * @param {() => RequestParameters} getParameters Called once the earlier edits are complete.
   * @param {string} [successMessage]
   */
  #requestEdit(getParameters, successMessage) {
    this.#enqueueAction(async (signal) => {
      const { edit } = this.#workspace;
      const response = await this.#api.fetchJson("edit", getParameters(), signal);
      const hasChanged = response.draft !== edit.current.draft;
      // An entry with no draft failed to load, so Undo should not return to it.
      if (!edit.current.draft) edit.current = toEditEntry(response);
      else if (hasChanged) edit.push(toEditEntry(response));
      this.#showDraft(response, hasChanged ? "push" : "replace");
      setChildren(this.#message, successMessage);
    });
  }

  /** @param {number} offset -1 to undo, or 1 to redo. */
  #seek(offset) {
    this.#enqueueAction(async (signal) => {
      const { edit } = this.#workspace;
      if (edit.entries[edit.index + offset])
        await this.#loadEntry(edit.index + offset, "push", signal);
    });
  }

  /**
   * Makes the undo history's entry at `index` current, once it has loaded.
   * @param {number} index
   * @param {HistoryMode} historyMode
   * @param {AbortSignal} signal
   */
  async #loadEntry(index, historyMode, signal) {
    const { edit } = this.#workspace;
    const response = await this.#api.fetchJson(
      "edit",
      this.#getSource(edit.entries[index]),
      signal,
    );
    edit.index = index;
    edit.current = toEditEntry(response);
    this.#showDraft(response, historyMode);
  }

  /**
   * Saves the edit, and displays its current draft.
   * @param {Draft} response
   * @param {HistoryMode} historyMode
   */
  #showDraft(response, historyMode) {
    const { drawing, cells, size, tools, position } = response;
    this.#session.save(historyMode);
    this.#canvas.draw(drawing, cells);
    this.#toolInput.setEditableCells(cells);
    this.#tools = tools;
    this.#renderTools();
    [this.#widthOutput.value, this.#heightOutput.value] = size.map(String);
    this.#renderControls(position !== null);
    this.#startAnalysis(response);
  }

  /**
   * Removes the previous draft from the screen, and shows why the current one cannot be loaded.
   * @param {unknown} error
   */
  #showLoadError(error) {
    this.#canvas.clear();
    this.#toolInput.setEditableCells([]);
    this.#renderControls(false);
    this.#distancePanel.showError(error, () => this.render());
  }

  /** @param {boolean} isPlayable */
  #renderControls(isPlayable) {
    const { edit } = this.#workspace;
    this.#positionForm.showPosition(edit.current.position ?? edit.current.draft ?? "");
    setChildren(this.#message);
    this.#undoButton.disabled = !edit.canUndo;
    this.#redoButton.disabled = !edit.canRedo;
    this.#hardestButton.disabled = this.#playButton.disabled = !isPlayable;
  }

  /**
   * Displays the draft's distance, or why it has none.
   * @param {Draft} response
   */
  #startAnalysis(response) {
    const { position, problem } = response;
    const panel = this.#distancePanel;
    this.#analysisTask.run(
      async (signal) => {
        if (!position)
          return panel.showText("none", "Not a puzzle yet", formatSentence(problem ?? ""));
        if (!this.#session.settings.showVerdicts) return panel.showHidden();
        const distance = await panel.showDistance(position, signal);
        if (distance === null) await panel.showUnsolvableReason(position, signal);
      },
      (error) => panel.showError(error, () => this.#startAnalysis(response)),
    );
  }

  #renderTools() {
    if (!this.#toolInput.tool) this.#toolInput.selectTool(this.#tools[0]);
    for (const tool of this.#tools) {
      const isPressed =
        tool.gesture === "press" ? tool.on : tool.name === this.#toolInput.tool?.name;
      const button = this.#toolButtons.get(tool.name) ?? this.#addToolButton(tool);
      button.ariaPressed = isPressed === null ? null : String(isPressed);
    }
  }

  /** @param {Tool} tool */
  #addToolButton(tool) {
    const takesCells = tool.gesture !== "press";
    const selectTool = () => {
      this.#toolInput.selectTool(tool);
      this.#renderTools();
      this.#message.querySelector(".error")?.remove();
      // Enter then applies the tool, instead of activating its button again.
      this.#canvas.focus();
    };
    const onClick = takesCells ? selectTool : () => this.#applyTool(tool.name, []);
    const button = createButton({ title: tool.help }, onClick, tool.name);
    this.#toolButtons.set(tool.name, button);
    return (takesCells ? this.#cellToolGroup : this.#boardToolGroup).appendChild(button);
  }

  /** Opens the draft in Explore, at its start. */
  #playDraft() {
    this.#enqueueAction(() => {
      if (!this.#workspace.edit.current.position) return;
      this.#workspace.game.index = 0;
      this.#session.navigate("explore");
    });
  }

  #findHardestStart() {
    this.#hardestTask.run(
      async (signal) => {
        await this.#actionQueue.waitUntilIdle();
        const parameters = { position: this.#workspace.edit.current.position };
        if (!parameters.position) return;
        const { position, partial } = await runWithProgress(
          this.#message,
          this.#api,
          signal,
          (signal) => this.#api.fetchJson("hardest", parameters, signal),
        );
        const scope = partial
          ? "the positions that this layout can reach"
          : "all starts with these pieces";
        if (position) {
          this.#requestEdit(() => ({ position }), `This is the hardest of ${scope}.`);
        } else if (partial) {
          setChildren(
            this.#message,
            `None of ${scope} can be solved. Other layouts were not searched.`,
          );
        } else {
          setChildren(this.#message, "No start with these pieces can be solved.");
        }
      },
      (error) => this.#showError(error),
    );
  }
}
