// The back end of the static site: requests go to the WebAssembly module in `worker.js`.
//
// A worker receives `{id, path, parameters}`. It replies with any number of `{id, progress}`
// messages and then one `{id, status, headers, body}`.

import { ApiError, CancelledError } from "./errors.js";

/** @import { JobProgress, RequestParameters } from "./types.js" */

/**
 * @typedef {object} Job
 * @property {number} id
 * @property {string} path
 * @property {RequestParameters} parameters
 * @property {AbortSignal} signal
 * @property {(response: Response) => void} resolve
 * @property {(error: unknown) => void} reject
 * @property {JobProgress} [progress]
 */

/** The endpoints that need no table, and so always respond quickly. */
const TABLE_FREE_ENDPOINTS = ["puzzles", "board", "edit"];
/** How long an aborted job may delay a newer request before its worker is terminated. */
const ABORTED_JOB_TIMEOUT_MS = 1500;

/** Uses two workers, so that a board can be played and edited while a table is being built. */
export class WorkerBackend {
  #boardWorker = new WorkerQueue();
  #tableWorker = new WorkerQueue();

  /**
   * @param {string} path
   * @param {RequestParameters} parameters
   * @param {AbortSignal} signal
   */
  send(path, parameters, signal) {
    const endpoint = path.slice(path.indexOf("/") + 1);
    const worker = TABLE_FREE_ENDPOINTS.includes(endpoint) ? this.#boardWorker : this.#tableWorker;
    return worker.send(path, parameters, signal);
  }

  /** Returns the progress of the running job, whatever its puzzle: every other job waits for it. */
  async getProgress() {
    return this.#tableWorker.runningJob?.progress;
  }
}

/**
 * Runs jobs on one worker, one at a time. Only terminating the worker stops a running job, and that
 * discards the worker's tables, so an aborted job is normally left to finish.
 */
class WorkerQueue {
  /** @type {Job | undefined} */
  runningJob;
  /** @type {Job[]} */
  #queuedJobs = [];
  /** @type {Worker | undefined} */
  #worker;
  #nextId = 1;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #terminationTimer;

  /**
   * @param {string} path
   * @param {RequestParameters} parameters
   * @param {AbortSignal} signal
   * @returns {Promise<Response>}
   */
  async send(path, parameters, signal) {
    signal.throwIfAborted();
    const { promise, resolve, reject } = Promise.withResolvers();
    const job = { id: this.#nextId++, path, parameters, signal, resolve, reject };
    const abortJob = () => this.#abortJob(job);
    signal.addEventListener("abort", abortJob);
    this.#queuedJobs.push(job);
    this.#scheduleJobs();
    return promise.finally(() => signal.removeEventListener("abort", abortJob));
  }

  /** @param {Job} job */
  #abortJob(job) {
    job.reject(job.signal.reason);
    this.#queuedJobs = this.#queuedJobs.filter((queued) => queued !== job);
    const isUserRequest = job.signal.reason instanceof CancelledError;
    if (isUserRequest && this.runningJob?.signal.aborted) this.#terminateWorker();
    else this.#scheduleJobs();
  }

  /** Starts the next job if the worker is idle, or a timeout if an aborted job is blocking it. */
  #scheduleJobs() {
    if (this.#queuedJobs.length === 0) return;
    if (!this.runningJob) {
      [this.runningJob] = this.#queuedJobs.splice(0, 1);
      const { id, path, parameters } = this.runningJob;
      this.#worker ??= this.#createWorker();
      this.#worker.postMessage({ id, path, parameters });
    } else if (this.runningJob.signal.aborted) {
      this.#terminationTimer ??= setTimeout(() => this.#handleTimeout(), ABORTED_JOB_TIMEOUT_MS);
    }
  }

  #handleTimeout() {
    this.#terminationTimer = undefined;
    const [nextJob] = this.#queuedJobs;
    if (!this.runningJob || !nextJob) return;
    if (isBuildingTableFor(this.runningJob, nextJob)) this.#scheduleJobs();
    else this.#terminateWorker();
  }

  #createWorker() {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.addEventListener("message", ({ data }) => {
      const job = this.runningJob;
      if (!job || job.id !== data.id) return;
      if ("progress" in data) {
        job.progress = data.progress;
      } else {
        job.resolve(new Response(data.body, { status: data.status, headers: data.headers }));
        this.#finishJob();
      }
    });
    worker.addEventListener("error", ({ message }) => {
      if (worker !== this.#worker) return;
      // The event has no message if the worker's script could not be loaded.
      const cause = message || "its files could not be loaded";
      this.runningJob?.reject(new ApiError(`the solver failed: ${cause}`));
      this.#terminateWorker();
    });
    return worker;
  }

  /** Stops the running job. The next job starts a new worker. */
  #terminateWorker() {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#finishJob();
  }

  #finishJob() {
    clearTimeout(this.#terminationTimer);
    this.#terminationTimer = undefined;
    this.runningJob = undefined;
    this.#scheduleJobs();
  }
}

/**
 * Returns whether `job` is building a table that `nextJob` probably needs too, as when a move is
 * played during a build. Restarting that build after every move would never complete it.
 * @param {Job} job
 * @param {Job} nextJob
 */
function isBuildingTableFor(job, nextJob) {
  return (
    job.progress?.stage !== "searching" &&
    nextJob.path.startsWith(`${job.progress?.puzzle}/`) &&
    nextJob.parameters.metric === job.parameters.metric &&
    [job, nextJob].every(({ parameters }) => "position" in parameters)
  );
}
