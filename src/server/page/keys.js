// The key bindings that Explore and Edit share.

/** @type {Record<string, {direction: string, symbol: string, dx: number, dy: number} | undefined>} */
export const ARROW_KEYS = {
  ArrowUp: { direction: "up", symbol: "↑", dx: 0, dy: -1 },
  ArrowDown: { direction: "down", symbol: "↓", dx: 0, dy: 1 },
  ArrowLeft: { direction: "left", symbol: "←", dx: -1, dy: 0 },
  ArrowRight: { direction: "right", symbol: "→", dx: 1, dy: 0 },
};

/** @param {string} direction */
export function getArrowSymbol(direction) {
  return Object.values(ARROW_KEYS).find((key) => key?.direction === direction)?.symbol ?? direction;
}

/**
 * Returns -1 for an undo key, 1 for a redo key, and 0 for any other key.
 * @param {KeyboardEvent} event
 */
export function getUndoOffset({ key, ctrlKey, metaKey, shiftKey }) {
  const shortcutLetter = ctrlKey || metaKey ? key.toLowerCase() : "";
  if (shortcutLetter === "z" || key === "Backspace") return shiftKey ? 1 : -1;
  return shortcutLetter === "y" ? 1 : 0;
}
