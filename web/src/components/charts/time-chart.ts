// The base of the charts that run along time: their axis, their brush, and the gestures and keys
// that brush, zoom and pan.

import { html, nothing, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import { AXIS_HEIGHT, AXIS_WIDTH, drawTick } from './axes.js';
import { axisTicks } from './axis-times.js';
import { Chart, type ChartSelection, DRAG_THRESHOLD, type Point } from './chart.js';
import {
  brushed,
  brushTime,
  cleared,
  type Framing,
  isBrushed,
  panned,
  shareAt,
  showsWholeBrush,
  spanOf,
  zoomed,
  zoomedIn,
} from './framing.js';
import type { Box, Painter } from './painter.js';
import { type Pinch, watchPinches } from './pinch.js';
import type { TimeNavigator } from './time-navigator.js';
import { type SharedTime, TimeOverlays } from './time-overlays.js';

const RIGHT_MARGIN = 12;
const EDGE_REACH = 5;
/** How many pixels of wheel travel double or halve the window. */
const WHEEL_DOUBLING = 300;
const WHEEL_LINE = 33;
const PAN_STEP = 0.1;

const KEYS: Partial<Record<string, (framing: Framing) => Framing>> = {
  '+': zoomedIn,
  '=': zoomedIn,
  w: zoomedIn,
  '-': (framing) => zoomed(framing, 2),
  s: (framing) => zoomed(framing, 2),
  a: (framing) => panned(framing, -PAN_STEP),
  d: (framing) => panned(framing, PAN_STEP),
  '0': cleared,
};

interface Drag {
  from: Point;
  before: Framing;
  /** The end of the range that stays, or null to pan. */
  anchor: bigint | null;
  hasMoved: boolean;
}

export abstract class TimeChart<Data, Item> extends Chart<Data, Item> {
  @property({ attribute: false }) navigator!: TimeNavigator;
  @property({ attribute: false }) framing!: Framing;
  @property({ attribute: false }) time!: SharedTime;

  readonly #overlays = new TimeOverlays(this, {
    plot: () => this.plot,
    xOf: (time) => this.xOf(time),
    shared: () => this.time,
  });
  #drag: Drag | null = null;

  /** Whether it needs room for the names of lanes. */
  protected readonly namesLanes: boolean = false;

  /** The group or row that is drawn at a point. An empty path stands for the background. */
  protected abstract targetAt(point: Point, data: Data): ChartSelection | null;

  /** The room left of the plot. On a board every chart has that of lanes, so that their axes agree. */
  protected get gutter(): number {
    const isWide = this.namesLanes || this.time.navigator;
    return isWide ? Math.round(Math.min(this.size.width * 0.22, 200)) : AXIS_WIDTH;
  }

  protected get plot(): Box {
    const { width, height } = this.size;
    const right = Math.max(width - RIGHT_MARGIN, this.gutter + 1);
    return { left: this.gutter, top: 0, right, bottom: height - AXIS_HEIGHT };
  }

  protected get plotWidth(): number {
    return this.plot.right - this.plot.left;
  }

  protected override get pointedItem(): Item | null {
    return this.#drag?.hasMoved ? null : super.pointedItem;
  }

  protected xOf(time: bigint): number {
    return this.gutter + shareAt(this.framing.window, time) * this.plotWidth;
  }

  protected shareOf({ x }: Point): number {
    return (x - this.gutter) / this.plotWidth;
  }

  protected isInPlot({ x, y }: Point): boolean {
    const { left, right, bottom } = this.plot;
    return x >= left && x < right && y < bottom;
  }

  protected override willUpdate(): void {
    super.willUpdate();
    if (this.size.width === 0 || !this.isConnected) return;
    this.#overlays.request(this.subject, this.framing.window, this.plotWidth);
  }

  protected override firstUpdated(): void {
    const { viewport } = this;
    viewport.addEventListener('pointerdown', (event) => this.#onPress(event));
    viewport.addEventListener('pointermove', (event) => this.#onMove(event));
    viewport.addEventListener('pointerup', (event) => this.#onRelease(event));
    viewport.addEventListener('pointercancel', () => this.#cancelDrag());
    watchPinches(viewport, () => this.#beginPinch());
    viewport.addEventListener('wheel', (event) => this.#onWheel(event), { passive: false });
    viewport.addEventListener('pointerleave', () => this.time.cursor.emit(null));
    viewport.addEventListener('contextmenu', (event) => {
      event.preventDefault();
      this.#openMenu(this.pointOf(event));
    });
    viewport.addEventListener('dblclick', (event) => {
      const point = this.pointOf(event);
      if (this.isInPlot(point)) this.navigator.commit(zoomedIn(this.framing, this.shareOf(point)));
    });
  }

  protected override omission(_data: Data): string | null {
    return this.subject.hasOtherFiles ? 'The baseline is not drawn' : null;
  }

  protected override renderAbove(): TemplateResult | typeof nothing {
    const omission = this.data.answer && this.omission(this.data.answer);
    return omission ? html`<p class="caption muted clipped">${omission}</p>` : nothing;
  }

  /** A click on the background ends the selection. */
  protected onClick(point: Point, data: Data): void {
    const target = this.targetAt(point, data);
    if (!target) return;
    if ('row' in target || target.path.length > 0 || this.selection) this.owner.select(target);
  }

  /** Whether the chart has a brush of its own, which this press begins. */
  protected takesPress(_press: PointerEvent): boolean {
    return false;
  }

  /** The keys that all time charts have. */
  protected onTimeKey({ key }: KeyboardEvent): boolean {
    if (key === 'Escape') return this.#cancelDrag();
    if (key === 'm' || key === 'ContextMenu') return this.#openMenu(this.#cursorCenter());
    const change = KEYS[key.toLowerCase()];
    if (change) this.navigator.nudge(change(this.navigator.framing));
    return change !== undefined;
  }

  /** Goes over whatever else is drawn. */
  protected drawTime(painter: Painter): void {
    this.#overlays.draw(painter);
    this.#drawAxis(painter);
    const { left, right, bottom } = this.plot;
    const withGrips = { left: left - 1, top: 0, right: right + 1, bottom: bottom + 1 };
    painter.clipped(withGrips, () => this.#drawBrush(painter));
    this.#drawBaselineRange(painter);
  }

  #cursorCenter(): Point {
    const { answer } = this.data;
    const box = (answer && this.cursor !== null && this.boxOf(this.cursor, answer)) || this.plot;
    const [left, right] = [
      Math.max(box.left, this.plot.left),
      Math.min(box.right, this.plot.right),
    ];
    return { x: (left + right) / 2, y: (box.top + box.bottom) / 2 };
  }

  #openMenu(at: Point): true {
    const { answer } = this.data;
    this.owner.openMenu({
      point: this.inWindow(at),
      time: brushTime(this.framing, this.shareOf(at)),
      target: answer && this.targetAt(at, answer),
    });
    return true;
  }

  #drawBaselineRange(painter: Painter): void {
    const range = spanOf(this.subject.view.baselineRange);
    if (!range) return;
    const box = { ...this.plot, left: this.xOf(range.start), right: this.xOf(range.end) };
    painter.clipped(this.plot, () => {
      painter.outline({ ...box, bottom: box.bottom + 1 }, painter.color('muted'));
      painter.label('Baseline', { ...box, bottom: 18 }, painter.color('muted'));
    });
  }

  #drawBrush(painter: Painter): void {
    const { range } = this.framing;
    if (!range || !isBrushed(this.framing)) return;
    const { plot } = this;
    // An edge that a zoom has left behind is drawn just outside the plot, where it is clipped.
    const near = (x: number) =>
      Math.min(Math.max(x, plot.left - EDGE_REACH), plot.right + EDGE_REACH);
    const left = near(this.xOf(range.start));
    const right = Math.max(near(this.xOf(range.end)), left + 2);
    painter.fill({ ...plot, right: left }, painter.color('background'), 0.66);
    painter.fill({ ...plot, left: right }, painter.color('background'), 0.66);
    painter.outline({ ...plot, left, right, bottom: plot.bottom + 1 }, painter.color('accent'));
    const middle = (plot.top + plot.bottom) / 2;
    for (const x of [left + 0.5, right - 0.5]) {
      const grip = { left: x - 1.5, right: x + 1.5, top: middle - 9, bottom: middle + 9 };
      painter.fill(grip, painter.color('accent'));
    }
  }

  #drawAxis(painter: Painter): void {
    const { left, right, bottom } = this.plot;
    const { window } = this.framing;
    painter.fill({ left, right, top: bottom, bottom: bottom + 1 }, painter.color('border'));
    const ticks = (count: number) => axisTicks(window, count, this.subject.timeAxis);
    const widest = Math.max(...ticks(10).map(({ text }) => painter.widthOf(text)), 0);
    for (const { time, text } of ticks(this.plotWidth / (widest + 44))) {
      drawTick(painter, this.plot, this.xOf(time), text);
    }
  }

  /** If a point is on one end of the brush, the other end. */
  #farEdge({ x }: Point): bigint | null {
    const { range } = this.framing;
    if (!range || !isBrushed(this.framing)) return null;
    if (Math.abs(x - this.xOf(range.end)) <= EDGE_REACH) return range.start;
    return Math.abs(x - this.xOf(range.start)) <= EDGE_REACH ? range.end : null;
  }

  #pansAt(event: PointerEvent): boolean {
    const isOnAxis = this.pointOf(event).y >= this.plot.bottom;
    return this.framing.range !== null && (event.shiftKey || isOnAxis);
  }

  #onPress(event: PointerEvent): void {
    const from = this.pointOf(event);
    // Past the width lies the scroll bar.
    if (event.button !== 0 || !event.isPrimary || from.x >= this.size.width) return;
    if (!this.#pansAt(event) && this.#farEdge(from) === null && this.takesPress(event)) return;
    const before = this.framing;
    const anchor = this.#pansAt(event)
      ? null
      : (this.#farEdge(from) ?? brushTime(before, this.shareOf(from)));
    this.#drag = { from, before, anchor, hasMoved: false };
    this.viewport.setPointerCapture(event.pointerId);
  }

  #onMove(event: PointerEvent): void {
    const point = this.pointOf(event);
    const drag = this.#drag;
    const isShared = this.time.navigator !== null && this.isInPlot(point);
    this.time.cursor.emit(isShared ? brushTime(this.framing, this.shareOf(point)) : null);
    if (!drag) {
      const overPlot = this.#farEdge(point) === null ? 'crosshair' : 'ew-resize';
      const elsewhere = this.#pansAt(event) ? 'grab' : point.x < this.gutter ? '' : overPlot;
      this.viewport.style.cursor = elsewhere;
      return;
    }
    drag.hasMoved ||= Math.abs(point.x - drag.from.x) >= DRAG_THRESHOLD;
    if (drag.hasMoved) this.navigator.preview(this.#dragged(drag, point));
  }

  #dragged({ from, before, anchor }: Drag, to: Point): Framing {
    if (anchor !== null) return brushed(before, anchor, brushTime(before, this.shareOf(to)));
    const share = (to.x - from.x) / this.plotWidth;
    // A drag to the right moves a brush later, but pulls earlier times into a zoomed window.
    return panned(before, showsWholeBrush(before) ? share : -share);
  }

  #onRelease(event: PointerEvent): void {
    const drag = this.#drag;
    this.#drag = null;
    if (drag?.hasMoved) {
      // No tooltip until the pointer moves on. Placing one would lay the whole page out here.
      this.pointer = null;
      this.navigator.commit(this.#dragged(drag, this.pointOf(event)));
    } else if (drag && this.data.answer) {
      this.onClick(drag.from, this.data.answer);
    }
  }

  #cancelDrag(): boolean {
    const drag = this.#drag;
    this.#drag = null;
    if (drag?.hasMoved) this.navigator.commit(drag.before);
    return drag !== null;
  }

  #beginPinch(): (pinch: Pinch) => void {
    const before = this.#drag?.before ?? this.navigator.framing;
    this.#cancelDrag();
    return ({ from, to, spread, isOver }) => {
      const scaled = zoomed(before, 1 / spread, this.shareOf({ x: from, y: 0 }));
      // What lies between the fingers follows them, but a brush stays where it is.
      const framing = isBrushed(scaled) ? scaled : panned(scaled, (from - to) / this.plotWidth);
      if (isOver) this.navigator.commit(framing);
      else this.navigator.preview(framing);
    };
  }

  #onWheel(event: WheelEvent): void {
    const { framing } = this.navigator;
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE;
    const across = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
    if (this.#drag || !(across ? framing.range : this.#zoomsBy(event))) return;
    event.preventDefault();
    const travel = unit * (across ? event.deltaX || event.deltaY : event.deltaY);
    const share = Math.min(Math.max(this.shareOf(this.pointOf(event)), 0), 1);
    const doublings = Math.min(Math.max(travel / WHEEL_DOUBLING, -2), 2);
    this.navigator.nudge(
      across ? panned(framing, travel / this.plotWidth) : zoomed(framing, 2 ** doublings, share),
    );
  }

  /** A plain wheel is left to a chart that scrolls, and to a host page unless the chart has the focus. */
  #zoomsBy({ ctrlKey, metaKey }: WheelEvent): boolean {
    if (ctrlKey || metaKey) return true;
    const { left, top, bottom } = (this.getRootNode() as ShadowRoot).host.getBoundingClientRect();
    const fillsPage = window.parent === window && !left && !top && bottom >= innerHeight - 1;
    return !this.contentHeight && (fillsPage || this.viewport.matches(':focus'));
  }
}
