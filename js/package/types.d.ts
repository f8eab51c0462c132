/** A built-in puzzle. */
export type PuzzleName = "klotski" | "lunar" | "cube" | "bloxorz" | "rush-hour" | "n-puzzle";

/** What counts as one move. Each puzzle supports some of these. */
export type Metric = "moves" | "slides" | "steps" | "rolls";

export interface OpenOptions {
  /** Defaults to the puzzle's standard metric. */
  metric?: Metric;
  /** The bytes of table files from `puzzlebase generate`. Other tables are built when needed. */
  tables?: readonly (Uint8Array | ArrayBuffer)[];
}

/** Loads the WebAssembly module, if it is not loaded yet, and creates a tablebase for `puzzle`. */
export function open(puzzle: PuzzleName, options?: OpenOptions): Promise<Tablebase>;

/**
 * One puzzle's tables, in one metric. A `position` is a built-in name or any text form of the
 * puzzle. Invalid input throws a {@link PuzzleError}, and leaves the tablebase usable.
 */
export interface Tablebase {
  readonly metric: Metric;
  /** Returns the fewest moves that solve `position`, or `null` if it is unsolvable. */
  distance(position: string): number | null;
  /** Returns every legal move. A solved position has none. */
  moves(position: string): LegalMove[];
  /** Returns a move that lowers the distance, or `null` if `position` is solved or unsolvable. */
  hint(position: string): LegalMove | null;
  /** Returns an optimal solution, as `puzzlebase solve --json` prints it. */
  solve(position: string): Solution;
  /** Returns what it takes to draw `position` and move its pieces. It needs no table. */
  board(position: string): Board;
  /** Returns the rows that `puzzlebase export` writes for the same options. */
  export<F extends keyof Row = DefaultField>(options?: ExportOptions<F>): Pick<Row, F>[];
  /** Frees the tables now, and not at garbage collection. Later calls throw. */
  close(): void;
}

export interface PuzzleError extends Error {
  /** The name of the invalid option. */
  option?: string;
  /** The rest of the message, after the option's name. */
  problem?: string;
  /** A shell command that generates the missing table, which can then be passed to `open`. */
  command?: string;
}

export interface LegalMove {
  /** The move's token, such as `H:UR`. */
  move: string;
  /** The position after the move. */
  position: string;
  /** The distance after the move, or `null` if that position is unsolvable. */
  distance: number | null;
  verdict: "best" | "wasteful" | "losing" | "hopeless";
  /** How many moves a wasteful move adds to the shortest solution. */
  wasted?: number;
}

export interface Solution {
  /** The position in one-line form. */
  position: string;
  metric: Metric;
  distance: number | null;
  /** The moves' tokens, or `null` if the position is unsolvable. */
  solution: string[] | null;
  /** Every first move of an optimal solution. */
  best_moves: string[];
  method: "table" | "search";
  /**
   * If the position is unsolvable: how many positions it can reach, and what prevents a solution.
   */
  why?: { reachable: number | null; obstacles: string[] };
}

export type Cell = [column: number, row: number];
export type Direction = "up" | "down" | "left" | "right";

export interface Board {
  /** The position in one-line form. */
  position: string;
  /** The position as a file in the puzzle's own format. */
  native: string;
  solved: boolean;
  /** The figures, from the bottom layer up, on a grid of squares or triangles. */
  drawing: { triangular: boolean; figures: Figure[]; note: string };
  pieces: { id: string; name: string | null; cells: Cell[] }[];
  moves: MovePath[];
}

export interface Figure {
  shape: "tile" | "target" | "block" | "disc";
  cells: Cell[];
  /** A CSS colour. */
  colour: string;
  /** Whether dark text is more legible on `colour` than white text. */
  light: boolean;
  tone: "floor" | "dark" | "main" | null;
  label: string | null;
  /** Whether the block moves only along its length. */
  on_rails: boolean;
}

export interface MovePath {
  move: string;
  /** The move in words. */
  words: string;
  /** The `id` of the piece that moves. */
  piece: string;
  directions: Direction[];
  /** The piece's cells after each direction. */
  path: Cell[][];
  /** The cells that a player selects to make the move. */
  target: Cell[];
  /** The directions in which a further step would count as part of this move. */
  continues: Direction[];
  /** The position after the move. */
  position: string;
}

/** A number, an inclusive range whose end may be `Infinity`, or the command's `"8..12"`. */
export type Range = number | readonly [min: number, max: number | null] | string;

/** The options of `puzzlebase export`, with `_` for `-`. */
export interface ExportOptions<F extends keyof Row = DefaultField> {
  /** Selects the space of this position's board, pieces and goal. */
  position?: string;
  count?: number;
  uniform?: boolean;
  per_distance?: number;
  hardest?: number;
  all?: boolean;
  reachable?: boolean;
  distance?: Range;
  seed?: number | bigint;
  distinct?: boolean;
  minimal?: boolean;
  unique?: boolean;
  unsolvable?: boolean;
  pack?: boolean;
  start?: readonly [row: number, column: number];
  split?: Record<string, number> | string;
  split_by?: "family" | "instance";
  side?: string;
  fields?: readonly F[];
  /** The puzzle's own options, such as `size` and `robots`. */
  [option: string]: unknown;
}

export type DefaultField = "id" | "position" | "metric" | "distance" | "solution";

export interface Row {
  id: string;
  position: string;
  metric: Metric;
  distance: number | null;
  solution: string[] | null;
  best_moves: string[];
  /** It is rounded above 2^53. */
  optimal_solutions: number;
  family: string;
  prompt: string;
  /** The number of positions that are reachable from this one, itself included. */
  component_size: number | null;
  /** The position after each legal move. */
  successors: string[];
}
