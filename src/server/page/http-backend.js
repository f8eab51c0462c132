// The back end of `puzzlebase serve`: requests go over HTTP.

import { ApiError } from "./errors.js";

/** @import { JobProgress, RequestParameters } from "./types.js" */

export class HttpBackend {
  /**
   * Aborting `signal` closes the connection, which cancels the job in the server.
   * @param {string} path
   * @param {RequestParameters} parameters
   * @param {AbortSignal} signal
   */
  async send(path, parameters, signal) {
    try {
      return await fetch(`api/${path}`, {
        method: "POST",
        body: JSON.stringify(parameters),
        signal,
      });
    } catch {
      signal.throwIfAborted();
      throw new ApiError("the server is not running", {
        command: "puzzlebase serve",
      });
    }
  }

  /** @param {string} puzzleName */
  async getProgress(puzzleName) {
    /** @type {JobProgress[]} */
    const jobs = await (await fetch("api/progress")).json();
    return jobs.find(({ puzzle }) => puzzle === puzzleName);
  }
}
