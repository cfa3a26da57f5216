// The base of the charts: a canvas the size of the viewport, over content that may scroll, with a
// tooltip for the pointer or the keyboard's cursor, and the engine's failures shown in place.

import { css, type CSSResultGroup, html, nothing, type TemplateResult, unsafeCSS } from 'lit';
import { property, state } from 'lit/decorators.js';
import type { TimeAxis } from '../../protocol/results.js';
import type { DataSession } from '../../protocol/session.js';
import type { ViewHandle } from '../../protocol/view-handle.js';
import type { FullView, KeyPath } from '../../protocol/view.js';
import { Component } from '../component.js';
import { placePopover } from '../placement.js';
import { SizeObserver } from '../size-observer.js';
import { styled } from '../styled.js';
import { COLOR_VARIABLES } from '../theme.js';
import type { LegendEntry, Picture } from './chart-image.js';
import { renderTip, spokenTip, type Tip, tipStyles } from './chart-tip.js';
import { Latest } from './latest.js';
import { PaintTurns } from './paint-turns.js';
import { type Box, Painter } from './painter.js';
import type { ChartSpot } from './time-overlays.js';

/** From the top left of the canvas. */
export interface Point {
  x: number;
  y: number;
}

export type ChartSelection = { path: KeyPath } | { row: number };

/** What the panel around a chart does for it. */
export interface ChartOwner {
  change(changes: Partial<FullView>): void;
  select(selection: ChartSelection): void;
  openMenu(spot: ChartSpot): void;
  /** Names the value that the engine has charted. `per` is a bucket's length in ns, if it matters. */
  name(value: string, per: bigint | null): void;
}

/** What a chart is of. It is a new object whenever the chart must ask the engine again. */
export interface Subject {
  session: DataSession;
  handle: ViewHandle;
  view: FullView;
  timeAxis: TimeAxis | null;
  /** What a flame graph draws in place of a profile's flat list of functions. */
  callTree: FullView | null;
  /** Whether it is compared with other files. A baseline that is only a range lies in this trace. */
  hasOtherFiles: boolean;
}

/** A press that moves fewer pixels is a click. */
export const DRAG_THRESHOLD = 4;
const SHORTEST = 72;
const TIP_GAP = 14;

/** `Data` is the engine's answer, and `Item` names a thing in it that can be pointed at. */
export abstract class Chart<Data, Item> extends Component {
  static override styles: CSSResultGroup = [
    tipStyles,
    css`
      .chart {
        position: relative;
        display: flex;
        flex-direction: column;
        min-height: 0;
        > .viewport {
          flex: 0 1 auto;
          min-height: ${SHORTEST}px;
          overflow: hidden auto;
          scrollbar-width: thin;
          touch-action: pan-y;
          user-select: none;
          &:focus-visible {
            outline-offset: -2px;
          }
          > div {
            min-height: 100%;
            overflow: clip;
          }
          canvas {
            position: sticky;
            top: 0;
            z-index: -1;
            display: block;
            /* An invisible shadow. Its transition tells the chart that a colour has changed. */
            box-shadow: ${unsafeCSS(COLOR_VARIABLES.map((name) => `0 0 var(${name})`).join())};
            transition: box-shadow 1ms;
          }
          isolation: isolate;
        }
        > .caption {
          flex: none;
          height: 18px;
          margin: 0 12px 0 64px;
          font-size: 12px;
        }
        > .time-cursor {
          position: absolute;
          top: 0;
          border-left: 1px dashed var(--tracepivot-muted);
          pointer-events: none;
        }
        > .notice {
          position: absolute;
          inset: auto 24px 45%;
          margin: 0;
          text-align: center;
          overflow-wrap: anywhere;
          pointer-events: none;
        }
      }
    `,
  ];

  @property({ attribute: false }) owner!: ChartOwner;
  @property({ attribute: false }) subject!: Subject;
  @property({ attribute: false }) selection: KeyPath | null = null;
  @property() theme = 'light';
  /** The height that the user has chosen, if any. */
  @property({ attribute: false }) height: number | null = null;

  @state() protected size = { width: 0, height: 0 };
  @state() protected scrolled = 0;
  @state() protected pointer: Point | null = null;
  /** Where the keyboard is. */
  @state() protected cursor: Item | null = null;
  @state() private followsCursor = false;

  protected readonly data = new Latest<Data>(this);
  readonly #resizes = new SizeObserver(() => this.#measure());
  readonly #turns = new PaintTurns(this, () => this.#paint());
  #connection = new AbortController();
  #isTapped = false;
  /** It never shrinks, so that the table below does not jump at each zoom. */
  #fittedHeight = SHORTEST;

  protected abstract readonly label: string;
  /** How tall it gets unless the user says otherwise. */
  protected abstract readonly tallest: number;
  /** The height of all that there is to draw. A chart without it fills its height, and never scrolls. */
  protected contentHeight?(data: Data): number;
  /** Puts the current question to `data`. */
  protected abstract request(): void;
  /** Why there is nothing to see, if so. */
  protected abstract emptyText(data: Data): string | null;
  protected abstract draw(painter: Painter, data: Data): void;
  protected abstract itemAt(point: Point, data: Data): Item | null;
  protected abstract boxOf(item: Item, data: Data): Box | null;
  protected abstract tipOf(item: Item, data: Data): Tip | null;
  /** True if the key meant something. */
  protected abstract onKey(event: KeyboardEvent, data: Data): boolean;

  protected get viewport(): HTMLElement {
    return this.querySelector('.viewport') as HTMLElement;
  }

  /** What the tooltip is about. */
  protected get pointedItem(): Item | null {
    const { answer } = this.data;
    if (this.followsCursor) return this.cursor;
    return this.pointer && answer ? this.itemAt(this.pointer, answer) : null;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.classList.add('chart');
    this.#connection = new AbortController();
    this.#watchPixelRatio();
    // An element that is moved loses its scroll position, and gets no event for that.
    if (this.hasUpdated) this.viewport.scrollTop = this.scrolled;
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#connection.abort();
    this.#resizes.disconnect();
  }

  override focus(): void {
    this.viewport.focus();
  }

  /** Null until there is something to see. */
  picture(): Picture | null {
    const { answer } = this.data;
    if (!answer) return null;
    this.#turns.paintNow();
    const canvas = this.querySelector('canvas') as HTMLCanvasElement;
    const legendOf = (painter: Painter) => this.legend(painter, answer);
    return { canvas, title: this.label, omission: this.omission(answer), legendOf };
  }

  /** What the canvas leaves out, if a reader would take it to be there. */
  protected omission(_data: Data): string | null {
    return null;
  }

  /** What the colours mean. An image has no table beneath it to say so. */
  protected legend(_painter: Painter, _data: Data): LegendEntry[] {
    return [];
  }

  protected pointOf({ clientX, clientY }: MouseEvent): Point {
    const { left, top } = this.viewport.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  /** The reverse of `pointOf`, for a menu. */
  protected inWindow({ x, y }: Point): DOMRect {
    const { left, top } = this.viewport.getBoundingClientRect();
    return new DOMRect(left + x, top + y);
  }

  /** Scrolls as little as it takes to show a box of the canvas above `limit`. */
  protected scrollToBox({ top, bottom }: Box, limit = this.size.height): void {
    this.viewport.scrollTop = this.scrolled + Math.min(top, Math.max(bottom - limit, 0));
  }

  protected renderAbove(): TemplateResult | typeof nothing {
    return nothing;
  }

  protected override willUpdate(): void {
    if (this.size.width > 0 && this.isConnected) this.request();
  }

  protected override render() {
    const { answer, isWaiting } = this.data;
    const item = this.pointedItem;
    const tip = answer && item !== null ? this.tipOf(item, answer) : null;
    const content = (answer && this.contentHeight?.(answer)) ?? 0;
    const wanted = this.contentHeight ? Math.max(this.#fittedHeight, content) : Infinity;
    this.#fittedHeight = Math.min(wanted, this.tallest);
    return html`${this.renderAbove()}
      <div
        class="viewport"
        role="application"
        aria-roledescription="chart"
        aria-label=${this.label}
        aria-busy=${isWaiting || this.size.width === 0}
        tabindex="0"
        ${styled({ height: `${String(this.height ?? this.#fittedHeight)}px` })}
        @scroll=${() => (this.scrolled = this.viewport.scrollTop)}
        @pointermove=${this.#onPointerMove}
        @pointerleave=${() => (this.pointer = null)}
        @click=${this.#onTap}
        @blur=${this.#onBlur}
        @keydown=${this.#onKeyDown}
        @transitionend=${() => this.requestUpdate()}
      >
        <div ${styled({ height: `${String(content)}px` })}><canvas></canvas></div>
      </div>
      ${this.#renderNotice()} ${tip ? renderTip(tip) : nothing}
      <div class="unseen" aria-live="polite">
        ${tip && this.followsCursor ? spokenTip(tip) : ''}
      </div>`;
  }

  protected override updated(): void {
    if (!this.isConnected) return;
    this.#resizes.observe(this.viewport);
    this.#placeTip();
  }

  #renderNotice() {
    const { answer, failure } = this.data;
    if (failure) return html`<p class="notice error" role="alert">${failure}</p>`;
    const text = answer ? this.emptyText(answer) : 'Drawing…';
    return text ? html`<p class="notice muted">${text}</p>` : nothing;
  }

  #paint(): void {
    const canvas = this.querySelector('canvas') as HTMLCanvasElement;
    const painter = new Painter(canvas, this.size.width, this.size.height);
    if (this.data.answer) this.draw(painter, this.data.answer);
  }

  #measure(): void {
    const { clientWidth: width, clientHeight: height } = this.viewport;
    if (width !== this.size.width || height !== this.size.height) this.size = { width, height };
  }

  /** The ratio changes when the window moves to another screen. */
  #watchPixelRatio(): void {
    const onChange = () => {
      this.#watchPixelRatio();
      this.requestUpdate();
    };
    const query = matchMedia(`(resolution: ${String(devicePixelRatio)}dppx)`);
    query.addEventListener('change', onChange, { once: true, signal: this.#connection.signal });
  }

  #placeTip(): void {
    const tip = this.querySelector<HTMLElement>('.chart-tip');
    const point = this.followsCursor ? this.#cursorPoint() : this.pointer;
    if (!tip || !point) return;
    const { left, top } = this.viewport.getBoundingClientRect();
    const around = new DOMRect(left + point.x - TIP_GAP, top + point.y + TIP_GAP, 2 * TIP_GAP, 0);
    placePopover(tip, around, 'beside');
  }

  #cursorPoint(): Point | null {
    const { answer } = this.data;
    const box = answer && this.cursor !== null ? this.boxOf(this.cursor, answer) : null;
    return box && { x: (box.left + box.right) / 2, y: box.bottom };
  }

  #onPointerMove(event: PointerEvent): void {
    this.pointer = this.pointOf(event);
    this.followsCursor = false;
  }

  /** A finger cannot hover, so a tap shows the tooltip, until the focus moves on. */
  #onTap(event: PointerEvent): void {
    this.#isTapped = event.pointerType === 'touch';
    if (this.#isTapped) this.#onPointerMove(event);
  }

  #onBlur(): void {
    this.followsCursor = false;
    if (this.#isTapped) this.pointer = null;
  }

  #onKeyDown(event: KeyboardEvent): void {
    const { answer } = this.data;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (!answer || !this.onKey(event, answer)) return;
    event.preventDefault();
    this.followsCursor = true;
  }
}
