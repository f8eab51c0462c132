// A linear undo history.

/**
 * @template T
 * @typedef {{entries: T[], index: number}} HistorySnapshot
 */

/** @template T A type that JSON can represent. */
export class UndoHistory {
  /** @param {HistorySnapshot<T>} snapshot With at least one entry. */
  constructor({ entries, index }) {
    this.entries = entries;
    this.index = index;
  }

  get current() {
    return this.entries[this.index];
  }

  set current(entry) {
    this.entries[this.index] = entry;
  }

  get canUndo() {
    return this.index > 0;
  }

  get canRedo() {
    return this.index < this.entries.length - 1;
  }

  /**
   * Appends `entry` after the current one, and discards the entries that were undone.
   * @param {T} entry
   */
  push(entry) {
    this.index += 1;
    this.entries.splice(this.index, Infinity, entry);
  }

  /**
   * Returns to an earlier snapshot. Entries added since then stay available to redo.
   * @param {HistorySnapshot<T>} snapshot
   */
  restore({ entries, index }) {
    const prefix = this.entries.slice(0, entries.length);
    if (JSON.stringify(prefix) !== JSON.stringify(entries)) this.entries = [...entries];
    this.index = index;
  }
}
