// Binary search, which keeps every look-up quick however long the recording is.

/**
 * The position of the last item whose key is at most `limit`, or -1. Keys must ascend.
 * @template T
 * @param {T[]} items
 * @param {number} limit
 * @param {(item: T) => number} key
 */
export function lastUpTo(items, limit, key = Number) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (key(items[middle]) <= limit) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/**
 * The greatest of some ascending numbers that is at most `limit`, or -1.
 * @param {number[]} numbers
 * @param {number} limit
 */
export function latest(numbers, limit) {
  return numbers[lastUpTo(numbers, limit)] ?? -1;
}
