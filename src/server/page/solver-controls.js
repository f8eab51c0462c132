// The Hint, Step and Solve buttons of the Explore view.

import { createButton, createIcon, setChildren } from "./dom.js";
import { createErrorMessage } from "./messages.js";
import { runWithProgress } from "./progress.js";
import { TaskQueue } from "./tasks.js";

/** @import { PuzzleApi } from "./api.js" */
/** @import { HistoryMode } from "./session.js" */
/** @import { Board, Move } from "./types.js" */

/**
 * The operations that the buttons need from the view.
 * @typedef {object} GameControls
 * @property {() => Promise<Board | undefined>} waitForBoard Returns the board after pending moves.
 * @property {(move: Move, historyMode: HistoryMode) => Promise<void>} playMove
 * @property {(move: Move) => void} showHint
 */

const PLAYBACK_INTERVAL_MS = 450;

export class SolverControls {
  #api;
  #game;
  #messageContainer;
  #queue = new TaskQueue();
  #isPlaying = false;
  /**
   * The next move from each position on the last solution, so that following it takes one request.
   * @type {Map<string, string>}
   */
  #nextMoves = new Map();
  #solveButton = createButton({ class: "primary" }, () => this.#togglePlayback());
  buttons = [
    createButton({}, () => this.showHint(), createIcon("hint"), "Hint"),
    createButton(
      { title: "Play the solution's next move" },
      () => this.#playStep(),
      createIcon("step"),
      "Step",
    ),
    this.#solveButton,
  ];

  /**
   * @param {PuzzleApi} api
   * @param {HTMLElement} messageContainer Receives progress and errors.
   * @param {GameControls} game
   */
  constructor(api, messageContainer, game) {
    this.#api = api;
    this.#messageContainer = messageContainer;
    this.#game = game;
    this.#setPlaying(false);
  }

  /** Stops the playback, and discards pending hints and steps. */
  stop() {
    this.#queue.cancel();
    this.#setPlaying(false);
  }

  /** Also discards the cached solution, which is valid in one metric only. */
  reset() {
    this.stop();
    this.#nextMoves.clear();
  }

  showHint() {
    this.#enqueue(async (signal) => {
      const move = await this.#findNextMove(signal);
      if (move) this.#game.showHint(move);
    });
  }

  #playStep() {
    this.#enqueue(async (signal) => {
      const move = await this.#findNextMove(signal);
      if (move) await this.#game.playMove(move, "push");
    });
  }

  #togglePlayback() {
    if (this.#isPlaying) return this.stop();
    this.#enqueue(async (signal) => {
      let move = await this.#findNextMove(signal);
      // The whole playback is one browser history entry.
      /** @type {HistoryMode} */
      let historyMode = "push";
      while (move) {
        await this.#game.playMove(move, historyMode);
        historyMode = "replace";
        const board = await this.#game.waitForBoard();
        const hasFailed = board?.position !== move.position;
        if (hasFailed || board.solved) break;
        await new Promise((resolve) => setTimeout(resolve, PLAYBACK_INTERVAL_MS));
        move = await this.#findNextMove(signal);
      }
      signal.throwIfAborted();
      this.#setPlaying(false);
    });
    this.#setPlaying(true);
  }

  /**
   * Runs `task` after the earlier hints and steps. A playback is stopped instead of awaited.
   * @param {(signal: AbortSignal) => Promise<void>} task
   */
  #enqueue(task) {
    if (this.#isPlaying) this.stop();
    this.#queue.enqueue(task, (error) => {
      this.stop();
      setChildren(this.#messageContainer, createErrorMessage(error));
    });
  }

  /**
   * Returns the first move of an optimal solution from the current position, if there is one.
   * @param {AbortSignal} signal
   */
  async #findNextMove(signal) {
    const board = await this.#game.waitForBoard();
    signal.throwIfAborted();
    if (!board || board.solved) return undefined;
    const { position } = board;
    if (!this.#nextMoves.has(position)) {
      const { solution, positions } = await runWithProgress(
        this.#messageContainer,
        this.#api,
        signal,
        (signal) => this.#api.fetchJson("solve", { position }, signal),
      );
      if (!solution) {
        setChildren(this.#messageContainer, "There is no solution from here.");
        return undefined;
      }
      const origins = [position, ...positions];
      this.#nextMoves = new Map(solution.map((move, index) => [origins[index], move]));
    }
    return board.moves.find(({ move }) => move === this.#nextMoves.get(position));
  }

  /** @param {boolean} isPlaying */
  #setPlaying(isPlaying) {
    // Replacing the content between a press and its release would lose the click.
    if (isPlaying === this.#isPlaying && this.#solveButton.hasChildNodes()) return;
    this.#isPlaying = isPlaying;
    const icon = createIcon(isPlaying ? "pause" : "play");
    setChildren(this.#solveButton, icon, isPlaying ? "Pause" : "Solve");
  }
}
