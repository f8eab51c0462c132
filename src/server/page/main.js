// The entry point: renders the header and the session's current view.

import { fetchPuzzles } from "./api.js";
import { BrowseView } from "./browse.js";
import { getElement, setChildren } from "./dom.js";
import { EditView } from "./edit.js";
import { ExploreView } from "./explore.js";
import { routeInputToBoard } from "./focus.js";
import { renderHeader } from "./header.js";
import { createErrorMessage } from "./messages.js";
import { Session } from "./session.js";

/** @import { View } from "./types.js" */

const VIEW_CLASSES = { explore: ExploreView, edit: EditView, browse: BrowseView };

/** @type {{key: string, view: View} | undefined} */
let active;

/**
 * Renders the current view. The view is recreated only if the puzzle or the view name has changed.
 * @param {Session} session
 */
function renderView(session) {
  active?.view.cancelTasks();
  if (session.routeError) {
    active = undefined;
    setChildren(getElement("view"), createErrorMessage(session.routeError));
    renderHeader(session);
    return;
  }
  const key = `${session.workspace.puzzle.name}/${session.view}`;
  if (active?.key !== key) {
    active = { key, view: new VIEW_CLASSES[session.view](session) };
    setChildren(getElement("view"), active.view.element);
  }
  active.view.render();
}

try {
  const session = new Session(await fetchPuzzles());
  session.addEventListener("save", () => renderHeader(session));
  session.addEventListener("change", () => renderView(session));
  addEventListener("popstate", () => session.loadHistoryEntry());
  routeInputToBoard(() => active?.view);
  session.loadHistoryEntry();
} catch (error) {
  setChildren(getElement("view"), createErrorMessage(error, { retry: () => location.reload() }));
}
