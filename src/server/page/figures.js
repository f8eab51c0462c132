// Renders one figure of a drawing as SVG. board.css styles it.

import { createSvg } from "./dom.js";
import { includesCell } from "./geometry.js";

/** @import { Grid } from "./geometry.js" */
/** @import { Cell, Figure, Point } from "./types.js" */

/**
 * Returns SVG path data for `cells`, inset on every side and joined to their neighbours. A wide
 * stroke with round joins turns it into one block with rounded corners.
 * @param {Cell[]} cells
 * @param {number} inset
 */
export function buildBlockPath(cells, inset) {
  const buildRectangle = (
    /** @type {Cell} */ [x, y],
    /** @type {boolean} */ joinsRight,
    /** @type {boolean} */ joinsBelow,
  ) => {
    const [width, height] = [joinsRight, joinsBelow].map((joined) => (joined ? 2 : 1) - 2 * inset);
    return `M${x + inset} ${y + inset}h${width}v${height}h${-width}z`;
  };
  return cells
    .map(([x, y]) => {
      const [right, below] = [includesCell(cells, [x + 1, y]), includesCell(cells, [x, y + 1])];
      const isCorner = right && below && !includesCell(cells, [x + 1, y + 1]);
      return isCorner
        ? buildRectangle([x, y], true, false) + buildRectangle([x, y], false, true)
        : buildRectangle([x, y], right, below);
    })
    .join("");
}

/**
 * Returns SVG path data for the outer edges of square `cells`.
 * @param {Cell[]} cells
 */
function buildBoundaryPath(cells) {
  return cells
    .flatMap(([x, y]) => [
      includesCell(cells, [x, y - 1]) ? "" : `M${x} ${y}h1`,
      includesCell(cells, [x, y + 1]) ? "" : `M${x} ${y + 1}h1`,
      includesCell(cells, [x - 1, y]) ? "" : `M${x} ${y}v1`,
      includesCell(cells, [x + 1, y]) ? "" : `M${x + 1} ${y}v1`,
    ])
    .join("");
}

/**
 * Returns a figure's shapes, from the bottom up. A coloured tile and the main piece have an inner
 * outline, so that colour is never the only distinction.
 * @param {Figure} figure
 * @param {Grid} grid
 */
function createShapes({ shape, cells, tone, on_rails: onRails }, grid) {
  const createPath = (/** @type {string} */ className, /** @type {string} */ d) =>
    createSvg("path", { class: className, d });
  switch (shape) {
    case "tile":
      return [
        createPath("surface", grid.buildCellPaths(cells, grid.triangular ? 0.72 : 0.76)),
        tone !== "floor" &&
          createPath("inner-outline", grid.buildCellPaths(cells, grid.triangular ? 0.66 : 0.7)),
      ];
    case "target":
      return [createPath("surface", buildBoundaryPath(cells))];
    case "block":
      return [
        ...["selection-outline", "shadow", "surface"].map((className) =>
          createPath(className, buildBlockPath(cells, 0.165)),
        ),
        ...(tone === "main"
          ? ["inner-ring", "inner-fill"].map((className) =>
              createPath(className, buildBlockPath(cells, 0.24)),
            )
          : []),
        onRails && createPath("rail-arrows", buildRailArrowsPath(cells)),
      ];
    case "disc": {
      const [{ x, y }, radius] = [grid.getCentre(cells), grid.triangular ? 0.29 : 0.36];
      const createCircle = (/** @type {string} */ className, r = radius) =>
        createSvg("circle", { class: className, cx: x, cy: y, r });
      return [
        createCircle("selection-outline"),
        createCircle("shadow"),
        createCircle("surface"),
        tone === "main" && createCircle("inner-outline", radius - 0.08),
      ];
    }
  }
}

/**
 * Returns SVG path data for an arrowhead at each end of a straight piece.
 * @param {Cell[]} cells
 */
function buildRailArrowsPath(cells) {
  const [[left, top], [right, bottom]] = [cells[0], cells[cells.length - 1]];
  return top === bottom
    ? `M${left + 0.45} ${top + 0.4}l-.1 .1 .1 .1M${right + 0.55} ${top + 0.4}l.1 .1-.1 .1`
    : `M${left + 0.4} ${top + 0.45}l.1-.1 .1 .1M${left + 0.4} ${bottom + 0.55}l.1 .1 .1-.1`;
}

/**
 * Browsers round the metrics of very small fonts, so the label uses a large one and is scaled down.
 * @param {string} label
 * @param {Point} centre
 */
function createLabel(label, { x, y }) {
  return createSvg("text", { transform: `translate(${x} ${y}) scale(0.01)`, dy: "0.36em" }, label);
}

/**
 * @param {Figure} figure
 * @param {Grid} grid
 */
export function createFigureElement(figure, grid) {
  const { shape, tone, light, colour, label, cells } = figure;
  const classes = ["figure", shape, tone, light && "light"].filter(Boolean).join(" ");
  const text = label && createLabel(label, grid.getInteriorPoint(cells));
  const element = createSvg("g", { class: classes }, ...createShapes(figure, grid), text);
  element.style.setProperty("--colour", colour);
  return element;
}
