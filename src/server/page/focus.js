// Keeps the keyboard on the board, while every control stays usable with Tab.

import { ARROW_KEYS } from "./keys.js";

/** @import { View } from "./types.js" */

const TEXT_FIELDS = "textarea, input:not([type=checkbox])";
const CONTROLS = "a, button, input, select, summary";

/**
 * Installs the listeners that pass keys and the focus to the current view's board.
 * @param {() => View | undefined} getView
 */
export function routeInputToBoard(getView) {
  let isUsingPointer = false;
  addEventListener("pointerdown", () => (isUsingPointer = true), { capture: true });

  addEventListener("keydown", (event) => {
    isUsingPointer = false;
    if (!isKeyForControl(event) && getView()?.handleKey?.(event)) event.preventDefault();
  });

  // A clicked control would otherwise keep the focus, and Space or Enter would activate it again.
  addEventListener("click", ({ target }) => {
    const control = /** @type {Element} */ (target).closest(CONTROLS);
    const needsFocus = control?.matches(`select, ${TEXT_FIELDS}`);
    if (isUsingPointer && control && !needsFocus) getView()?.focusBoard?.();
  });
  addEventListener("change", ({ target }) => {
    if (target instanceof HTMLSelectElement) getView()?.focusBoard?.();
  });
}

/**
 * Returns whether a key belongs to the focused control or to the browser. A closed drop-down does
 * not get the arrow keys, with which it would change its value at once.
 * @param {KeyboardEvent} event
 */
function isKeyForControl({ target, key, altKey }) {
  const element = /** @type {Element} */ (target);
  if (altKey || element.matches(TEXT_FIELDS)) return true;
  if (element.matches("select")) return !ARROW_KEYS[key];
  return element.matches(CONTROLS) && (key === " " || key === "Enter");
}
