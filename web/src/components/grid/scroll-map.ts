// Browsers cap an element's height, Firefox at about 17 million pixels. Past a safe height the
// scroll bar therefore stands for the lines in proportion, not pixel for pixel.

export const ROW_HEIGHT = 26;

const MAX_SCROLL = 8_000_000;

export class ScrollMap {
  /** How far the lines can move, in pixels. */
  readonly maxOffset: number;
  /** How far the scroll bar can move. */
  readonly maxScroll: number;
  readonly #bodyHeight: number;

  constructor(lineCount: number, bodyHeight: number) {
    this.#bodyHeight = bodyHeight;
    this.maxOffset = Math.max(lineCount * ROW_HEIGHT - bodyHeight, 0);
    this.maxScroll = Math.min(this.maxOffset, MAX_SCROLL);
  }

  get isScaled(): boolean {
    return this.maxOffset > this.maxScroll;
  }

  clamp(offset: number): number {
    return Math.min(Math.max(offset, 0), this.maxOffset);
  }

  offsetAt(scrollTop: number): number {
    // A zoomed page stops a fraction of a pixel short of the end, which may be many lines.
    if (this.isScaled && scrollTop > this.maxScroll - 2) return this.maxOffset;
    return this.clamp(this.isScaled ? (scrollTop / this.maxScroll) * this.maxOffset : scrollTop);
  }

  scrollTopAt(offset: number): number {
    return this.isScaled ? (offset / this.maxOffset) * this.maxScroll : offset;
  }

  /** The offset nearest to `offset` at which a line, counted from 0, shows whole. */
  showing(index: number, offset: number): number {
    const top = index * ROW_HEIGHT;
    return this.clamp(Math.min(Math.max(offset, top + ROW_HEIGHT - this.#bodyHeight), top));
  }
}
