// Holds the framing that the time charts share. A gesture shows at once, and reaches the view when
// it ends or pauses, so the engine is not asked for every pixel of a drag.

import type { ReactiveController, ReactiveControllerHost } from 'lit';
import type { DataSetInfo } from '../../protocol/data-set.js';
import { type Framing, framingOf, sameSpan, type Span } from './framing.js';

const PAUSE_MS = 120;

export class TimeNavigator implements ReactiveController {
  framing: Framing = framingOf({ duration: 0n, recording: null }, null);

  readonly #host: ReactiveControllerHost;
  readonly #setRange: (range: Span | null) => void;
  #info: DataSetInfo | null = null;
  #isAhead = false;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(host: ReactiveControllerHost, setRange: (range: Span | null) => void) {
    this.#host = host;
    this.#setRange = setRange;
    host.addController(this);
  }

  /** Takes on the view's range, unless a gesture is on its way to replace it. */
  follow(info: DataSetInfo, range: Span | null): void {
    if (info !== this.#info) {
      this.#endGesture();
      this.#info = info;
      this.framing = framingOf(info, range);
    } else if (!this.#isAhead && !sameSpan(range, this.framing.range)) {
      this.framing = framingOf(info, range, this.framing.window);
    }
  }

  /** Shows a framing that the user is still dragging. */
  preview(framing: Framing): void {
    clearTimeout(this.#timer);
    this.#isAhead = true;
    this.framing = framing;
    this.#host.requestUpdate();
  }

  /** For one of a burst of changes, such as the turns of a wheel. */
  nudge(framing: Framing): void {
    this.preview(framing);
    this.#timer = setTimeout(() => this.commit(this.framing), PAUSE_MS);
  }

  commit(framing: Framing): void {
    this.preview(framing);
    this.#endGesture();
    this.#setRange(framing.range);
  }

  hostDisconnected(): void {
    this.#endGesture();
  }

  #endGesture(): void {
    clearTimeout(this.#timer);
    this.#isAhead = false;
  }
}
