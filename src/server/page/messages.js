// Error messages, and the button that copies text to the clipboard.

import { createButton, createHtml, createIcon } from "./dom.js";
import { ApiError, CancelledError } from "./errors.js";
import { formatSentence } from "./format.js";

const COPY_FEEDBACK_MS = 1200;

/**
 * @param {string} label
 * @param {() => string} getText
 */
export function createCopyButton(label, getText) {
  const caption = createHtml("span", {}, label);
  const copyText = async () => {
    try {
      await navigator.clipboard.writeText(getText());
      caption.textContent = "Copied";
    } catch {
      // The user denied access, or the page was served without HTTPS and has no clipboard.
      caption.textContent = "Not allowed";
    }
    setTimeout(() => (caption.textContent = label), COPY_FEEDBACK_MS);
  };
  return createButton({}, copyText, createIcon("copy"), caption);
}

/**
 * Returns an element that describes `error`, with the command that resolves it, if any.
 * @param {unknown} error
 * @param {object} options
 * @param {() => void} [options.retry] Adds a button that calls it, unless the input was invalid.
 * @param {Map<string, string>} [options.fieldLabels] See `formatSentence`.
 */
export function createErrorMessage(error, { retry, fieldLabels } = {}) {
  const retryButton = retry && createButton({}, retry, "Try again");
  if (error instanceof CancelledError) {
    return createHtml("div", { class: "row" }, createHtml("p", {}, "Cancelled."), retryButton);
  }
  const message = error instanceof Error ? error.message : String(error);
  const { command, isInvalidInput } = error instanceof ApiError ? error : new ApiError(message);
  return createHtml(
    "div",
    { class: "error", role: "alert" },
    createHtml("p", {}, formatSentence(message, fieldLabels)),
    command && createHtml("p", {}, "Run this command:"),
    command && createHtml("code", {}, command),
    createHtml(
      "div",
      { class: "row" },
      command && createCopyButton("Copy the command", () => command),
      !isInvalidInput && retryButton,
    ),
  );
}
