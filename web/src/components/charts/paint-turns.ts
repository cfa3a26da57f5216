// Gives the charts turns to paint, so that a board of many never holds up the page. Those in sight
// paint in the next frames. The others wait for a lull, and still catch up, as a printed page has them.

import type { ReactiveController, ReactiveElement } from 'lit';

/** No further chart begins to paint in a frame that has spent this long on others. */
const FRAME_BUDGET_MS = 4;
const LULL_MS = 200;

/** Those that have waited longest come first. */
const waiting = new Set<PaintTurns>();
let frame = 0;
let timer: ReturnType<typeof setTimeout> | undefined;

function paintInSight(): void {
  frame = 0;
  const deadline = performance.now() + FRAME_BUDGET_MS;
  for (const chart of waiting) {
    if (!chart.isInSight) continue;
    if (performance.now() > deadline) return schedule();
    chart.paintNow();
  }
}

function paintOneOther(): void {
  const [chart] = waiting;
  if (waiting.size > 1) timer = setTimeout(paintOneOther);
  chart?.paintNow();
}

function schedule(): void {
  frame ||= requestAnimationFrame(paintInSight);
  clearTimeout(timer);
  timer = setTimeout(paintOneOther, LULL_MS);
}

/** Paints its host after each update. */
export class PaintTurns implements ReactiveController {
  isInSight = true;

  readonly #host: ReactiveElement;
  readonly #paint: () => void;
  readonly #sight = new IntersectionObserver((entries) => {
    this.isInSight = entries.some(({ isIntersecting }) => isIntersecting);
    if (waiting.has(this)) schedule();
  });

  constructor(host: ReactiveElement, paint: () => void) {
    this.#host = host;
    this.#paint = paint;
    host.addController(this);
  }

  hostConnected(): void {
    this.#sight.observe(this.#host);
  }

  hostUpdated(): void {
    if (!this.#host.isConnected) return;
    waiting.add(this);
    schedule();
  }

  hostDisconnected(): void {
    this.#sight.disconnect();
    waiting.delete(this);
  }

  /** Does nothing if the canvas is up to date. */
  paintNow(): void {
    if (waiting.delete(this)) this.#paint();
  }
}
