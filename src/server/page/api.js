// The client of the JSON API, over either back end.

import { ApiError } from "./errors.js";
import { HttpBackend } from "./http-backend.js";
import { WorkerBackend } from "./worker-backend.js";

/** @import { Backend, Puzzle, RequestParameters, Responses } from "./types.js" */
/** @import { Workspace } from "./workspace.js" */

/** @type {Backend} */
const backend = document.querySelector('meta[name="backend"][content="worker"]')
  ? new WorkerBackend()
  : new HttpBackend();

/**
 * Returns a successful response, and throws an `ApiError` for any other.
 * @param {string} path
 * @param {RequestParameters} parameters
 * @param {AbortSignal} signal
 */
async function sendRequest(path, parameters, signal) {
  const response = await backend.send(path, parameters, signal);
  if (response.ok) return response;
  // Errors from the HTTP layer, such as 431, have no JSON body.
  const body = await response.json().catch(() => ({}));
  const { status } = response;
  const message = body.error ?? `the request failed with status ${status}`;
  throw new ApiError(message, { command: body.command, status });
}

/** @returns {Promise<Puzzle[]>} */
export async function fetchPuzzles() {
  const response = await sendRequest("puzzles", {}, new AbortController().signal);
  return response.json();
}

/** The endpoints of one workspace's puzzle. Requests use the workspace's current metric. */
export class PuzzleApi {
  #workspace;

  /** @param {Workspace} workspace */
  constructor(workspace) {
    this.#workspace = workspace;
  }

  /**
   * Returns an endpoint's response with its body unread.
   * @param {string} endpoint
   * @param {RequestParameters} parameters
   * @param {AbortSignal} signal
   */
  fetchResponse(endpoint, parameters, signal) {
    const { puzzle, metric } = this.#workspace;
    return sendRequest(
      `${puzzle.name}/${endpoint}`,
      { metric: metric.name, ...parameters },
      signal,
    );
  }

  /**
   * Returns an endpoint's parsed response. Always throws once `signal` is aborted, so that a slow
   * response cannot overwrite a newer one.
   * @template {keyof Responses} Endpoint
   * @param {Endpoint} endpoint
   * @param {RequestParameters} parameters
   * @param {AbortSignal} signal
   * @returns {Promise<Responses[Endpoint]>}
   */
  async fetchJson(endpoint, parameters, signal) {
    const response = await this.fetchResponse(endpoint, parameters, signal);
    const body = await response.json();
    signal.throwIfAborted();
    return body;
  }

  /** Returns the progress of a running job, if there is one. */
  getProgress() {
    return backend.getProgress(this.#workspace.puzzle.name);
  }
}
