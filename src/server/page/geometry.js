// The geometry of grids of squares and of triangles. One unit is the side of a square cell.

/** @import { Cell, Point } from "./types.js" */

const TRIANGLE_HALF_BASE = 0.7;
const TRIANGLE_HEIGHT = TRIANGLE_HALF_BASE * Math.sqrt(3);
/** Half the side of the square that a label or a marker needs. */
const LABEL_CLEARANCE = 0.4;

/**
 * @param {Cell} a
 * @param {Cell} b
 */
export function isSameCell(a, b) {
  return a[0] === b[0] && a[1] === b[1];
}

/**
 * @param {Cell[]} cells
 * @param {Cell} cell
 */
export function includesCell(cells, cell) {
  return cells.some((other) => isSameCell(other, cell));
}

/**
 * @param {Point} a
 * @param {Point} b
 */
export function subtractPoints(a, b) {
  return { x: a.x - b.x, y: a.y - b.y };
}

/**
 * @param {Point} a
 * @param {Point} b
 */
export function getDistance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/**
 * Returns the first item with the lowest cost.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => number} getCost
 * @returns {T | undefined}
 */
export function findMinimum(items, getCost) {
  return items.reduce((best, item) => (getCost(item) < getCost(best) ? item : best), items[0]);
}

export class Grid {
  /** @param {boolean} triangular */
  constructor(triangular) {
    this.triangular = triangular;
  }

  /**
   * @param {Cell} cell
   * @returns {Point[]}
   */
  getCorners([x, y]) {
    if (!this.triangular) {
      return [
        { x, y },
        { x: x + 1, y },
        { x: x + 1, y: y + 1 },
        { x, y: y + 1 },
      ];
    }
    const pointsUp = (x + y) % 2 === 0;
    const [apex, base] = pointsUp ? [y, y + 1] : [y + 1, y];
    return [
      [x, base],
      [x + 1, apex],
      [x + 2, base],
    ].map(([x, y]) => ({ x: x * TRIANGLE_HALF_BASE, y: y * TRIANGLE_HEIGHT }));
  }

  /**
   * Returns the centroid of `cells`.
   * @param {Cell[]} cells
   */
  getCentre(cells) {
    const corners = cells.flatMap((cell) => this.getCorners(cell));
    const getMean = (/** @type {"x" | "y"} */ axis) =>
      corners.reduce((sum, corner) => sum + corner[axis], 0) / corners.length;
    return { x: getMean("x"), y: getMean("y") };
  }

  /**
   * Returns a point with room for a label inside `cells`: their centroid if it is clear of every
   * edge, and otherwise, as in an L shape, the centre of the cell nearest to the centroid.
   * @param {Cell[]} cells
   */
  getInteriorPoint(cells) {
    const centroid = this.getCentre(cells);
    const labelCorners = [-LABEL_CLEARANCE, LABEL_CLEARANCE].flatMap((dx) =>
      [-LABEL_CLEARANCE, LABEL_CLEARANCE].map((dy) => ({ x: centroid.x + dx, y: centroid.y + dy })),
    );
    if (labelCorners.every((point) => this.findCell(cells, point))) return centroid;
    return (
      findMinimum(
        cells.map((cell) => this.getCentre([cell])),
        (point) => getDistance(point, centroid),
      ) ?? centroid
    );
  }

  /**
   * Returns the cell that contains `point`, if it is one of `cells`.
   * @param {Cell[]} cells
   * @param {Point} point
   */
  findCell(cells, point) {
    const row = Math.floor(point.y / (this.triangular ? TRIANGLE_HEIGHT : 1));
    const column = Math.floor(point.x / (this.triangular ? TRIANGLE_HALF_BASE : 1));
    // Adjacent triangles share a column. The point is in the one whose centre is nearer.
    /** @type {Cell[]} */
    const candidates = this.triangular
      ? [
          [column - 1, row],
          [column, row],
        ]
      : [[column, row]];
    const found = findMinimum(candidates, (cell) => getDistance(this.getCentre([cell]), point));
    return found && includesCell(cells, found) ? found : undefined;
  }

  /**
   * Returns SVG path data that outlines each cell, scaled about its centre.
   * @param {Cell[]} cells
   * @param {number} scale
   */
  buildCellPaths(cells, scale) {
    const buildCellPath = (/** @type {Cell} */ cell) => {
      const { x, y } = this.getCentre([cell]);
      const corners = this.getCorners(cell).map(
        (corner) =>
          `${(x + (corner.x - x) * scale).toFixed(3)} ${(y + (corner.y - y) * scale).toFixed(3)}`,
      );
      return `M${corners.join("L")}z`;
    };
    return cells.map(buildCellPath).join("");
  }

  /**
   * Returns the bottom-right corner of the bounding box of `cells`.
   * @param {Cell[]} cells
   */
  getExtent(cells) {
    return cells
      .flatMap((cell) => this.getCorners(cell))
      .reduce((extent, { x, y }) => ({ x: Math.max(extent.x, x), y: Math.max(extent.y, y) }), {
        x: 1,
        y: 1,
      });
  }
}
