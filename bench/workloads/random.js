import { cycle } from './workload.js';

/** A seeded source of numbers: a counter run through a 32-bit mixer. */
export class Random {
  #state;

  /** @param {number} seed */
  constructor(seed) {
    this.#state = seed;
  }

  /** Uniform in [0, 1). */
  next() {
    let x = (this.#state = (this.#state + 0x9e3779b9) | 0);
    x = Math.imul(x ^ (x >>> 16), 0x85ebca6b);
    x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
    return ((x ^ (x >>> 16)) >>> 0) / 2 ** 32;
  }

  /** @param {number} limit */
  below(limit) {
    return Math.floor(this.next() * limit);
  }

  /** @param {number} probability */
  chance(probability) {
    return this.next() < probability;
  }

  /**
   * @template T
   * @param {readonly T[]} items
   */
  pick(items) {
    return cycle(items, this.below(items.length));
  }

  /**
   * A picker for which the item of rank r has weight 1 / (r + 1), as names in real traces do.
   * @template T
   * @param {readonly T[]} items
   */
  zipf(items) {
    let sum = 0;
    const cumulative = items.map((_, rank) => (sum += 1 / (rank + 1)));
    return () => {
      const target = this.next() * sum;
      let low = 0;
      let high = items.length - 1;
      while (low < high) {
        const middle = (low + high) >> 1;
        if ((cumulative[middle] ?? sum) < target) low = middle + 1;
        else high = middle;
      }
      return cycle(items, low);
    };
  }
}
