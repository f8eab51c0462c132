// Everything that the user has done with one puzzle: its game, its edit and its Browse selection.

import { UndoHistory } from "./undo-history.js";

/** @import { Route } from "./route.js" */
/** @import { Puzzle } from "./types.js" */
/** @import { HistorySnapshot } from "./undo-history.js" */

/** @typedef {"explore" | "edit" | "browse"} ViewName */

/**
 * A position of the game, and the move that led to it.
 * @typedef {{position: string, move?: {piece: string, directions: string[]}}} GameEntry
 */

/**
 * A state of the edit. It has no `draft` until the editor has loaded it, and no `position` while
 * the board is unfinished.
 * @typedef {{draft?: string, position?: string}} EditEntry
 */

/**
 * @typedef {object} BrowseState
 * @property {Record<string, string>} options The puzzle's options, which select a space.
 * @property {string} [position] If set, the space is that of this position's pieces instead.
 * @property {string} [distance] The selected distance, as `N` or `A..B`.
 * @property {{spaceKey: string, position: string, distance: number}} [sample] The puzzle shown.
 */

/**
 * The stored form of a `Workspace`.
 * @typedef {object} WorkspaceSnapshot
 * @property {string} metric
 * @property {HistorySnapshot<GameEntry>} game
 * @property {HistorySnapshot<EditEntry>} edit
 * @property {boolean} hasNewGame
 * @property {BrowseState} browse
 * @property {Record<string, string>} [downloadFields]
 */

export class Workspace {
  /**
   * @param {Puzzle} puzzle
   * @param {WorkspaceSnapshot} [saved]
   */
  constructor(puzzle, saved) {
    const createInitialHistory = () => ({
      entries: [{ position: puzzle.built_in[0].name }],
      index: 0,
    });
    this.puzzle = puzzle;
    this.metric = this.findMetric(saved?.metric) ?? puzzle.metrics[0];
    /** @type {UndoHistory<GameEntry>} */
    this.game = new UndoHistory(saved?.game ?? createInitialHistory());
    /** @type {UndoHistory<EditEntry>} */
    this.edit = new UndoHistory(saved?.edit ?? createInitialHistory());
    /**
     * Whether a game was started since Edit was last open, so that Edit should open that game.
     * @type {boolean}
     */
    this.hasNewGame = saved?.hasNewGame ?? false;
    /** @type {BrowseState} */
    this.browse = saved?.browse ?? { options: Object.fromEntries(this.#defaultOptions) };
    /**
     * The values of the download form, by field name.
     * @type {Record<string, string> | undefined}
     */
    this.downloadFields = saved?.downloadFields;
  }

  /** @returns {WorkspaceSnapshot} */
  toJSON() {
    const { game, edit, hasNewGame, browse, downloadFields } = this;
    return { metric: this.metric.name, game, edit, hasNewGame, browse, downloadFields };
  }

  get startPosition() {
    return this.game.entries[0].position;
  }

  /** @param {string | undefined} name */
  findMetric(name) {
    return this.puzzle.metrics.find((metric) => metric.name === name);
  }

  /** @param {string} position */
  startGame(position) {
    this.game = new UndoHistory({ entries: [{ position }], index: 0 });
    this.hasNewGame = true;
  }

  /**
   * Passes the game's start to the view being opened. A position in mid-game may no longer record
   * where the level starts, so the current position is not used.
   * @param {ViewName} view
   */
  enterView(view) {
    if (view === "edit" && this.hasNewGame) this.#openInEditor({ position: this.startPosition });
    if (view === "browse" && this.browse.position) this.browse.position = this.startPosition;
  }

  /**
   * Starts a game on the edited board when the user leaves Edit, if it is valid and has changed.
   * @param {ViewName} view
   */
  leaveView(view) {
    const { draft, position } = this.edit.current;
    if (view !== "edit" || !draft || !position || position === this.startPosition) return;
    this.startGame(position);
    this.hasNewGame = false;
  }

  /**
   * Makes `entry` the edit's current state. Undo returns to the previous one, if it was ever
   * loaded.
   * @param {EditEntry} entry
   */
  #openInEditor(entry) {
    const { draft, position } = this.edit.current;
    const isOpen = entry.draft ? entry.draft === draft : entry.position === position;
    this.hasNewGame = false;
    if (isOpen) return;
    if (draft) this.edit.push(entry);
    else this.edit.current = entry;
  }

  /**
   * Restores one view's part of a browser history entry. The other views keep their latest state.
   * @param {ViewName} view
   * @param {WorkspaceSnapshot} snapshot
   */
  restoreView(view, { game, edit, browse }) {
    if (view === "explore") {
      this.hasNewGame ||= game.entries[0].position !== this.startPosition;
      this.game.restore(game);
    } else if (view === "edit") {
      this.hasNewGame = false;
      this.edit.restore(edit);
    } else {
      this.browse = browse;
    }
  }

  /**
   * Applies the route of a link or a typed URL. The view reports a bad position when it loads it.
   * @param {ViewName} view
   * @param {Route} route
   */
  applyRoute(view, route) {
    const { position, draft } = route;
    if (view === "edit") {
      if (draft) this.#openInEditor({ draft });
      else if (position) this.#openInEditor({ position });
      else this.enterView(view);
      return;
    }
    if (position && position !== this.game.current.position) this.startGame(position);
    if (view === "browse") {
      const options = this.puzzle.options.flatMap(({ name }) =>
        route[name] ? [[name, route[name]]] : [],
      );
      this.browse = {
        options: Object.fromEntries(options.length > 0 ? options : this.#defaultOptions),
        position: route.space === "like" ? (position ?? this.startPosition) : undefined,
        distance: route.distance,
      };
    }
  }

  get #defaultOptions() {
    return Object.entries(this.puzzle.spaces[0]?.options ?? {});
  }

  /**
   * Returns the route that opens what `view` shows, in another tab or for another user.
   * @param {ViewName} view
   * @returns {Route}
   */
  toRoute(view) {
    const common = {
      puzzle: this.puzzle.name,
      view: view === "explore" ? undefined : view,
      metric: this.metric === this.puzzle.metrics[0] ? undefined : this.metric.name,
    };
    if (view === "explore") return { ...common, position: this.game.current.position };
    if (view === "edit") {
      const entry = this.hasNewGame ? { position: this.startPosition } : this.edit.current;
      return entry.position ? { ...common, position: entry.position } : { ...common, ...entry };
    }
    const { options, position, distance } = this.browse;
    return { ...common, ...(position ? { space: "like", position } : options), distance };
  }
}
