// Reads a value that is stored as its changes.

/** @import { History } from "./data.js" */

/**
 * Null before the first change.
 * @template T
 * @param {History<T>} history
 * @param {number} step
 * @returns {T | null}
 */
export function valueAt(history, step) {
  return /** @type {T | undefined} */ (history[2 * changesUpTo(history, step) - 1]) ?? null;
}

/**
 * The last step up to this one at which there is a new value.
 * @param {History<unknown>} history
 * @param {number} step
 */
export function lastChange(history, step) {
  return /** @type {number | undefined} */ (history[2 * changesUpTo(history, step) - 2]) ?? null;
}

/**
 * @template T
 * @param {History<T>} history
 * @returns {Generator<[step: number, value: T]>}
 */
export function* changesOf(history) {
  for (let at = 0; at < history.length; at += 2) {
    yield [/** @type {number} */ (history[at]), /** @type {T} */ (history[at + 1])];
  }
}

/**
 * @param {History<unknown>} history
 * @param {number} step
 */
function changesUpTo(history, step) {
  let [low, high] = [0, history.length / 2];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (/** @type {number} */ (history[2 * middle]) <= step) low = middle + 1;
    else high = middle;
  }
  return low;
}
