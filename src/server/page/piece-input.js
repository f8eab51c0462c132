// Converts mouse, touch and keyboard input on the board into moves. It has no rules: it selects
// among the board's legal moves by their geometry.

import { createIconPath, createSvg, setChildren } from "./dom.js";
import { buildBlockPath } from "./figures.js";
import { findMinimum, getDistance, includesCell, subtractPoints } from "./geometry.js";
import { ARROW_KEYS } from "./keys.js";

/** @import { BoardCanvas, DragHandler } from "./board.js" */
/** @import { Board, Move, MoveEvaluation, Piece, Point } from "./types.js" */

/** A press that moves less than this many cells is a click. */
const CLICK_TOLERANCE = 0.25;
/** The shortest drag, in cells, that counts as a swipe. */
const MIN_SWIPE_LENGTH = 0.375;
const MARKER_RADIUS = 0.2;
/** A marker's radius in the coordinates of its icon. */
const MARKER_ICON_RADIUS = 15;
/** Characters typed within this interval form one label, such as "12". */
const LABEL_TYPING_TIMEOUT_MS = 800;

export class PieceInput {
  #canvas;
  #onPlay;
  /** @type {Board | undefined} */
  #board;
  /** @type {Map<string, MoveEvaluation>} */
  #evaluations = new Map();
  /** @type {string | undefined} */
  #selectedId;
  /**
   * The piece that the user selected explicitly. While it is selected, arrows move no other piece.
   * @type {string | undefined}
   */
  #lockedId;
  /** @type {Move | undefined} */
  #previewedMove;
  #typedLabel = { text: "", timeStamp: 0 };

  /**
   * @param {BoardCanvas} canvas
   * @param {(move: Move, dropPoint?: Point) => void} onPlay
   */
  constructor(canvas, onPlay) {
    this.#canvas = canvas;
    this.#onPlay = onPlay;
    canvas.onPointerDown((point) => this.#handlePointerDown(point));
  }

  /**
   * Draws `board`, or nothing. A labelled piece stays selected. Of unlabelled pieces, the active
   * one (with the id "same") is selected.
   * @param {Board | undefined} board
   */
  showBoard(board) {
    this.#board = board;
    this.#evaluations = new Map();
    this.#previewedMove = undefined;
    if (board) this.#canvas.draw(board.drawing);
    else this.#canvas.clear();
    if (this.#findPiece("same")) this.#lockPiece("same");
    else this.#renderOverlay();
  }

  /** @param {Map<string, MoveEvaluation>} evaluations By move notation. */
  showEvaluations(evaluations) {
    this.#evaluations = evaluations;
    this.#renderOverlay();
  }

  /** @param {string | undefined} id */
  selectPiece(id) {
    this.#selectedId = id;
    this.#renderOverlay();
  }

  /** @param {string | undefined} id */
  #lockPiece(id) {
    this.#lockedId = id;
    this.selectPiece(id);
  }

  /**
   * Draws the path of `move`, or removes the path.
   * @param {Move | undefined} move
   */
  previewMove(move) {
    this.#previewedMove = move;
    this.#renderOverlay();
  }

  /** Returns a dragged piece to its cells. */
  cancelDrag() {
    this.#canvas.resetOffsets();
    this.previewMove(undefined);
  }

  /**
   * Animates a piece from `previousBoard` to its cells on the board now drawn.
   * @param {Board} previousBoard
   * @param {Move} move
   * @param {Point} [dropPoint] Where the animation starts, if the piece was dragged.
   */
  animateMove(previousBoard, move, dropPoint) {
    const { grid } = this.#canvas;
    const startCells = previousBoard.pieces.find(({ id }) => id === move.piece)?.cells ?? [];
    const endCells = move.path[move.path.length - 1];
    const waypoints = dropPoint
      ? [dropPoint]
      : [startCells, ...move.path.slice(0, -1)].map((cells) => grid.getCentre(cells));
    const offsets = waypoints.map((point) => subtractPoints(point, grid.getCentre(endCells)));
    this.#canvas.animatePiece(endCells[0], offsets);
  }

  /**
   * Returns the move for an arrow key. Other keys change the selection.
   * @param {KeyboardEvent} event
   */
  handleKey({ key, shiftKey, timeStamp }) {
    const arrow = ARROW_KEYS[key];
    if (arrow) return this.#findArrowMove(arrow.direction);
    if (key === " ") this.#selectNextPiece(shiftKey);
    else if (key === "Escape") this.#lockPiece(undefined);
    else this.#selectByLabel(key, timeStamp);
    return undefined;
  }

  /**
   * Prefers the selected piece. If that cannot move in `direction` and was selected only by moving
   * last, the one piece that can is used, so that arrows alone play a board with one empty cell.
   * @param {string} direction
   */
  #findArrowMove(direction) {
    const moves = this.#board?.moves.filter(({ directions }) => directions.join() === direction);
    if (!moves || !this.#selectedPiece) return moves?.[0];
    const selectedMove = moves.find(({ piece }) => piece === this.#selectedId);
    if (selectedMove || this.#lockedId === this.#selectedId) return selectedMove;
    return moves.length === 1 ? moves[0] : undefined;
  }

  /**
   * Cycles through the pieces that have a legal move.
   * @param {boolean} isReversed
   */
  #selectNextPiece(isReversed) {
    const { pieces = [], moves = [] } = this.#board ?? {};
    const movable = pieces.filter(({ id }) => moves.some(({ piece }) => piece === id));
    const index = movable.findIndex(({ id }) => id === this.#selectedId);
    const nextIndex = isReversed ? Math.max(index, 0) - 1 : (index + 1) % movable.length;
    this.#lockPiece(movable.at(nextIndex)?.id);
  }

  /**
   * @param {string} character
   * @param {number} timeStamp When it was typed, in milliseconds.
   */
  #selectByLabel(character, timeStamp) {
    const isContinuation = timeStamp - this.#typedLabel.timeStamp < LABEL_TYPING_TIMEOUT_MS;
    const prefix = isContinuation ? this.#typedLabel.text : "";
    const candidates = [prefix + character, character, character.toUpperCase()];
    const label = candidates.find((candidate) => this.#findPiece(candidate));
    this.#typedLabel = { text: label ?? "", timeStamp };
    if (label) this.#lockPiece(label);
  }

  /** @param {string | undefined} id */
  #findPiece(id) {
    return this.#board?.pieces.find((piece) => piece.id === id);
  }

  get #selectedPiece() {
    return this.#findPiece(this.#selectedId);
  }

  get #selectedMoves() {
    return this.#board?.moves.filter(({ piece }) => piece === this.#selectedId) ?? [];
  }

  /**
   * Returns the centre of a move's marker: on the target cells that its piece does not cover yet.
   * @param {Move} move
   */
  #getMarkerPoint({ target }) {
    const uncovered = target.filter(
      (cell) => !includesCell(this.#selectedPiece?.cells ?? [], cell),
    );
    return this.#canvas.grid.getInteriorPoint(uncovered.length > 0 ? uncovered : target);
  }

  #renderOverlay() {
    this.#canvas.highlightPiece(this.#selectedPiece?.cells[0]);
    setChildren(
      this.#canvas.overlay,
      this.#previewedMove && this.#createMovePath(this.#previewedMove),
      ...this.#selectedMoves.map((move) => this.#createMarker(move)),
    );
  }

  /** @param {Move} move */
  #createMarker(move) {
    const { x, y } = this.#getMarkerPoint(move);
    const verdict = this.#evaluations.get(move.move)?.verdict;
    return createSvg(
      "g",
      {
        class: `move-marker ${verdict ?? ""}`,
        "data-move": move.move,
        transform: `translate(${x} ${y}) scale(${MARKER_RADIUS / MARKER_ICON_RADIUS})`,
      },
      createSvg("circle", { r: verdict ? MARKER_ICON_RADIUS : 9 }),
      verdict && createSvg("g", { transform: "translate(-12 -12)" }, createIconPath(verdict)),
    );
  }

  /** @param {Move} move */
  #createMovePath({ piece, path, target }) {
    const { grid } = this.#canvas;
    const points = [this.#findPiece(piece)?.cells ?? [], ...path.slice(0, -1), target]
      .map((cells) => grid.getCentre(cells))
      .map(({ x, y }) => `${x},${y}`);
    const outline = grid.triangular
      ? grid.buildCellPaths(target, 0.5)
      : buildBlockPath(target, 0.19);
    return createSvg(
      "g",
      { class: "move-path" },
      createSvg("path", { d: outline }),
      createSvg("polyline", { points: points.join(" ") }),
    );
  }

  /**
   * Plays the selected piece's move whose target is at `point`, or starts to drag the piece there.
   * @param {Point} point
   * @returns {DragHandler | undefined}
   */
  #handlePointerDown(point) {
    const { grid } = this.#canvas;
    const piece = this.#board?.pieces.find(({ cells }) => grid.findCell(cells, point));
    const getMarkerDistance = (/** @type {Move} */ move) =>
      getDistance(this.#getMarkerPoint(move), point);
    const candidates = this.#selectedMoves.filter(({ target }) => grid.findCell(target, point));
    const move = findMinimum(candidates, getMarkerDistance);
    if (move && (!piece || getMarkerDistance(move) < MARKER_RADIUS)) {
      this.#playPointerMove(move);
      return undefined;
    }
    return piece && this.#startDrag(piece, point);
  }

  /**
   * @param {Move} move
   * @param {Point} [dropPoint]
   */
  #playPointerMove(move, dropPoint) {
    this.#lockedId = undefined;
    this.#onPlay(move, dropPoint);
  }

  /**
   * Selects `piece` and lets it follow the pointer. A click on a piece that was already selected
   * plays its move, if it has exactly one.
   * @param {Piece} piece
   * @param {Point} pressPoint
   * @returns {DragHandler}
   */
  #startDrag(piece, pressPoint) {
    const wasSelected = piece.id === this.#selectedId;
    this.#lockPiece(piece.id);
    const board = this.#board;
    const moves = this.#selectedMoves;
    const origin = this.#canvas.grid.getCentre(piece.cells);
    const getPieceCentre = (/** @type {Point} */ pointer) =>
      subtractPoints(origin, subtractPoints(pressPoint, pointer));
    let isClick = true;
    return {
      onCancel: () => this.cancelDrag(),
      onMove: (pointer) => {
        isClick &&= getDistance(pressPoint, pointer) < CLICK_TOLERANCE;
        if (isClick || moves.length === 0 || board !== this.#board) return;
        this.#canvas.offsetPiece(piece.cells[0], subtractPoints(pointer, pressPoint));
        this.previewMove(this.#findDragMove(origin, getPieceCentre(pointer)));
      },
      onEnd: (pointer) => {
        const dropPoint = isClick ? undefined : getPieceCentre(pointer);
        const clickMove = wasSelected && moves.length === 1 ? moves[0] : undefined;
        const move = dropPoint ? this.#findDragMove(origin, dropPoint) : clickMove;
        if (move && board === this.#board) this.#playPointerMove(move, dropPoint);
        else this.cancelDrag();
      },
    };
  }

  /**
   * Returns the move whose target is nearest to the dragged piece. If none is near, the drag is
   * read as a swipe, which selects a straight move in its direction.
   * @param {Point} origin The piece's centre before the drag.
   * @param {Point} centre The piece's centre now.
   */
  #findDragMove(origin, centre) {
    const getTargetDistance = (/** @type {Move} */ { target }) =>
      getDistance(this.#canvas.grid.getCentre(target), centre);
    const dragLength = getDistance(origin, centre);
    const nearest = findMinimum(this.#selectedMoves, getTargetDistance);
    if (nearest && getTargetDistance(nearest) < Math.min(dragLength, 1)) return nearest;
    if (dragLength < MIN_SWIPE_LENGTH) return undefined;

    const { x, y } = subtractPoints(centre, origin);
    const horizontal = x < 0 ? "left" : "right";
    const vertical = y < 0 ? "up" : "down";
    const swipeDirection = Math.abs(x) > Math.abs(y) ? horizontal : vertical;
    const straightMoves = this.#selectedMoves.filter(({ directions }) =>
      directions.every((direction) => direction === swipeDirection),
    );
    return findMinimum(straightMoves, getTargetDistance);
  }
}
