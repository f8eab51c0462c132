// The Explore view: plays the workspace's game, and shows the distance and each move's verdict.

import { PuzzleApi } from "./api.js";
import { BoardCanvas } from "./board.js";
import { DistancePanel } from "./distance-panel.js";
import { createButton, createCard, createHtml, createIcon, setChildren } from "./dom.js";
import { ARROW_KEYS, getUndoOffset } from "./keys.js";
import { createErrorMessage } from "./messages.js";
import { MoveList } from "./move-list.js";
import { PieceInput } from "./piece-input.js";
import { PositionForm } from "./position-form.js";
import { runWithProgress } from "./progress.js";
import { adjustEvaluation, countMoves, formatScore } from "./score.js";
import { SolverControls } from "./solver-controls.js";
import { LatestTask, TaskQueue } from "./tasks.js";

/** @import { HistoryMode, Session } from "./session.js" */
/** @import { Task } from "./tasks.js" */
/** @import { Board, Move, MoveEvaluation, Point } from "./types.js" */

const KEY_HELP =
  "Arrows move. Space or a piece's label selects it. Backspace undoes, and ? gives a hint.";
/** How long the old move list stays while the verdicts load. Without the delay it would flicker. */
const VERDICT_DELAY_MS = 150;

export class ExploreView {
  #session;
  #workspace;
  #api;
  #distancePanel;
  #positionForm;
  #solver;
  /**
   * The board of the game's current position, unless it failed to load.
   * @type {Board | undefined}
   */
  #board;
  /**
   * The distance of the game's start, once it has been fetched.
   * @type {number | null | undefined}
   */
  #startDistance;
  #actionQueue = new TaskQueue();
  #analysisTask = new LatestTask();
  #canvas = new BoardCanvas(KEY_HELP);
  #pieceInput = new PieceInput(this.#canvas, (move, dropPoint) =>
    this.#enqueueUserAction((signal) => this.#playMove(move, "push", signal, dropPoint)),
  );
  #moveList = new MoveList(
    (move) => this.#enqueueUserAction((signal) => this.#playMove(move, "push", signal)),
    (move) => this.#pieceInput.previewMove(move),
  );
  #score = createHtml("p", { class: "status-line" });
  #message = createHtml("div", { class: "message", role: "status" });
  #restartButton = createButton({}, () => this.#seek(-Infinity), createIcon("restart"), "Restart");
  #undoButton = createButton({}, () => this.#seek(-1), createIcon("undo"), "Undo");
  #redoButton = createButton({}, () => this.#seek(1), createIcon("redo"), "Redo");

  /** @param {Session} session */
  constructor(session) {
    const { puzzle } = session.workspace;
    this.#session = session;
    this.#workspace = session.workspace;
    this.#api = new PuzzleApi(session.workspace);
    this.#distancePanel = new DistancePanel(session, this.#api);
    this.#positionForm = new PositionForm(puzzle, this.#api, (position) => {
      this.#workspace.startGame(position);
      session.saveAndRender("push");
      this.#canvas.focusAndReveal();
    });
    this.#solver = new SolverControls(this.#api, this.#message, {
      waitForBoard: () => this.#actionQueue.waitUntilIdle().then(() => this.#board),
      playMove: (move, historyMode) =>
        this.#enqueueAction((signal) => this.#playMove(move, historyMode, signal)),
      showHint: (move) => this.#showHint(move),
    });

    const buttons = [this.#restartButton, this.#undoButton, this.#redoButton];
    this.element = createHtml(
      "div",
      { class: "board-layout" },
      createHtml(
        "section",
        { class: "card board-panel", "aria-label": "Game" },
        this.#score,
        this.#canvas.element,
        createHtml("div", { class: "controls" }, ...buttons, ...this.#solver.buttons),
        this.#message,
      ),
      createHtml(
        "div",
        { class: "sidebar" },
        this.#distancePanel.element,
        createCard("Moves", this.#moveList.statusElement, this.#moveList.element),
        this.#positionForm.element,
      ),
      createHtml(
        "div",
        { class: "legend" },
        createHtml("p", {}, puzzle.legend),
        createHtml(
          "p",
          { class: "key-help" },
          `Drag a piece, or click it and then a marker. ${KEY_HELP}`,
        ),
      ),
    );
  }

  render() {
    const { game } = this.#workspace;
    this.#startDistance = undefined;
    this.#distancePanel.invalidate();
    this.#actionQueue.enqueue(
      async (signal) => {
        const board = await this.#fetchBoard(game.current.position, signal);
        // A URL may hold a built-in name or another text form.
        game.current.position = board.position;
        this.#showBoard(board, "replace");
      },
      (error) => this.#showLoadError(error),
    );
  }

  cancelTasks() {
    this.#solver.reset();
    this.#actionQueue.cancel();
    this.#analysisTask.cancel();
    this.#positionForm.cancelTasks();
  }

  focusBoard() {
    this.#canvas.focus();
  }

  /** @param {KeyboardEvent} event */
  handleKey(event) {
    const { key, ctrlKey, metaKey } = event;
    const isBoardKey = ARROW_KEYS[key] || key.length === 1 || key === "Escape";
    if (getUndoOffset(event)) {
      this.#seek(getUndoOffset(event));
    } else if (ctrlKey || metaKey || !isBoardKey) {
      return false;
    } else if (key === "?") {
      this.#solver.showHint();
    } else {
      this.#enqueueUserAction((signal) => {
        const move = this.#pieceInput.handleKey(event);
        return move && this.#playMove(move, "push", signal);
      });
    }
    return true;
  }

  /**
   * Runs `action` once the earlier actions have been displayed.
   * @param {Task} action
   */
  #enqueueAction(action) {
    return this.#actionQueue.enqueue(action, (error) => {
      this.#pieceInput.cancelDrag();
      setChildren(this.#message, createErrorMessage(error));
    });
  }

  /**
   * Stops the solver's playback, and enqueues `action`.
   * @param {Task} action
   */
  #enqueueUserAction(action) {
    this.#solver.stop();
    this.#enqueueAction(action);
  }

  /**
   * @param {string} position
   * @param {AbortSignal} signal
   */
  #fetchBoard(position, signal) {
    return this.#api.fetchJson("board", { position }, signal);
  }

  /**
   * Adds `move` to the game. The game is unchanged if the next board fails to load.
   * @param {Move} move
   * @param {HistoryMode} historyMode
   * @param {AbortSignal} signal
   * @param {Point} [dropPoint] Where the user released the piece, if it was dragged.
   */
  async #playMove(move, historyMode, signal, dropPoint) {
    const previousBoard = this.#board;
    // The second click of a double click may refer to the board before the first.
    if (!previousBoard?.moves.includes(move)) return;
    const board = await this.#fetchBoard(move.position, signal);
    const { piece, directions } = move;
    this.#workspace.game.push({ position: board.position, move: { piece, directions } });
    this.#pieceInput.selectPiece(piece);
    this.#showBoard(board, historyMode);
    this.#pieceInput.animateMove(previousBoard, move, dropPoint);
  }

  /**
   * Undoes or redoes moves, stopping at the start.
   * @param {number} offset Negative to undo.
   */
  #seek(offset) {
    this.#enqueueUserAction(async (signal) => {
      const { game } = this.#workspace;
      const index = Math.max(game.index + offset, 0);
      if (index === game.index || index >= game.entries.length) return;
      const board = await this.#fetchBoard(game.entries[index].position, signal);
      game.index = index;
      this.#showBoard(board, "push");
    });
  }

  /**
   * Saves the game, and displays its current position.
   * @param {Board} board
   * @param {HistoryMode} historyMode
   */
  #showBoard(board, historyMode) {
    this.#session.save(historyMode);
    this.#setBoard(board);
    this.#startAnalysis(board);
  }

  /**
   * Removes the previous game from the screen, and shows why the current one cannot be loaded.
   * @param {unknown} error
   */
  #showLoadError(error) {
    this.#setBoard(undefined);
    this.#moveList.clear();
    setChildren(this.#score);
    this.#distancePanel.showError(error, () => this.render());
  }

  /** @param {Board | undefined} board */
  #setBoard(board) {
    const { game } = this.#workspace;
    this.#board = board;
    this.#pieceInput.showBoard(board);
    this.#positionForm.showPosition(game.current.position);
    setChildren(this.#message);
    this.#restartButton.disabled = this.#undoButton.disabled = !game.canUndo;
    this.#redoButton.disabled = !game.canRedo;
    for (const button of this.#solver.buttons) button.disabled = !board || board.solved;
  }

  /** @param {Move} move */
  #showHint(move) {
    this.#pieceInput.selectPiece(move.piece);
    this.#pieceInput.previewMove(move);
    setChildren(this.#message, `Try ${move.words}`);
  }

  /**
   * Fetches and displays the distance, the score and the verdicts, unless they are hidden.
   * @param {Board} board
   */
  #startAnalysis(board) {
    const showWithoutVerdicts = () => {
      this.#showScore();
      this.#showEvaluations(board, []);
    };
    this.#analysisTask.run(
      async (signal) => {
        setChildren(this.#moveList.statusElement);
        if (!this.#session.settings.showVerdicts && !board.solved) {
          this.#distancePanel.showHidden();
          showWithoutVerdicts();
          return;
        }
        const timer = setTimeout(() => signal.aborted || showWithoutVerdicts(), VERDICT_DELAY_MS);
        try {
          const distance = await this.#distancePanel.showDistance(board.position, signal);
          await this.#evaluateMoves(board, distance, signal);
          if (distance !== null) return;
        } finally {
          clearTimeout(timer);
        }
        await this.#distancePanel.showUnsolvableReason(board.position, signal);
      },
      (error) => {
        showWithoutVerdicts();
        this.#distancePanel.showError(error, () => this.#startAnalysis(board));
      },
    );
  }

  /**
   * Fetches and displays the score and the verdicts, which may take a search for each move. If that
   * fails, the distance stays on screen.
   * @param {Board} board
   * @param {number | null} distance The distance of `board`.
   * @param {AbortSignal} signal
   */
  async #evaluateMoves(board, distance, signal) {
    const { game, startPosition } = this.#workspace;
    if (game.index === 0) this.#startDistance = distance;
    try {
      await runWithProgress(this.#moveList.statusElement, this.#api, signal, async (signal) => {
        if (this.#startDistance === undefined) {
          const start = await this.#api.fetchJson("distance", { position: startPosition }, signal);
          this.#startDistance = start.distance;
        }
        const evaluations = await this.#api.fetchJson(
          "moves",
          { position: board.position },
          signal,
        );
        this.#showScore({ start: this.#startDistance, current: distance });
        this.#showEvaluations(board, evaluations);
      });
    } catch (error) {
      signal.throwIfAborted();
      this.#showScore();
      this.#showEvaluations(board, []);
      const retry = () => this.#startAnalysis(board);
      setChildren(this.#moveList.statusElement, createErrorMessage(error, { retry }));
    }
  }

  /**
   * @param {Board} board
   * @param {MoveEvaluation[]} evaluations Empty to show the moves without verdicts.
   */
  #showEvaluations(board, evaluations) {
    const { game, metric } = this.#workspace;
    /** @type {Map<string, MoveEvaluation>} */
    const adjusted = new Map();
    for (const move of board.moves) {
      const evaluation = evaluations.find((candidate) => candidate.move === move.move);
      if (!evaluation) continue;
      adjusted.set(move.move, adjustEvaluation(evaluation, move, game.current.move, metric));
    }
    this.#moveList.showMoves(board, adjusted);
    this.#pieceInput.showEvaluations(adjusted);
  }

  /** @param {{start: number | null, current: number | null}} [distances] */
  #showScore(distances) {
    const { game, metric } = this.#workspace;
    const moves = game.entries.slice(0, game.index + 1).flatMap(({ move }) => move ?? []);
    setChildren(this.#score, formatScore(countMoves(moves, metric), metric, distances));
  }
}
