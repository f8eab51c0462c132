// Types for the type checker. docs/http-api.md describes the responses.

/** @typedef {[column: number, row: number]} Cell */
/** @typedef {{x: number, y: number}} Point Board coordinates: a square cell is 1 by 1. */

/**
 * @typedef {object} Puzzle
 * @property {string} name
 * @property {string} title
 * @property {string} legend
 * @property {boolean} editable
 * @property {Metric[]} metrics
 * @property {{name: string, form: string, help: string}[]} options
 * @property {Space[]} spaces
 * @property {{name: string, description: string}[]} built_in
 */

/** @typedef {{label: string, options: Record<string, string>}} Space A preset for Browse. */

/**
 * @typedef {object} Metric
 * @property {string} name
 * @property {string} singular
 * @property {string} meaning
 * @property {Record<string, string[]>} continues For each direction, the directions in which the
 *   same piece can move next as part of the same move.
 */

/**
 * @typedef {object} Figure
 * @property {"tile" | "target" | "block" | "disc"} shape
 * @property {Cell[]} cells
 * @property {string} colour
 * @property {boolean} light
 * @property {"floor" | "dark" | "main" | null} tone
 * @property {string | null} label
 * @property {boolean} on_rails
 */

/** @typedef {{triangular: boolean, figures: Figure[], note: string}} Drawing */
/** @typedef {{id: string, name: string | null, cells: Cell[]}} Piece */

/**
 * @typedef {object} Move
 * @property {string} move
 * @property {string} words
 * @property {string} piece
 * @property {string[]} directions
 * @property {Cell[][]} path
 * @property {Cell[]} target
 * @property {string} position
 */

/**
 * @typedef {object} Board
 * @property {string} position
 * @property {boolean} solved
 * @property {Drawing} drawing
 * @property {Piece[]} pieces
 * @property {Move[]} moves
 */

/**
 * @typedef {object} MoveEvaluation
 * @property {string} move
 * @property {number | null} distance
 * @property {"best" | "free" | "wasteful" | "losing" | "hopeless"} verdict Only `adjustEvaluation`
 *   returns "free".
 * @property {number} [wasted]
 */

/**
 * @typedef {object} Tool
 * @property {string} name
 * @property {string} help
 * @property {"stroke" | "picks" | "press"} gesture
 * @property {string[]} prompts
 * @property {boolean | null} on
 */

/**
 * @typedef {object} Draft
 * @property {string} draft
 * @property {string | null} position
 * @property {string | null} problem
 * @property {Drawing} drawing
 * @property {Cell[]} cells
 * @property {[width: number, height: number]} size
 * @property {Tool[]} tools
 */

/**
 * @typedef {object} JobProgress
 * @property {string} puzzle
 * @property {"waiting" | "listing" | "searching" | "building"} stage
 * @property {string | null} table
 * @property {number} done
 * @property {number | null} total
 * @property {number | null} depth
 */

/**
 * @typedef {{generated?: false, histogram: number[], partial?: boolean}} CountedStats
 * @typedef {{generated: true, distances: [min: number, max: number]}} GeneratedStats
 */

/**
 * The JSON response of each endpoint of a puzzle.
 * @typedef {object} Responses
 * @property {Board} board
 * @property {Draft} edit
 * @property {{distance: number | null}} distance
 * @property {MoveEvaluation[]} moves
 * @property {{solution: string[] | null, positions: string[]}} solve
 * @property {{reason: string | null}} explain
 * @property {CountedStats | GeneratedStats} stats
 * @property {{position: string | null}} deal
 * @property {{position: string | null, partial: boolean}} hardest
 */

/** @typedef {Record<string, unknown>} RequestParameters */

/**
 * A transport for API requests. `path` is the part of the URL after `/api/`.
 * @typedef {object} Backend
 * @property {(path: string, parameters: RequestParameters, signal: AbortSignal) => Promise<Response>} send
 * @property {(puzzleName: string) => Promise<JobProgress | undefined>} getProgress
 */

/**
 * One of the page's three views, for one puzzle. Its persistent state is in the `Session`.
 * @typedef {object} View
 * @property {HTMLElement} element
 * @property {() => void} render Displays the session's current state.
 * @property {() => void} cancelTasks Aborts the view's pending requests.
 * @property {() => void} [focusBoard]
 * @property {(event: KeyboardEvent) => boolean} [handleKey] Returns whether it consumed the key.
 */

export {};
