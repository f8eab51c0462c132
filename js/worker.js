// The static explorer's back end: the request handler of `puzzlebase serve`, in a module worker.
//
// The page posts `{id, path, parameters}`. The worker posts any number of `{id, progress}`, and
// then `{id, status, headers, body}`. The page cancels a request by terminating the worker.

import loadModule, { Explorer } from "./bindings.js";

/** The least time between two progress messages of one stage. */
const PROGRESS_INTERVAL_MS = 100;

const explorerLoaded = loadModule().then(() => new Explorer());

/**
 * Creates a listener that posts the progress of request `id`, at a limited rate.
 * @param {number} id
 */
function createProgressListener(id) {
  let lastStage = "";
  let lastPostTime = 0;
  return {
    /** @param {string} progressJson */
    report(progressJson) {
      const progress = JSON.parse(progressJson);
      const now = performance.now();
      if (progress.stage !== lastStage || now - lastPostTime >= PROGRESS_INTERVAL_MS) {
        [lastStage, lastPostTime] = [progress.stage, now];
        postMessage({ id, progress });
      }
    },
  };
}

/** @param {{id: number, path: string, parameters?: object}} request */
async function handleRequest({ id, path, parameters = {} }) {
  const explorer = await explorerLoaded;
  const listener = createProgressListener(id);
  const response = explorer.handleRequest(path, JSON.stringify(parameters), listener);
  const { status, body } = response;
  const headers = Object.fromEntries(JSON.parse(response.headers));
  response.free();
  postMessage({ id, status, headers, body }, { transfer: [body.buffer] });
}

// An exception means that the module failed to load or has trapped. `reportError` raises the
// worker's `error` event, on which the page starts a new worker.
addEventListener("message", (event) => handleRequest(event.data).catch(reportError));
