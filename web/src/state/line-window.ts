// The lines of a result that are on screen. The old ones stay until the new ones have arrived, and
// only one request is under way at a time, so fast scrolling cannot queue up work.

import type { Page, ViewResult } from '../protocol/results.js';
import type { Analysis } from './analysis.js';

/** Lines fetched beyond each end, so that ordinary scrolling never waits. */
const MARGIN = 80;
/** A wide table gets a smaller margin, so that a page stays quick to make and to receive. */
const MARGIN_CELLS = 8000;

/** Some lines, with the result that they are of. The analysis may have a newer one by now. */
export interface ShownLines {
  analysis: Analysis;
  result: ViewResult;
  total: Page;
  page: Page;
}

export class LineWindow {
  lines: ShownLines | null = null;
  /** Resolves when nothing is being fetched. */
  idle = Promise.resolve();

  readonly #onLines: (lines: ShownLines, previous: ShownLines | null) => void;
  #wanted: { analysis: Analysis; first: number; count: number } | null = null;
  #fetching: { result: ViewResult; controller: AbortController } | null = null;
  #failedResult: ViewResult | null = null;

  constructor(onLines: (lines: ShownLines, previous: ShownLines | null) => void) {
    this.#onLines = onLines;
  }

  want(analysis: Analysis, first: number, count: number): void {
    this.#wanted = { analysis, first, count };
    // A page far down a sorted list, or of large percentiles, would hold up the newer view's.
    if (this.#fetching?.result !== analysis.result) this.#fetching?.controller.abort();
    if (!this.#fetching && this.#missing()) this.idle = this.#fetch();
  }

  /** What to fetch next, or null if the lines at hand will do. */
  #missing(): { analysis: Analysis; first: number; end: number } | null {
    if (!this.#wanted) return null;
    const { analysis, count } = this.#wanted;
    const { result } = analysis;
    if (result === this.#failedResult) return null;
    const top = Math.min(this.#wanted.first, result.lineCount - count);
    const around = (extra: number) => ({
      analysis,
      first: Math.max(top - extra, 0),
      end: Math.min(Math.max(top, 0) + count + extra, result.lineCount),
    });
    const margin = Math.min(Math.ceil(MARGIN_CELLS / result.columns.length), MARGIN);
    const { first, end } = around(Math.floor(margin / 2));
    const page = this.lines?.result === result ? this.lines.page : null;
    return page && page.first <= first && end <= page.first + page.count ? null : around(margin);
  }

  async #fetch(): Promise<void> {
    for (let next = this.#missing(); next; next = this.#missing()) {
      const { analysis, first, end } = next;
      const { handle, result } = analysis;
      const previous = this.lines;
      const controller = new AbortController();
      this.#fetching = { result, controller };
      try {
        const [page, total] = await Promise.all([
          handle.page(first, end - first, controller.signal),
          previous?.result === result ? previous.total : handle.page(0, 1),
        ]);
        if (analysis.result !== result) continue;
        this.lines = { analysis, result, total, page };
        this.#onLines(this.lines, previous);
        if (page.count < end - first) break;
      } catch (thrown) {
        if (controller.signal.aborted) continue;
        this.#failedResult = result;
        if (analysis.result === result) analysis.failed.emit(thrown);
      }
    }
    this.#fetching = null;
  }
}
