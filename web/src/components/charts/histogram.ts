// The view's rows by buckets of one value, stacked by the top groups.

import { define } from '../define.js';
import { SERIES_COUNT } from '../theme.js';
import { AXIS_HEIGHT, AXIS_WIDTH, drawLevel, drawTick } from './axes.js';
import { STEPS_ALONG } from './bar-rows.js';
import { type Block, blockBetween, type Cell, CellBrush } from './cell-brush.js';
import type { LegendEntry } from './chart-image.js';
import type { Tip } from './chart-tip.js';
import { Chart, type Point } from './chart.js';
import {
  bucketCount,
  bucketsText,
  countLines,
  type Distribution,
  distributionOf,
  emptyTextOf,
  filterFor,
  labelledEdges,
  legendOf,
  renderCaption,
} from './distribution.js';
import type { Box, Painter } from './painter.js';
import { valueText, valueTicks } from './scales.js';
import { highlightRank, type Layer } from './series-layers.js';

const NARROWEST_BUCKET = 12;
const MARGINS = { left: AXIS_WIDTH, top: 18, right: 12 };
const TICK_SPACING = 24;

/** A selected group is drawn alone, at the whole height. */
function shownLayers(data: Distribution): Layer[] {
  const { highlight, layers } = data;
  if (!highlight) return layers;
  return [{ ...highlight, rank: highlightRank(data), bases: new Float64Array() }];
}

export class Histogram extends Chart<Distribution, Cell> {
  protected readonly label = 'Histogram';
  protected readonly tallest = 164;

  readonly #brush = new CellBrush(this, {
    nearestCell: (event) => this.#nearestCell(this.pointOf(event)),
    click: (event) => this.#selectAt(this.pointOf(event)),
    commit: (block) => {
      this.cursor = null;
      if (this.data.answer) this.owner.change({ filter: filterFor(this.data.answer, block) });
    },
  });

  get #plot(): Box {
    const { width, height } = this.size;
    const right = Math.max(width - MARGINS.right, MARGINS.left + 1);
    return { ...MARGINS, right, bottom: height - AXIS_HEIGHT };
  }

  protected override legend(painter: Painter, data: Distribution): LegendEntry[] {
    return legendOf(painter, data);
  }

  protected override firstUpdated(): void {
    this.viewport.style.cursor = 'crosshair';
    this.viewport.addEventListener('pointerdown', (press) => this.#brush.begin(press));
  }

  protected request(): void {
    const { subject, selection } = this;
    const buckets = Math.ceil((this.#plot.right - this.#plot.left) / NARROWEST_BUCKET);
    this.data.ask([subject, buckets, JSON.stringify(selection)], async (signal) => {
      const request = { buckets, top: SERIES_COUNT, highlight: selection ?? undefined };
      const result = await subject.handle.distribution(request, signal);
      if (!signal.aborted) this.owner.name(result.label, null);
      return distributionOf(result);
    });
  }

  protected emptyText(data: Distribution): string | null {
    return emptyTextOf(data);
  }

  protected override renderAbove() {
    return renderCaption(this.data.answer);
  }

  protected draw(painter: Painter, data: Distribution): void {
    if (bucketCount(data) === 0) return;
    const { ticks, yOf } = this.#scaleOf(data);
    const plot = this.#plot;
    for (const tick of ticks) {
      const text = valueText(tick, 'integer', { short: true });
      drawLevel(painter, plot, yOf(tick), text, tick === 0);
    }
    const pointed = this.pointedItem;
    if (pointed) painter.fill(this.boxOf(pointed, data), painter.color('text'), 0.1);
    this.#drawBars(painter, data, yOf);
    if (data.baseline) this.#drawOutline(painter, data, data.baseline.values, yOf);
    this.#drawMarks(painter, data);
    this.#drawAxis(painter, data);
    if (this.#brush.block) {
      const box = this.#boxOfBlock(this.#brush.block, data);
      painter.fill(box, painter.color('accent'), 0.12);
      painter.outline(box, painter.color('accent'));
    }
  }

  protected itemAt(point: Point): Cell | null {
    const { left, right, bottom } = this.#plot;
    const isInside = point.x >= left && point.x < right && point.y < bottom;
    return isInside ? this.#nearestCell(point) : null;
  }

  protected boxOf(cell: Cell, data: Distribution): Box {
    return this.#boxOfBlock(blockBetween(cell, cell), data);
  }

  protected tipOf(cell: Cell, data: Distribution): Tip | null {
    const block = this.#brush.block ?? blockBetween(cell, cell);
    if (block.last.bucket >= bucketCount(data)) return null;
    const countIn = (values: Float64Array) =>
      values
        .subarray(block.first.bucket, block.last.bucket + 1)
        .reduce((sum, count) => sum + (count || 0), 0);
    const note = this.#brush.block ? undefined : 'Drag to filter to these rows';
    return { title: bucketsText(data, block), lines: countLines(data, countIn), note };
  }

  protected onKey({ key, shiftKey }: KeyboardEvent, data: Distribution): boolean {
    if (key === 'Escape') return this.#brush.cancel();
    if (key === 'Enter') return this.#brush.commit(this.cursor);
    const steps = STEPS_ALONG[key];
    const last = bucketCount(data) - 1;
    if (steps === undefined || last < 0) return false;
    const from = { column: 0, bucket: Math.min(this.cursor?.bucket ?? 0, last) };
    const isFirstKey = this.cursor === null && !shiftKey && Math.abs(steps) === 1;
    const bucket = isFirstKey ? 0 : Math.min(Math.max(from.bucket + steps, 0), last);
    this.cursor = { column: 0, bucket };
    this.#brush.follow(from, this.cursor, shiftKey);
    return true;
  }

  /** `place` counts buckets, and may have a fraction. */
  #xOf(place: number, data: Distribution): number {
    const { left, right } = this.#plot;
    return left + (place / bucketCount(data)) * (right - left);
  }

  #boxOfBlock({ first, last }: Block, data: Distribution): Box {
    const [left, right] = [this.#xOf(first.bucket, data), this.#xOf(last.bucket + 1, data)];
    return { ...this.#plot, left, right };
  }

  #nearestCell({ x }: Point): Cell | null {
    const count = this.data.answer ? bucketCount(this.data.answer) : 0;
    const { left, right } = this.#plot;
    const bucket = Math.floor(((x - left) / (right - left)) * count);
    return count > 0 ? { column: 0, bucket: Math.min(Math.max(bucket, 0), count - 1) } : null;
  }

  #selectAt(point: Point): void {
    const data = this.data.answer;
    const bucket = this.itemAt(point)?.bucket;
    if (!data || bucket === undefined) return;
    const { yOf } = this.#scaleOf(data);
    const isHit = ({ values, bases }: Layer) =>
      point.y >= yOf((bases[bucket] ?? 0) + (values[bucket] ?? NaN));
    const path = shownLayers(data).find(isHit)?.path;
    if (path?.length || this.selection) this.owner.select({ path: path ?? [] });
  }

  #scaleOf({ highlight, total, baseline }: Distribution) {
    const { top, bottom } = this.#plot;
    const most = Math.max(1, ...(highlight ?? total).values, ...(baseline?.values ?? []));
    const round = valueTicks(0, most, Math.max((bottom - top) / TICK_SPACING, 1), 1);
    return {
      ticks: round.filter((tick) => tick <= most),
      yOf: (count: number) => bottom - (count / most) * (bottom - top),
    };
  }

  #drawBars(painter: Painter, data: Distribution, yOf: (count: number) => number): void {
    // Even one outlier among millions is drawn a pixel high, so the upper layers go first.
    for (const { values, bases, rank } of shownLayers(data).toReversed()) {
      values.forEach((count, bucket) => {
        if (!count) return;
        const base = bases[bucket] ?? 0;
        const bottom = yOf(base);
        const top = Math.min(yOf(base + count), base === 0 ? bottom - 1 : bottom);
        const [left, right] = [this.#xOf(bucket, data), this.#xOf(bucket + 1, data) - 1];
        painter.fill({ left, right, top, bottom }, painter.seriesColor(rank));
      });
    }
  }

  #drawOutline(
    painter: Painter,
    data: Distribution,
    counts: Float64Array,
    yOf: (count: number) => number,
  ): void {
    const { context } = painter;
    context.beginPath();
    counts.forEach((count, bucket) => {
      context.lineTo(this.#xOf(bucket, data), yOf(count));
      context.lineTo(this.#xOf(bucket + 1, data), yOf(count));
    });
    context.strokeStyle = painter.color('text');
    context.lineWidth = 1.5;
    context.stroke();
  }

  #drawMarks(painter: Painter, data: Distribution): void {
    const { top, bottom, right } = this.#plot;
    let free = 0;
    for (const { label, place } of data.marks) {
      const x = this.#xOf(place, data);
      const width = painter.widthOf(label);
      const start = Math.max(Math.min(x - width / 2, right - width), free);
      painter.fill({ left: x, right: x + 1, top: top - 3, bottom }, painter.color('text'), 0.7);
      painter.text(label, start, top - 10, painter.color('text'));
      free = start + width + 6;
    }
  }

  #drawAxis(painter: Painter, data: Distribution): void {
    const { left, right } = this.#plot;
    const widest = Math.max(...data.edges.text.map((text) => painter.widthOf(text)));
    for (const edge of labelledEdges(data, (right - left) / (widest + 24))) {
      drawTick(painter, this.#plot, this.#xOf(edge, data), data.edges.text[edge] ?? '');
    }
  }
}

define('tp-histogram', Histogram);
