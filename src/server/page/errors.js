// The errors that a request can end with.

/** A failed request. */
export class ApiError extends Error {
  /**
   * @param {string} message
   * @param {object} details
   * @param {string} [details.command] A shell command that resolves the error.
   * @param {number} [details.status] The HTTP status, if there was a response.
   */
  constructor(message, { command, status } = {}) {
    super(message);
    this.command = command;
    this.isInvalidInput = status === 400;
  }
}

/** The abort reason of a request that the user stopped with a Cancel button. */
export class CancelledError extends Error {
  constructor() {
    super("cancelled");
  }
}
