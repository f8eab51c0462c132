// The header's links to the puzzles and the views, and the document title.

import { createHtml, getElement } from "./dom.js";
import { capitalise } from "./format.js";
import { listViews } from "./session.js";

/** @import { Session } from "./session.js" */
/** @import { ViewName, Workspace } from "./workspace.js" */

/** @typedef {{label: string, view: ViewName, workspace: Workspace}} Link */

/** @param {Session} session */
export function renderHeader(session) {
  const { view, workspace } = session;
  /** @type {Link[]} */
  const puzzleLinks = session.workspaces.map((target) => ({
    label: target.puzzle.title,
    view: listViews(target.puzzle).includes(view) ? view : "explore",
    workspace: target,
  }));
  const viewLinks = listViews(workspace.puzzle).map((name) => ({
    label: capitalise(name),
    view: name,
    workspace,
  }));
  renderLinks(getElement("puzzles"), puzzleLinks, session);
  renderLinks(getElement("views"), viewLinks, session);
  document.title = `${capitalise(view)} ${workspace.puzzle.title} · puzzlebase`;
}

/**
 * Updates the existing elements in place, so that a focused link keeps the focus.
 * @param {HTMLElement} container
 * @param {Link[]} links
 * @param {Session} session
 */
function renderLinks(container, links, session) {
  const elements = [...container.querySelectorAll("a")];
  elements.slice(links.length).forEach((element) => element.remove());
  links.forEach(({ label, view, workspace }, index) => {
    const element = elements[index] ?? container.appendChild(createHtml("a"));
    const isCurrent =
      !session.routeError && view === session.view && workspace === session.workspace;
    if (element.textContent !== label) element.textContent = label;
    element.href = session.formatLink(view, workspace);
    element.setAttribute("aria-current", isCurrent ? "page" : "false");
    element.onclick = (event) => {
      // With a modifier key, the browser opens the link in a new tab or window.
      if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
      event.preventDefault();
      session.navigate(view, workspace);
    };
  });
}
