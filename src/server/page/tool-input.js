// Collects the cells for an editing tool from mouse, touch and keyboard input.

import { createSvg, setChildren } from "./dom.js";
import { findMinimum, getDistance, includesCell, isSameCell, subtractPoints } from "./geometry.js";
import { ARROW_KEYS } from "./keys.js";

/** @import { BoardCanvas, DragHandler } from "./board.js" */
/** @import { Cell, Point, Tool } from "./types.js" */

/** A stroke is sampled this often per cell of its length, because pointer events can skip cells. */
const STROKE_SAMPLES_PER_CELL = 8;
/** A stroke skips a cell that it only touches this far from the centre, which is near a corner. */
const CORNER_DISTANCE = 0.55;
/** How many cells straight ahead are as near to the cursor as one cell to the side. */
const SIDEWAYS_WEIGHT = 4;

export class ToolInput {
  /** @type {Tool | undefined} */
  tool;
  #canvas;
  #onApply;
  #onPrompt;
  /** @type {Cell[]} */
  #editableCells = [];
  /** @type {Cell[]} */
  #selectedCells = [];
  /** @type {Cell | undefined} */
  #cursor;

  /**
   * @param {BoardCanvas} canvas
   * @param {(toolName: string, cells: Cell[]) => void} onApply
   * @param {(prompt: string) => void} onPrompt Receives the tool's help, or its next prompt.
   */
  constructor(canvas, onApply, onPrompt) {
    this.#canvas = canvas;
    this.#onApply = onApply;
    this.#onPrompt = onPrompt;
    canvas.onPointerDown((point) => this.#handlePointerDown(point));
  }

  /** @param {Cell[]} cells */
  setEditableCells(cells) {
    this.#editableCells = cells;
    this.#selectedCells = this.#selectedCells.filter((cell) => includesCell(cells, cell));
    if (this.#cursor && !includesCell(cells, this.#cursor)) this.#cursor = cells[0];
    this.#renderOverlay();
  }

  /** @param {Tool} tool */
  selectTool(tool) {
    this.tool = tool;
    this.#clearSelection();
  }

  /**
   * Returns whether it consumed the key.
   * @param {KeyboardEvent} event
   */
  handleKey({ key, shiftKey }) {
    const arrow = ARROW_KEYS[key];
    const cursor = this.#cursor;
    if (arrow) {
      this.#cursor = cursor ? this.#findNextCell(cursor, arrow) : this.#editableCells[0];
      if (shiftKey && cursor && this.tool?.gesture === "stroke") {
        this.#addStrokeCell(cursor);
        this.#addStrokeCell(this.#cursor);
      }
      this.#renderOverlay();
    } else if ((key === "Enter" || key === " ") && cursor) {
      if (this.tool?.gesture === "picks") {
        this.#pickCell(cursor);
      } else {
        this.#addStrokeCell(cursor);
        this.#applyTool();
      }
    } else if (key === "Escape") {
      this.#clearSelection();
    } else {
      return false;
    }
    return true;
  }

  /**
   * Returns the nearest editable cell in a direction, skipping gaps, or `origin` if there is none.
   * @param {Cell} origin
   * @param {{dx: number, dy: number}} direction
   */
  #findNextCell(origin, { dx, dy }) {
    const getForwardOffset = (/** @type {Cell} */ [x, y]) =>
      (x - origin[0]) * dx + (y - origin[1]) * dy;
    const getSidewaysOffset = (/** @type {Cell} */ [x, y]) =>
      Math.abs((x - origin[0]) * dy + (y - origin[1]) * dx);
    const getCost = (/** @type {Cell} */ cell) =>
      getForwardOffset(cell) + SIDEWAYS_WEIGHT * getSidewaysOffset(cell);
    const cellsAhead = this.#editableCells.filter((cell) => getForwardOffset(cell) > 0);
    return findMinimum(cellsAhead, getCost) ?? origin;
  }

  /**
   * @param {Point} point
   * @returns {DragHandler | undefined}
   */
  #handlePointerDown(point) {
    const cell = this.#findCell(point);
    this.#cursor = undefined;
    if (!cell) return undefined;
    return this.tool?.gesture === "stroke"
      ? this.#startStroke(point)
      : this.#startPick(cell, point);
  }

  /** @param {Point} point */
  #findCell(point) {
    return this.#canvas.grid.findCell(this.#editableCells, point);
  }

  /**
   * Selects every cell that the pointer passes over, and applies the tool on release.
   * @param {Point} pressPoint
   * @returns {DragHandler}
   */
  #startStroke(pressPoint) {
    let previous = pressPoint;
    const onMove = (/** @type {Point} */ pointer) => {
      const sampleCount = Math.ceil(getDistance(previous, pointer) * STROKE_SAMPLES_PER_CELL) + 1;
      const { x, y } = subtractPoints(pointer, previous);
      for (let sample = 1; sample <= sampleCount; sample++) {
        const fraction = sample / sampleCount;
        const point = { x: previous.x + x * fraction, y: previous.y + y * fraction };
        const cell = this.#findCell(point);
        if (cell && getDistance(point, this.#canvas.grid.getCentre([cell])) < CORNER_DISTANCE) {
          this.#addStrokeCell(cell);
        }
      }
      previous = pointer;
      this.#renderOverlay();
    };
    this.#addStrokeCell(this.#findCell(pressPoint));
    this.#renderOverlay();
    return { onMove, onEnd: () => this.#applyTool(), onCancel: () => this.#clearSelection() };
  }

  /**
   * Picks `cell`. If the tool needs more cells, a drag also picks the cell where it ends.
   * @param {Cell} cell
   * @param {Point} pressPoint
   * @returns {DragHandler | undefined}
   */
  #startPick(cell, pressPoint) {
    this.#pickCell(cell);
    if (this.#selectedCells.length === 0) return undefined;
    return {
      onCancel: () => this.#canvas.resetOffsets(),
      onMove: (pointer) => this.#canvas.offsetPiece(cell, subtractPoints(pointer, pressPoint)),
      onEnd: (pointer) => {
        this.#canvas.resetOffsets();
        const endCell = this.#findCell(pointer);
        if (endCell && !isSameCell(endCell, cell)) this.#pickCell(endCell);
      },
    };
  }

  /** @param {Cell | undefined} cell */
  #addStrokeCell(cell) {
    if (cell && !includesCell(this.#selectedCells, cell)) this.#selectedCells.push(cell);
  }

  /**
   * Answers the tool's next prompt with `cell`, and applies the tool after its last prompt.
   * @param {Cell} cell
   */
  #pickCell(cell) {
    this.#selectedCells.push(cell);
    if (this.#selectedCells.length === this.tool?.prompts.length) this.#applyTool();
    else this.#renderOverlay();
  }

  #applyTool() {
    if (this.tool && this.#selectedCells.length > 0) {
      this.#onApply(this.tool.name, this.#selectedCells);
    }
    this.#clearSelection();
  }

  #clearSelection() {
    this.#selectedCells = [];
    this.#renderOverlay();
  }

  #renderOverlay() {
    const { grid, overlay } = this.#canvas;
    setChildren(
      overlay,
      createSvg("path", {
        class: "selected-cells",
        d: grid.buildCellPaths(this.#selectedCells, 0.9),
      }),
      this.#cursor &&
        createSvg("path", { class: "cursor", d: grid.buildCellPaths([this.#cursor], 0.92) }),
    );
    const selectedCount = this.#selectedCells.length;
    const nextPrompt = selectedCount > 0 ? this.tool?.prompts[selectedCount] : undefined;
    this.#onPrompt(nextPrompt ?? this.tool?.help ?? "");
  }
}
