// Selects a block of a distribution's cells, with the pointer or the keyboard.

import type { ReactiveControllerHost } from 'lit';
import { DRAG_THRESHOLD } from './chart.js';

/** A histogram has one column. */
export interface Cell {
  column: number;
  bucket: number;
}

/** Both corners are inside. */
export interface Block {
  first: Cell;
  last: Cell;
}

export function blockBetween(a: Cell, b: Cell): Block {
  return {
    first: { column: Math.min(a.column, b.column), bucket: Math.min(a.bucket, b.bucket) },
    last: { column: Math.max(a.column, b.column), bucket: Math.max(a.bucket, b.bucket) },
  };
}

export interface Brushable {
  /** Outside the plot, the cell at its edge. Null if there are no cells. */
  nearestCell(event: MouseEvent): Cell | null;
  click(event: MouseEvent): void;
  commit(block: Block): void;
}

export class CellBrush {
  /** What is selected, until it is committed. */
  block: Block | null = null;

  readonly #host: ReactiveControllerHost;
  readonly #chart: Brushable;
  #anchor: Cell | null = null;
  #drag: AbortController | null = null;

  constructor(host: ReactiveControllerHost, chart: Brushable) {
    this.#host = host;
    this.#chart = chart;
  }

  begin(press: PointerEvent): void {
    const anchor = this.#chart.nearestCell(press);
    if (!anchor || press.button !== 0 || !press.isPrimary) return;
    this.cancel();
    const target = press.currentTarget as HTMLElement;
    const { signal } = (this.#drag = new AbortController());
    const onMove = (move: PointerEvent) => {
      const distance = Math.hypot(move.clientX - press.clientX, move.clientY - press.clientY);
      if (!this.block && distance < DRAG_THRESHOLD) return;
      this.block = blockBetween(anchor, this.#chart.nearestCell(move) ?? anchor);
      this.#host.requestUpdate();
    };
    const onRelease = () => {
      if (!this.block) this.#chart.click(press);
      this.commit(null);
    };
    target.setPointerCapture(press.pointerId);
    target.addEventListener('pointermove', onMove, { signal });
    target.addEventListener('pointerup', onRelease, { signal });
    // A second finger makes a pinch of it.
    for (const type of ['pointercancel', 'pointerdown']) {
      target.addEventListener(type, () => this.cancel(), { signal });
    }
  }

  /** Follows the keyboard's cursor. */
  follow(from: Cell, to: Cell, isExtending: boolean): void {
    this.#anchor = isExtending ? (this.#anchor ?? from) : null;
    this.block = this.#anchor && blockBetween(this.#anchor, to);
  }

  /** Commits the block, or else the cell at the cursor. False if there is neither. */
  commit(cursor: Cell | null): boolean {
    const block = this.block ?? (cursor && blockBetween(cursor, cursor));
    this.cancel();
    if (block) this.#chart.commit(block);
    return block !== null;
  }

  /** False if nothing was selected. */
  cancel(): boolean {
    const wasActive = this.block !== null;
    this.#drag?.abort();
    this.block = this.#anchor = this.#drag = null;
    this.#host.requestUpdate();
    return wasActive;
  }
}
