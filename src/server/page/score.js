// Counts the moves of a game in any metric, using the metric's `continues` table.

import { formatCount } from "./format.js";

/** @import { Metric, MoveEvaluation } from "./types.js" */

/** @typedef {{piece: string, directions: string[]}} PlayedMove */

/**
 * Returns the length of `moves` in `metric`, whichever metric they were played in.
 * @param {PlayedMove[]} moves
 * @param {Metric} metric
 */
export function countMoves(moves, metric) {
  const steps = moves.flatMap(({ piece, directions }) =>
    directions.map((direction) => ({ piece, direction })),
  );
  const firstSteps = steps.filter(({ piece, direction }, index) => {
    const previous = steps[index - 1];
    return previous?.piece !== piece || !metric.continues[previous.direction].includes(direction);
  });
  return firstSteps.length;
}

/**
 * Corrects the API's evaluation of `move`, which assumes that it adds one to the move count. It
 * adds nothing if it continues `previousMove`. The result's `wasted` is the change in the game's
 * total of wasted moves, and is negative if `move` completes a best move.
 * @param {MoveEvaluation} evaluation
 * @param {PlayedMove} move
 * @param {PlayedMove | undefined} previousMove
 * @param {Metric} metric
 * @returns {MoveEvaluation}
 */
export function adjustEvaluation(evaluation, move, previousMove, metric) {
  if (!previousMove || evaluation.distance === null) return evaluation;
  const isContinuation =
    countMoves([previousMove, move], metric) === countMoves([previousMove], metric);
  if (!isContinuation) return evaluation;
  const wasted = (evaluation.wasted ?? 0) - 1;
  if (wasted === 0) return { ...evaluation, wasted, verdict: "free" };
  return { ...evaluation, wasted, verdict: wasted > 0 ? "wasteful" : "best" };
}

/**
 * Returns, for example, "4 moves played · 3 wasted".
 * @param {number} moveCount
 * @param {Metric} metric
 * @param {{start: number | null, current: number | null}} [distances] If they are known and shown.
 */
export function formatScore(moveCount, metric, distances) {
  const played = `${formatCount(moveCount, metric)} played`;
  const { start = null, current = null } = distances ?? {};
  if (moveCount === 0 || start === null || current === null) return played;
  const wasted = moveCount + current - start;
  if (wasted > 0) return `${played} · ${wasted} wasted`;
  return `${played} · ${current === 0 ? "the fewest possible" : "none wasted"}`;
}
