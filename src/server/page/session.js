// The page's state, and its persistence. The views hold none of their own.
//
// - The settings are in `localStorage`, so they apply to every puzzle, view and tab.
// - The workspaces are in `sessionStorage`, so they survive a reload.
// - Each browser history entry has a snapshot of its workspace, which Back and Forward restore.
// - The URL has enough to open the same position elsewhere. It is read only when the history entry
//   has no snapshot, which means that it came from a link or was typed.

import { formatRoute, parseRoute } from "./route.js";
import { Workspace } from "./workspace.js";

/** @import { Route } from "./route.js" */
/** @import { Puzzle } from "./types.js" */
/** @import { ViewName, WorkspaceSnapshot } from "./workspace.js" */

/** @typedef {"push" | "replace"} HistoryMode Whether a change adds a browser history entry. */
/** @typedef {{showVerdicts: boolean, useLogScale: boolean}} Settings */
/** @typedef {{puzzle: string, view: ViewName, snapshot: WorkspaceSnapshot}} HistoryState */

/** Increase the version when the stored format changes. */
const STORAGE_PREFIX = "puzzlebase/v1/";

/**
 * Returns the views that a puzzle supports.
 * @param {Puzzle} puzzle
 * @returns {ViewName[]}
 */
export function listViews(puzzle) {
  return puzzle.editable ? ["explore", "edit", "browse"] : ["explore", "browse"];
}

/** Dispatches "save" after every change, and "change" when the view must render again. */
export class Session extends EventTarget {
  /** @type {ViewName} */
  view = "explore";
  /** @type {Settings} */
  settings = { showVerdicts: true, useLogScale: true, ...readStorage("localStorage", "settings") };
  /**
   * Set while the URL names an unknown puzzle, view or metric.
   * @type {Error | undefined}
   */
  routeError;

  /** @param {Puzzle[]} puzzles */
  constructor(puzzles) {
    super();
    this.workspaces = puzzles.map(
      (puzzle) => new Workspace(puzzle, readStorage("sessionStorage", puzzle.name)),
    );
    this.workspace = this.workspaces[0];
  }

  /** Loads the current browser history entry: on page load, Back, Forward, or a change of URL. */
  loadHistoryEntry() {
    /** @type {HistoryState | null} */
    const state = history.state;
    const workspace = this.#findWorkspace(state?.puzzle);
    this.routeError = undefined;
    if (state?.snapshot && workspace) {
      this.workspace = workspace;
      this.view = state.view;
      workspace.restoreView(state.view, structuredClone(state.snapshot));
    } else {
      this.routeError = this.#applyRoute(parseRoute(location.hash));
    }
    if (this.routeError) this.dispatchEvent(new Event("change"));
    else this.saveAndRender("replace");
  }

  /**
   * Opens what `route` names, or returns an error and changes nothing.
   * @param {Route} route
   */
  #applyRoute(route) {
    const workspace = route.puzzle ? this.#findWorkspace(route.puzzle) : this.workspaces[0];
    if (!workspace) return new Error(`the address names an unknown puzzle, \`${route.puzzle}\``);
    const view = listViews(workspace.puzzle).find((name) => name === (route.view || "explore"));
    if (!view) return new Error(`this puzzle has no view called \`${route.view}\``);
    const metric = route.metric ? workspace.findMetric(route.metric) : workspace.puzzle.metrics[0];
    if (!metric) return new Error(`this puzzle cannot be counted in \`${route.metric}\``);

    this.workspace = workspace;
    this.view = view;
    workspace.metric = metric;
    workspace.applyRoute(view, route);
    // A link can hide the verdicts, but only the user can reveal them.
    if (route.verdicts === "hidden") this.#storeSettings({ showVerdicts: false });
    return undefined;
  }

  /** @param {string | undefined} puzzleName */
  #findWorkspace(puzzleName) {
    return this.workspaces.find(({ puzzle }) => puzzle.name === puzzleName);
  }

  /**
   * Switches to another view or puzzle.
   * @param {ViewName} view
   * @param {Workspace} workspace
   */
  navigate(view, workspace = this.workspace) {
    if (view === this.view && workspace === this.workspace && !this.routeError) return;
    this.workspace.leaveView(this.view);
    this.saveWorkspace(this.workspace);
    this.workspace = workspace;
    this.view = view;
    this.routeError = undefined;
    workspace.enterView(view);
    this.saveAndRender("push");
  }

  /** @param {Partial<Settings>} changes */
  updateSettings(changes) {
    this.#storeSettings(changes);
    this.saveAndRender("replace");
  }

  /** @param {Partial<Settings>} changes */
  #storeSettings(changes) {
    Object.assign(this.settings, changes);
    writeStorage("localStorage", "settings", this.settings);
  }

  /**
   * Returns the URL fragment that opens a view of a workspace.
   * @param {ViewName} view
   * @param {Workspace} workspace
   */
  formatLink(view, workspace) {
    const verdicts = this.settings.showVerdicts ? undefined : "hidden";
    return formatRoute({ ...workspace.toRoute(view), verdicts });
  }

  /**
   * Persists a change to the workspace that the view has already displayed.
   * @param {HistoryMode} historyMode
   */
  save(historyMode) {
    const { workspace, view } = this;
    this.saveWorkspace(workspace);
    /** @type {HistoryState} */
    const state = { puzzle: workspace.puzzle.name, view, snapshot: workspace.toJSON() };
    try {
      history[`${historyMode}State`](state, "", this.formatLink(view, workspace));
    } catch {
      // Browsers rate-limit history updates. The next one writes the complete state again.
    }
    this.dispatchEvent(new Event("save"));
  }

  /**
   * Persists a change, and has the view display it.
   * @param {HistoryMode} historyMode
   */
  saveAndRender(historyMode) {
    this.save(historyMode);
    this.dispatchEvent(new Event("change"));
  }

  /**
   * Persists a change that Back does not undo and the URL does not show.
   * @param {Workspace} workspace
   */
  saveWorkspace(workspace) {
    writeStorage("sessionStorage", workspace.puzzle.name, workspace);
  }
}

/**
 * Returns the stored value, or `undefined` if there is none or the browser blocks storage.
 * @param {"localStorage" | "sessionStorage"} area
 * @param {string} key
 */
function readStorage(area, key) {
  try {
    return JSON.parse(window[area].getItem(STORAGE_PREFIX + key) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {"localStorage" | "sessionStorage"} area
 * @param {string} key
 * @param {object} value
 */
function writeStorage(area, key, value) {
  try {
    window[area].setItem(STORAGE_PREFIX + key, JSON.stringify(value));
  } catch {
    // Storage is blocked or full. The history entry still restores the current view on reload.
  }
}
