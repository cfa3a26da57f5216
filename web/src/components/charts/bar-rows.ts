// Finds bars that lie in rows, as those of lanes and of flame graphs do. Bars are indexes.

export class BarRows {
  readonly #rows: number[][] = [];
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
    for (let bar = 0; bar < count; bar++) (this.#rows[rowOf(bar)] ??= []).push(bar);
    this.#rows.forEach((bars) => bars.sort((a, b) => leftOf(a) - leftOf(b)));
  }

  get rowCount(): number {
    return this.#rows.length;
  }

  /** From left to right. */
  in(row: number): readonly number[] {
    return this.#rows[row] ?? [];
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
