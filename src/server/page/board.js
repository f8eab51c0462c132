// Renders a drawing as SVG, and converts pointer events to board coordinates.

import { createHtml, createSvg, setChildren } from "./dom.js";
import { createFigureElement } from "./figures.js";
import { Grid, includesCell } from "./geometry.js";

/** @import { Cell, Drawing, Figure, Point } from "./types.js" */

/**
 * Receives the pointer's events between a press and its release.
 * @typedef {object} DragHandler
 * @property {(point: Point) => void} onMove
 * @property {(point: Point) => void} onEnd
 * @property {() => void} onCancel
 */

/** The padding around the board, in cells. */
const MARGIN = 0.15;
const MAX_CELL_SIZE_PX = 112;
const STEP_DURATION_MS = 110;

export class BoardCanvas {
  grid = new Grid(false);
  /** The layer above the figures, for markers and cursors. */
  overlay = createSvg("g");
  #figureLayer = createSvg("g");
  /** @type {{figure: Figure, element: SVGGElement}[]} */
  #pieces = [];
  #caption = createHtml("figcaption");
  #svg;

  /** @param {string} [keyHelp] Describes the keys. Without it, the board is not focusable. */
  constructor(keyHelp) {
    const accessibility = keyHelp
      ? { role: "application", tabindex: 0, "aria-label": `The board. ${keyHelp}` }
      : { role: "img", "aria-label": "The board" };
    this.#svg = createSvg(
      "svg",
      { class: "board", viewBox: "0 0 4 3", ...accessibility },
      this.#figureLayer,
      this.overlay,
    );
    this.element = createHtml("figure", {}, this.#svg, this.#caption);
  }

  /**
   * @param {Drawing} drawing
   * @param {Cell[]} outlinedCells Cells to outline under the figures.
   */
  draw({ triangular, figures, note }, outlinedCells = []) {
    const grid = new Grid(triangular);
    this.grid = grid;
    const rendered = figures.map((figure) => ({
      figure,
      element: createFigureElement(figure, grid),
    }));
    this.#pieces = rendered.filter(({ figure }) => ["block", "disc"].includes(figure.shape));
    setChildren(
      this.#figureLayer,
      createSvg("path", { class: "cell-outlines", d: grid.buildCellPaths(outlinedCells, 0.86) }),
      ...rendered.map(({ element }) => element),
    );
    const extent = grid.getExtent([...outlinedCells, ...figures.flatMap(({ cells }) => cells)]);
    const width = extent.x + 2 * MARGIN;
    const height = extent.y + 2 * MARGIN;
    this.#svg.setAttribute("viewBox", `${-MARGIN} ${-MARGIN} ${width} ${height}`);
    this.#svg.style.setProperty("--aspect-ratio", String(width / height));
    this.#svg.style.setProperty("--max-board-width", `${width * MAX_CELL_SIZE_PX}px`);
    this.#caption.textContent = note;
  }

  clear() {
    this.#pieces = [];
    for (const element of [this.#figureLayer, this.overlay, this.#caption]) setChildren(element);
  }

  focus() {
    this.#svg.focus({ preventScroll: true });
  }

  /** Focuses the board and scrolls it into view, for controls that are far below it on a phone. */
  focusAndReveal() {
    this.focus();
    this.element.scrollIntoView({ block: "nearest" });
  }

  /**
   * Returns the element of the topmost block or disc on `cell`.
   * @param {Cell} cell
   */
  #findPieceElement(cell) {
    return this.#pieces.findLast(({ figure }) => includesCell(figure.cells, cell))?.element;
  }

  /**
   * Outlines the piece on `cell`, and no other.
   * @param {Cell | undefined} cell
   */
  highlightPiece(cell) {
    const selected = cell && this.#findPieceElement(cell);
    for (const { element } of this.#pieces)
      element.classList.toggle("selected", element === selected);
  }

  /**
   * Draws the piece on `cell` above the others, displaced by `offset`.
   * @param {Cell} cell
   * @param {Point} offset
   */
  offsetPiece(cell, offset) {
    const element = this.#findPieceElement(cell);
    if (!element) return;
    if (element.nextSibling) this.#figureLayer.append(element);
    element.style.translate = `${offset.x}px ${offset.y}px`;
  }

  resetOffsets() {
    for (const { element } of this.#pieces) element.style.translate = "";
  }

  /**
   * Animates the piece on `cell` through `offsets`, ending on its own cells.
   * @param {Cell} cell
   * @param {Point[]} offsets
   */
  animatePiece(cell, offsets) {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const frames = [...offsets, { x: 0, y: 0 }].map(({ x, y }) => ({ translate: `${x}px ${y}px` }));
    const duration = STEP_DURATION_MS * Math.min(offsets.length + 0.5, 4);
    this.#findPieceElement(cell)?.animate(frames, { duration, easing: "ease-out" });
  }

  /** @param {(point: Point) => DragHandler | undefined} startDrag Called at each primary press. */
  onPointerDown(startDrag) {
    const svg = this.#svg;
    const toBoardPoint = (/** @type {PointerEvent} */ { clientX, clientY }) =>
      new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM()?.inverse());
    /** @type {DragHandler | undefined} */
    let drag;
    const cancelDrag = () => {
      drag?.onCancel();
      drag = undefined;
    };
    svg.addEventListener("pointerdown", (event) => {
      cancelDrag();
      if (event.button !== 0 || !event.isPrimary) return;
      svg.setPointerCapture(event.pointerId);
      drag = startDrag(toBoardPoint(event));
    });
    svg.addEventListener("pointermove", (event) => drag?.onMove(toBoardPoint(event)));
    svg.addEventListener("pointerup", (event) => {
      drag?.onEnd(toBoardPoint(event));
      drag = undefined;
    });
    svg.addEventListener("pointercancel", cancelDrag);
  }
}
