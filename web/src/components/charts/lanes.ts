// The rows themselves, as bars on their lanes, nested by depth.

import type { PropertyValues } from 'lit';
import { property, state } from 'lit/decorators.js';
import type { RowDetail } from '../../protocol/results.js';
import { plural } from '../../state/amounts.js';
import { define } from '../define.js';
import { nextTask } from '../next-task.js';
import { SERIES_COUNT } from '../theme.js';
import { AXIS_HEIGHT } from './axes.js';
import { STEPS_ALONG } from './bar-rows.js';
import type { LegendEntry } from './chart-image.js';
import type { Tip } from './chart-tip.js';
import type { ChartSelection, Point } from './chart.js';
import { indexLanes, type IndexedLanes as Data } from './lane-index.js';
import { LANE_PADDING, ROW_HEIGHT, type Strip, stripsOf } from './lane-strips.js';
import { Latest } from './latest.js';
import { type Box, hashOf, KeptDrawing, type Painter } from './painter.js';
import { isColoredByState, stateRank } from './state-colors.js';
import { TimeChart } from './time-chart.js';

const HEADING_LEFT = 8;
const LABEL_LEFT = 20;
const POINTER_REACH = 3;
const MOST_TIP_LINES = 6;
/** A wide bar is paler, so that its label can be read. */
const TINTS = { narrow: 0.75, wide: 0.5, faded: 0.15 };

/** A bar, or the label of a lane. */
type Item = { bar: number } | { lane: number };

export class Lanes extends TimeChart<Data, Item> {
  protected readonly label = 'Lanes';
  protected readonly tallest = 300;
  protected override readonly namesLanes = true;

  /** The row of the table to outline. */
  @property({ attribute: false }) row: number | null = null;

  /** The labels of the lanes that show their first level only. */
  @state() private folded: ReadonlySet<string> = new Set();

  readonly #details = new Latest<{ row: number; details: RowDetail[] }>(this);
  readonly #bars = new KeptDrawing();
  #shown: Data | null = null;
  #mustShowSelection = false;
  /** How far a new answer has moved the lane under the pointer. The chart scrolls by as much. */
  #pushed = 0;

  protected override contentHeight(data: Data): number {
    const note = data.omittedLanes > 0 ? ROW_HEIGHT + 2 * LANE_PADDING : 0;
    return (this.#strips(data).at(-1)?.bottom ?? 0) + note + AXIS_HEIGHT;
  }

  protected override updated(changed?: PropertyValues<this>): void {
    super.updated();
    if (this.#pushed !== 0) this.viewport.scrollTop = this.scrolled + this.#pushed;
    this.#pushed = 0;
    this.#mustShowSelection ||= Boolean(changed?.has('selection') || changed?.has('row'));
    const data = this.data.answer;
    if (!this.#mustShowSelection || !data || this.data.isWaiting) return;
    this.#mustShowSelection = false;
    this.#showSelection(data);
  }

  protected request(): void {
    const { subject, selection, plotWidth: pixels } = this;
    const { window } = this.framing;
    const question = [subject, window.start, window.end, pixels, JSON.stringify(selection)];
    this.data.ask(question, async (signal) => {
      const request = { window, pixels, highlight: selection ?? undefined };
      const result = await subject.handle.lanes(request, signal);
      // Receiving 200,000 bars is enough for one task.
      await nextTask();
      return indexLanes(result, subject.view, request, this.#shown);
    });
    this.#carryOver();
    const item = this.pointedItem;
    const row = item && 'bar' in item ? this.data.answer?.rows[item.bar] : undefined;
    if (row === undefined) return;
    this.#details.ask([subject, row], async () => ({
      row,
      details: await subject.handle.rowDetails(row),
    }));
  }

  protected emptyText({ lefts }: Data): string | null {
    return lefts.length === 0 ? 'No rows in this stretch of time.' : null;
  }

  protected draw(painter: Painter, data: Data): void {
    const { plot, scrolled } = this;
    const strips = this.#strips(data);
    const visible = strips.filter(
      ({ top, bottom }) => bottom > scrolled && top - ROW_HEIGHT < scrolled + plot.bottom,
    );
    painter.clipped({ ...plot, left: 0 }, () => {
      for (const strip of visible) this.#drawHeader(painter, strip, data);
      if (data.omittedLanes === 0) return;
      const text = `${plural(data.omittedLanes, 'more lane')}. Filter the view to see them.`;
      const y = (strips.at(-1)?.bottom ?? 0) - scrolled + LANE_PADDING + ROW_HEIGHT / 2;
      painter.text(text, LABEL_LEFT + 4, y, painter.color('warning'));
    });
    painter.clipped(plot, () => {
      const { start, end } = this.framing.window;
      const inputs = [data, start, end, scrolled, this.folded, this.selection, this.row];
      const { view } = this.subject;
      const coloring = [isColoredByState(view), view.groups.length];
      painter.keep(this.#bars, [...inputs, ...coloring], (onKept) =>
        this.#drawBars(onKept, visible, data),
      );
      const item = this.pointedItem;
      const pointed = item && 'bar' in item ? this.boxOf(item, data) : null;
      if (pointed) painter.outline(pointed, painter.color('text'));
    });
    this.drawTime(painter);
  }

  protected override legend(painter: Painter, data: Data): LegendEntry[] {
    if (!isColoredByState(this.subject.view)) return [];
    const colorOf = painter.palette(TINTS.wide);
    return [...new Set(data.labels)].map((label) => ({ label, color: colorOf(stateRank(label)) }));
  }

  protected itemAt(point: Point, data: Data): Item | null {
    const y = point.y + this.scrolled;
    const strip = this.#strips(data).find(({ bottom }) => y < bottom);
    if (!strip || y < strip.top || point.y >= this.plot.bottom) return null;
    if (point.x < this.gutter) return { lane: strip.lane };
    const depth = Math.floor((y - strip.top - LANE_PADDING) / ROW_HEIGHT);
    if (depth < 0 || depth >= strip.rowCount) return null;
    const { offset, scale } = this.#placement(data);
    const row = (data.firstRows[strip.lane] ?? 0) + depth;
    const bar = data.bars.nearest(row, (point.x - offset) / scale, POINTER_REACH / scale);
    return bar === null ? null : { bar };
  }

  protected boxOf(item: Item, data: Data): Box | null {
    if (!('bar' in item)) return null;
    const strip = this.#strips(data)[data.laneIndexes[item.bar] ?? -1];
    return strip ? this.#barBoxes(strip, data)(item.bar) : null;
  }

  protected tipOf(item: Item, data: Data): Tip | null {
    if ('lane' in item) {
      const { label = '', depthCount = 0 } = data.lanes[item.lane] ?? {};
      const action = this.folded.has(label) ? 'unfold' : 'fold';
      return { title: label, lines: [], note: depthCount > 1 ? `Click to ${action}` : undefined };
    }
    const { bar } = item;
    const known = this.#details.answer;
    const details = known && known.row === data.rows[bar] ? known.details : [];
    const lane = data.lanes[data.laneIndexes[bar] ?? 0]?.label ?? '';
    const count = data.rowCounts[bar] ?? 1;
    return {
      title: data.labels[bar] || lane,
      lines: details.filter(({ isMain }) => isMain).slice(0, MOST_TIP_LINES),
      note: count > 1 ? `The longest of ${plural(count, 'row')} here, on ${lane}` : `On ${lane}`,
    };
  }

  protected targetAt(point: Point, data: Data): ChartSelection | null {
    const item = this.itemAt(point, data);
    const row = item && 'bar' in item ? data.rows[item.bar] : undefined;
    return row === undefined ? null : { row };
  }

  protected override onClick(point: Point, data: Data): void {
    const item = this.itemAt(point, data);
    if (!item) return;
    if ('lane' in item) return this.#toggleFold(item.lane, data);
    this.cursor = item;
    this.#choose(item.bar, data);
  }

  protected onKey(event: KeyboardEvent, data: Data): boolean {
    const { key } = event;
    const bar = this.cursor && 'bar' in this.cursor ? this.cursor.bar : null;
    const steps = STEPS_ALONG[key];
    if (steps !== undefined || key === 'ArrowUp' || key === 'ArrowDown') {
      if (bar === null) this.#moveTo(this.#barAcross(-1, 1, 0, data), data);
      else if (steps !== undefined) this.#moveTo(data.bars.beside(bar, steps), data);
      else this.#moveAcross(bar, key === 'ArrowUp' ? -1 : 1, data);
    } else if (key === 'Enter' && bar !== null) {
      this.#choose(bar, data);
    } else if (key === ' ' && bar !== null) {
      const lane = data.laneIndexes[bar] ?? 0;
      this.#toggleFold(lane, data);
      this.#moveTo(data.bars.nearest(data.firstRows[lane] ?? 0, data.lefts[bar] ?? 0), data);
    } else {
      return this.onTimeKey(event);
    }
    return true;
  }

  /** Each answer numbers its bars afresh, so the cursor moves to the bar that has the same row. */
  #carryOver(): void {
    const { answer } = this.data;
    if (answer === this.#shown) return;
    const row =
      this.cursor && 'bar' in this.cursor ? this.#shown?.rows[this.cursor.bar] : undefined;
    const bar = answer && row !== undefined ? answer.rows.indexOf(row) : -1;
    this.cursor = bar < 0 ? null : { bar };
    if (answer && this.#shown) this.#pushed = this.#pushOf(this.#shown, answer);
    this.#shown = answer;
  }

  #pushOf(before: Data, after: Data): number {
    const y = this.scrolled + (this.pointer?.y ?? 0);
    const held = this.#strips(before).find(({ bottom }) => y < bottom);
    const moved = held && this.#strips(after)[after.earlierPlaces[held.lane] ?? -1];
    return held && moved ? moved.top - held.top : 0;
  }

  /** Gives the rank of each bar's colour. */
  #ranksOf({ labels, ranks }: Data): (bar: number) => number {
    const { view } = this.subject;
    if (isColoredByState(view)) return (bar) => stateRank(labels[bar] ?? '');
    if (view.groups.length > 0) return (bar) => ranks[bar] ?? -1;
    return (bar) => hashOf(labels[bar] ?? '') % SERIES_COUNT;
  }

  /** Scrolls to the first lane that has the selection, unless one is in sight. */
  #showSelection(data: Data): void {
    const chosen = this.row === null ? -1 : data.rows.indexOf(this.row);
    const isWanted = (bar: number) => (chosen < 0 ? data.highlighted[bar] : bar === chosen);
    const lanes = new Set(data.laneIndexes.filter((_, bar) => isWanted(bar)));
    const strips = this.#strips(data).filter(({ lane }) => lanes.has(lane));
    const [from, to] = [this.scrolled, this.scrolled + this.plot.bottom - ROW_HEIGHT];
    const [first] = strips;
    if (!first || strips.some(({ top, bottom }) => bottom > from && top < to)) return;
    this.viewport.scrollTop = first.top - ROW_HEIGHT;
  }

  #choose(bar: number, { rows }: Data): void {
    const row = rows[bar];
    if (row !== undefined) this.owner.select({ row });
  }

  #toggleFold(lane: number, { lanes }: Data): void {
    const folded = new Set(this.folded);
    const label = lanes[lane]?.label ?? '';
    if (!folded.delete(label)) folded.add(label);
    this.folded = folded;
  }

  #moveTo(bar: number | null, data: Data): void {
    if (bar === null) return;
    this.cursor = { bar };
    const box = this.boxOf(this.cursor, data);
    if (box) this.scrollToBox(box, this.plot.bottom);
  }

  #moveAcross(bar: number, step: number, data: Data): void {
    const row = (data.firstRows[data.laneIndexes[bar] ?? 0] ?? 0) + (data.depths[bar] ?? 0);
    const middle = ((data.lefts[bar] ?? 0) + (data.rights[bar] ?? 0)) / 2;
    this.#moveTo(this.#barAcross(row, step, middle, data), data);
  }

  /** The bar closest to `x` in the next row up or down that has any on display. */
  #barAcross(from: number, step: number, x: number, data: Data): number | null {
    for (let row = from + step; row >= 0 && row < data.bars.rowCount; row += step) {
      const bar = data.bars.nearest(row, x);
      if (bar === null) continue;
      const isFolded = this.folded.has(data.lanes[data.laneIndexes[bar] ?? 0]?.label ?? '');
      if (!isFolded || data.depths[bar] === 0) return bar;
    }
    return null;
  }

  #strips({ lanes }: Data): Strip[] {
    return stripsOf(lanes, this.folded);
  }

  /** Maps the answer's pixels to the canvas, whose window may have moved on since. */
  #placement({ window, pixels }: Data): { offset: number; scale: number } {
    const offset = this.xOf(window.start);
    return { offset, scale: (this.xOf(window.end) - offset) / pixels };
  }

  /** Gives the box of each bar of a strip. */
  #barBoxes(strip: Strip, data: Data): (bar: number) => Box {
    const { offset, scale } = this.#placement(data);
    const { gutter, size, scrolled } = this;
    return (bar) => {
      const top = strip.top - scrolled + LANE_PADDING + (data.depths[bar] ?? 0) * ROW_HEIGHT;
      const left = Math.max(offset + (data.lefts[bar] ?? 0) * scale, gutter - 1);
      const right = Math.min(offset + (data.rights[bar] ?? 0) * scale, size.width);
      return { left, top, right: Math.max(right, left + 1), bottom: top + ROW_HEIGHT };
    };
  }

  #drawHeader(painter: Painter, strip: Strip, data: Data): void {
    const { label = '', depthCount = 0 } = data.lanes[strip.lane] ?? {};
    const bottom = strip.bottom - this.scrolled;
    if (strip.hasHeading) {
      const end = strip.top - this.scrolled;
      const heading = { left: 0, right: this.size.width, top: end - ROW_HEIGHT, bottom: end };
      painter.fill(heading, painter.color('surface'));
      painter.label(strip.owner, { ...heading, left: HEADING_LEFT }, painter.color('muted'));
    }
    // The label stays in sight for as long as its lane is.
    const pinned = Math.max(strip.top - this.scrolled, 0) + LANE_PADDING;
    const top = Math.min(pinned, bottom - LANE_PADDING - ROW_HEIGHT);
    painter.fill({ ...this.plot, left: 0, top: bottom - 1, bottom }, painter.color('rule'));
    painter.label(strip.name, {
      left: LABEL_LEFT,
      right: this.gutter,
      top,
      bottom: top + ROW_HEIGHT,
    });
    if (depthCount < 2) return;
    const { context } = painter;
    const [x, y] = [LABEL_LEFT - 4, top + ROW_HEIGHT / 2];
    const arms = this.folded.has(label) ? [-1.5, -3, 1.5, 0, -1.5, 3] : [-3, -1.5, 0, 1.5, 3, -1.5];
    context.beginPath();
    for (let at = 0; at < arms.length; at += 2) {
      context.lineTo(x + (arms[at] ?? 0), y + (arms[at + 1] ?? 0));
    }
    context.strokeStyle = painter.color('muted');
    context.lineWidth = 1.5;
    context.stroke();
  }

  #drawBars(painter: Painter, strips: Strip[], data: Data): void {
    const { scrolled, selection, row } = this;
    const [muted, plain] = [painter.color('muted'), painter.color('text')];
    const narrow = painter.palette(TINTS.narrow);
    const wide = painter.palette(TINTS.wide);
    const faded = painter.palette(TINTS.faded);
    const rankOf = this.#ranksOf(data);
    for (const strip of strips) {
      const boxOf = this.#barBoxes(strip, data);
      const hidden = Math.floor((scrolled - strip.top - LANE_PADDING) / ROW_HEIGHT);
      const end = Math.min(hidden + 1 + this.plot.bottom / ROW_HEIGHT, strip.rowCount);
      for (let depth = Math.max(hidden, 0); depth < end; depth++) {
        for (const bar of data.bars.in((data.firstRows[strip.lane] ?? 0) + depth)) {
          const box = boxOf(bar);
          const isFaded = selection !== null && !data.highlighted[bar];
          const colorOf = isFaded ? faded : box.right - box.left > 8 ? wide : narrow;
          painter.bar(box, colorOf(rankOf(bar)), data.labels[bar] ?? '', isFaded ? muted : plain);
          if (data.rows[bar] === row) painter.outline(box, painter.color('accent'), 2);
        }
      }
    }
  }
}

define('tp-lanes', Lanes);
