// The list of legal moves, with their verdicts.

import { createButton, createHtml, createIcon, setChildren } from "./dom.js";
import { capitalise } from "./format.js";
import { getArrowSymbol } from "./keys.js";

/** @import { Board, Move, MoveEvaluation } from "./types.js" */

/** @param {MoveEvaluation} evaluation */
function formatVerdict({ verdict, wasted = 0 }) {
  if (wasted > 0) return `Wastes ${wasted}`;
  return wasted < 0 ? `Saves ${-wasted}` : capitalise(verdict);
}

/**
 * Returns a sort key that puts the least wasteful moves first, and losing moves last.
 * @param {MoveEvaluation | undefined} evaluation
 */
function getSortKey(evaluation) {
  return evaluation?.distance === null ? Number.MAX_SAFE_INTEGER : (evaluation?.wasted ?? 0);
}

export class MoveList {
  element = createHtml("ul", { class: "move-list", "aria-label": "Legal moves" });
  /** The container for the progress or error of the verdicts' request. */
  statusElement = createHtml("div");
  #onPlay;
  #onPreview;

  /**
   * @param {(move: Move) => void} onPlay
   * @param {(move: Move | undefined) => void} onPreview Receives the hovered or focused move.
   */
  constructor(onPlay, onPreview) {
    this.#onPlay = onPlay;
    this.#onPreview = onPreview;
  }

  clear() {
    setChildren(this.element);
    setChildren(this.statusElement);
  }

  /**
   * @param {Board} board
   * @param {Map<string, MoveEvaluation>} evaluations By move notation.
   */
  showMoves(board, evaluations) {
    const rows = board.moves
      .map((move) => ({ move, evaluation: evaluations.get(move.move) }))
      .sort((a, b) => getSortKey(a.evaluation) - getSortKey(b.evaluation))
      .map(({ move, evaluation }) =>
        createHtml("li", {}, this.#createRow(board, move, evaluation)),
      );
    if (rows.length === 0) {
      const text = board.solved ? "The puzzle is solved." : "No move is possible.";
      rows.push(createHtml("li", { class: "muted" }, text));
    }
    const hadFocus = this.element.contains(document.activeElement);
    setChildren(this.element, ...rows);
    if (hadFocus) this.element.querySelector("button")?.focus({ preventScroll: true });
  }

  /**
   * @param {Board} board
   * @param {Move} move
   * @param {MoveEvaluation | undefined} evaluation
   */
  #createRow(board, move, evaluation) {
    const piece = board.pieces.find(({ id }) => id === move.piece);
    const pieceName = piece?.name ?? (move.piece === "same" ? "" : capitalise(move.piece));
    const label = evaluation ? `${move.words}. ${formatVerdict(evaluation)}` : move.words;
    const row = createButton(
      { class: evaluation?.verdict, "data-move": move.move, "aria-label": label, title: move.move },
      () => this.#onPlay(move),
      createHtml(
        "span",
        { class: "move-name" },
        pieceName && createHtml("b", {}, pieceName),
        move.directions.map(getArrowSymbol).join(" "),
        !pieceName && createHtml("span", {}, capitalise(move.words)),
      ),
    );
    if (evaluation) {
      const { verdict, distance } = evaluation;
      row.append(
        createHtml("span", { class: "verdict" }, createIcon(verdict), formatVerdict(evaluation)),
        createHtml("span", { class: "move-distance" }, String(distance ?? "–")),
      );
    }
    row.addEventListener("pointermove", () => this.#onPreview(move));
    row.addEventListener("focus", () => row.matches(":focus-visible") && this.#onPreview(move));
    for (const type of ["pointerleave", "blur"]) {
      row.addEventListener(type, () => this.#onPreview(undefined));
    }
    return row;
  }
}
