// Two policies for ordering asynchronous tasks.

/** @typedef {(signal: AbortSignal) => Promise<void> | void} Task */
/** @typedef {(error: unknown) => void} ErrorHandler Not called for an aborted task. */

/** Runs only the latest task: starting one aborts the previous one. */
export class LatestTask {
  #controller = new AbortController();

  /**
   * @param {Task} task
   * @param {ErrorHandler} onError
   */
  async run(task, onError) {
    this.cancel();
    const { signal } = this.#controller;
    try {
      await task(signal);
    } catch (error) {
      if (!signal.aborted) onError(error);
    }
  }

  cancel() {
    this.#controller.abort();
    this.#controller = new AbortController();
  }
}

/** Runs tasks one at a time, in order, so that none of a series of quick inputs is lost. */
export class TaskQueue {
  #controller = new AbortController();
  /** @type {Promise<void>} */
  #lastTask = Promise.resolve();

  /**
   * Returns a promise that resolves when the task has ended, successfully or not.
   * @param {Task} task
   * @param {ErrorHandler} onError
   */
  enqueue(task, onError) {
    const { signal } = this.#controller;
    this.#lastTask = this.#lastTask
      .then(() => (signal.aborted ? undefined : task(signal)))
      .catch((error) => (signal.aborted ? undefined : onError(error)));
    return this.#lastTask;
  }

  /** Resolves when the tasks enqueued so far have ended. */
  waitUntilIdle() {
    return this.#lastTask;
  }

  /** Aborts the running task, and discards the waiting ones. */
  cancel() {
    this.#controller.abort();
    this.#controller = new AbortController();
    this.#lastTask = Promise.resolve();
  }
}
