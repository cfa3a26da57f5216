// Finds bars that lie in rows, as those of lanes and of flame graphs do. Bars are indexes.

export class BarRows {
  /** Row after row, in typed arrays: 200,000 bars in plain ones keep the collector busy. */
  readonly #bars: Uint32Array;
  /** Where each row's bars start, and where the last row's end. */
  readonly #starts: Uint32Array;
  /** Most rows are never scrolled to, so each is sorted on first use. */
  readonly #sorted = new Set<number>();
  readonly #rowOf: (bar: number) => number;
  readonly #leftOf: (bar: number) => number;
  readonly #rightOf: (bar: number) => number;

  constructor(
    count: number,
    rowOf: (bar: number) => number,
    leftOf: (bar: number) => number,
    rightOf: (bar: number) => number,
  ) {
    this.#rowOf = rowOf;
    this.#leftOf = leftOf;
    this.#rightOf = rightOf;
    // A counting sort: the bars of rows 1 0 1 1 give the starts 0 1 4.
    const counts: number[] = [];
    for (let bar = 0; bar < count; bar++) {
      const row = rowOf(bar);
      while (counts.length <= row) counts.push(0);
      counts[row] = (counts[row] ?? 0) + 1;
    }
    let end = 0;
    this.#starts = Uint32Array.from([0, ...counts], (length) => (end += length));
    const next = this.#starts.slice();
    const bars = (this.#bars = new Uint32Array(count));
    for (let bar = 0; bar < count; bar++) {
      const row = rowOf(bar);
      const at = next[row] ?? 0;
      bars[at] = bar;
      next[row] = at + 1;
    }
  }

  get rowCount(): number {
    return this.#starts.length - 1;
  }

  /** From left to right. */
  in(row: number): Uint32Array {
    const bars = this.#bars.subarray(
      this.#starts[row] ?? 0,
      row < 0 ? 0 : (this.#starts[row + 1] ?? 0),
    );
    if (!this.#sorted.has(row)) bars.sort((a, b) => this.#leftOf(a) - this.#leftOf(b));
    this.#sorted.add(row);
    return bars;
  }

  /** The bar of a row that is closest to a place, if one is within reach of it. */
  nearest(row: number, x: number, reach = Infinity): number | null {
    let best: number | null = null;
    for (const bar of this.in(row)) {
      const distance = Math.max(this.#leftOf(bar) - x, x - this.#rightOf(bar), 0);
      if (distance <= reach) [best, reach] = [bar, distance];
    }
    return best;
  }

  /** The bar so many places along the same row, or the one at that end. */
  beside(bar: number, steps: number): number {
    const bars = this.in(this.#rowOf(bar));
    return bars[Math.min(Math.max(bars.indexOf(bar) + steps, 0), bars.length - 1)] ?? bar;
  }
}

/** How many places along a row each key moves. */
export const STEPS_ALONG: Partial<Record<string, number>> = {
  ArrowLeft: -1,
  ArrowRight: 1,
  PageUp: -10,
  PageDown: 10,
  Home: -Infinity,
  End: Infinity,
};
