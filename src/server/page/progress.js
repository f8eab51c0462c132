// The progress bar and Cancel button of a slow request.

import { createButton, createHtml, setChildren } from "./dom.js";
import { CancelledError } from "./errors.js";
import { formatCount } from "./format.js";

/** @import { PuzzleApi } from "./api.js" */
/** @import { JobProgress } from "./types.js" */

/** Also the delay before the bar appears, so that most requests never show one. */
const POLL_INTERVAL_MS = 250;
const POSITION_UNIT = { name: "positions", singular: "position" };

/** @param {JobProgress | undefined} progress */
function describeProgress(progress) {
  switch (progress?.stage) {
    case "building": {
      const depth = progress.depth === null ? "" : `, at distance ${progress.depth}`;
      return `Building a table: ${formatCount(progress.done, POSITION_UNIT)}${depth}`;
    }
    case "listing":
      return "Listing the positions of a table";
    case "waiting":
      return "Waiting for another process to build the table";
    case "searching":
      return "Searching from this position";
    default:
      return "Working";
  }
}

/**
 * Runs `request`, and shows its progress in `container` while it is slow. Throws a
 * `CancelledError` if the user clicks Cancel.
 * @template T
 * @param {HTMLElement} container
 * @param {PuzzleApi} api
 * @param {AbortSignal} signal
 * @param {(signal: AbortSignal) => Promise<T>} request Its signal is also aborted by Cancel.
 */
export async function runWithProgress(container, api, signal, request) {
  const controller = new AbortController();
  const bar = createHtml("progress", { "aria-label": "Progress" });
  const caption = createHtml("p");
  const cancelButton = createButton({}, () => controller.abort(new CancelledError()), "Cancel");
  const indicator = createHtml("div", { class: "progress" }, bar, caption, cancelButton);

  let isFinished = false;
  const pollProgress = async () => {
    // If the server has stopped, `request` reports it.
    const progress = await api.getProgress().catch(() => undefined);
    if (isFinished) return;
    caption.textContent = describeProgress(progress);
    if (progress?.total) bar.value = progress.done / progress.total;
    else bar.removeAttribute("value");
    if (indicator.parentNode !== container) setChildren(container, indicator);
    timer = setTimeout(pollProgress, POLL_INTERVAL_MS);
  };
  let timer = setTimeout(pollProgress, POLL_INTERVAL_MS);

  try {
    return await request(AbortSignal.any([signal, controller.signal]));
  } finally {
    isFinished = true;
    clearTimeout(timer);
    indicator.remove();
  }
}
