// What every generator has in common. A generator writes an input of a given size, always the same
// bytes, and adds up the exact answer as it goes.

import { closeSync, openSync, writeFileSync } from 'node:fs';

/**
 * A query, and its right answer.
 * @typedef {object} Expected
 * @property {string} table
 * @property {string} group
 * @property {string[]} columns
 * @property {Record<string, number[]>} totals The columns' values, by group.
 * @property {boolean} [partial] Whether the input has groups that `totals` leaves out.
 */

/**
 * @typedef {object} Workload
 * @property {string} fileName
 * @property {(output: Output, count: number) => Expected | Promise<Expected>} write
 */

/** A file that takes many small writes. */
export class Output {
  #file;
  #buffer = Buffer.alloc(1 << 20);
  #length = 0;

  /** @param {string} path */
  constructor(path) {
    this.#file = openSync(path, 'w');
  }

  /** @param {string | ArrayLike<number>} data */
  write(data) {
    const mostBytes = typeof data === 'string' ? 3 * data.length : data.length;
    if (this.#length + mostBytes > this.#buffer.length) this.#flush();
    if (mostBytes > this.#buffer.length) this.#buffer = Buffer.alloc(mostBytes);
    if (typeof data === 'string') {
      this.#length += this.#buffer.write(data, this.#length);
    } else {
      this.#buffer.set(data, this.#length);
      this.#length += data.length;
    }
  }

  close() {
    this.#flush();
    closeSync(this.#file);
  }

  #flush() {
    writeFileSync(this.#file, this.#buffer.subarray(0, this.#length));
    this.#length = 0;
  }
}

/** Sums by group. The values are integers well below 2^53, so the sums are exact. */
export class Totals {
  /** @type {Map<string, number[]>} */
  #sums = new Map();

  /**
   * @param {string} group
   * @param {number[]} values
   */
  add(group, ...values) {
    const sums = this.#sums.get(group);
    if (!sums) this.#sums.set(group, values);
    else for (const [index, value] of values.entries()) sums[index] = (sums[index] ?? 0) + value;
  }

  byGroup() {
    return Object.fromEntries(this.#sums);
  }
}

/**
 * Spells an integer with its last digits behind a decimal point: `fixed(1500, 3)` is `1.500`.
 * @param {number} value
 * @param {number} places
 */
export function fixed(value, places) {
  const scale = 10 ** places;
  return `${Math.floor(value / scale)}.${String(value % scale).padStart(places, '0')}`;
}

/**
 * The item at an index, wrapping around.
 * @template T
 * @param {readonly T[]} items
 * @param {number} index
 */
export function cycle(items, index) {
  return /** @type {T} */ (items[Math.floor(index) % items.length]);
}
