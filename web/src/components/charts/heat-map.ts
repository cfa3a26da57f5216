// The view's rows by buckets of time and of one value. A cell has the colour of the top group with
// the most rows in it, and is the stronger the more rows it has.

import type { KeyPath } from '../../protocol/view.js';
import { plural } from '../../state/amounts.js';
import { define } from '../define.js';
import { SERIES_COUNT } from '../theme.js';
import { drawLevel } from './axes.js';
import { STEPS_ALONG } from './bar-rows.js';
import { type Block, blockBetween, type Cell, CellBrush } from './cell-brush.js';
import type { LegendEntry } from './chart-image.js';
import type { Tip } from './chart-tip.js';
import type { Point } from './chart.js';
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
import { lengthOf, rangeOf, shareAt, type Span } from './framing.js';
import { type Box, KeptDrawing, type Painter } from './painter.js';
import { alignedTo, spanText, timeStep } from './scales.js';
import { highlightRank, type Layer } from './series-layers.js';
import { TimeChart } from './time-chart.js';

const NARROWEST_COLUMN = 5;
const LOWEST_BUCKET = 3.4;
const TOP_MARGIN = 8;
const TICK_SPACING = 22;
/** The opacity of a cell with one row. */
const FAINTEST = 0.16;
const STEPS_UP: Partial<Record<string, number>> = { ArrowUp: 1, ArrowDown: -1 };

type Data = Distribution & { most: number };

function spanOf({ timeEdges }: Data, { first, last }: Block): Span {
  return { start: timeEdges[first.column] ?? 0n, end: timeEdges[last.column + 1] ?? 0n };
}

function indexOf({ column, bucket }: Cell, data: Data): number {
  return column * bucketCount(data) + bucket;
}

function clampedTo(data: Data, { column, bucket }: Cell): Cell {
  return {
    column: Math.min(Math.max(column, 0), data.timeEdges.length - 2),
    bucket: Math.min(Math.max(bucket, 0), bucketCount(data) - 1),
  };
}

function largestAt(index: number, { layers }: Data): Layer | undefined {
  const countOf = (layer: Layer | undefined) => layer?.values[index] || 0;
  return layers.reduce((best, each) => (countOf(each) > countOf(best) ? each : best), layers[0]);
}

/** Logarithmic, so that a few outliers show. A profile's is linear, which sharpens its stripes. */
function opacityOf(count: number, { most, period }: Data): number {
  const share = period === null ? Math.log(count) / Math.log(most) : (count - 1) / (most - 1);
  return most > 1 ? FAINTEST + (1 - FAINTEST) * share : 1;
}

export class HeatMap extends TimeChart<Data, Cell> {
  protected readonly label = 'Heat map';
  protected readonly tallest = 204;

  readonly #cells = new KeptDrawing();
  readonly #brush = new CellBrush(this, {
    nearestCell: (event) => this.#nearestCell(this.pointOf(event)),
    click: (event) => this.data.answer && this.onClick(this.pointOf(event), this.data.answer),
    commit: (block) => {
      const data = this.data.answer;
      this.cursor = null;
      if (!data) return;
      this.owner.change({ filter: filterFor(data, block), range: rangeOf(spanOf(data, block)) });
    },
  });

  protected override legend(painter: Painter, data: Data): LegendEntry[] {
    return legendOf(painter, data);
  }

  protected request(): void {
    const { subject, selection } = this;
    const step = timeStep(this.framing.window, this.plotWidth / NARROWEST_COLUMN);
    const window = alignedTo(step, this.framing.window);
    const timeBuckets = Number(lengthOf(window) / step);
    const buckets = Math.max(Math.ceil((this.plot.bottom - TOP_MARGIN) / LOWEST_BUCKET), 1);
    const question = [subject, window.start, window.end, timeBuckets, buckets];
    this.data.ask([...question, JSON.stringify(selection)], async (signal) => {
      const highlight = selection ?? undefined;
      const request = { buckets, timeBuckets, window, top: SERIES_COUNT, highlight };
      const result = await subject.handle.distribution(request, signal);
      if (!signal.aborted) this.owner.name(result.label, null);
      const most = (result.highlight ?? result.total).values.reduce((a, b) => Math.max(a, b), 0);
      return { ...distributionOf(result), most };
    });
  }

  protected emptyText(data: Data): string | null {
    return emptyTextOf(data) ?? (data.most > 0 ? null : 'No values in this stretch of time.');
  }

  protected override renderAbove() {
    const data = this.data.answer;
    const legend = data?.most ? `the strongest cell has ${plural(data.most, 'row')}` : '';
    const omission = data && this.omission(data);
    const before = omission ? `${omission}: see the histogram` : '';
    return renderCaption(data, { before, scope: ' in the whole trace', after: legend });
  }

  protected draw(painter: Painter, data: Data): void {
    const { plot } = this;
    const labelCount = (plot.bottom - TOP_MARGIN) / TICK_SPACING;
    for (const edge of labelledEdges(data, labelCount)) {
      drawLevel(painter, plot, this.#yOf(edge, data), data.edges.text[edge] ?? '');
    }
    painter.clipped(plot, () => {
      const { start, end } = this.framing.window;
      painter.keep(this.#cells, [data, start, end, plot.left], (onKept) =>
        this.#drawCells(onKept, data),
      );
      this.#drawMarks(painter, data);
    });
    this.drawTime(painter);
    const pointed = this.pointedItem;
    const block = this.#brush.block ?? (pointed && blockBetween(pointed, pointed));
    if (!block) return;
    const color = painter.color(this.#brush.block ? 'accent' : 'text');
    painter.clipped(plot, () => painter.outline(this.#boxOfBlock(block, data), color));
  }

  protected itemAt(point: Point): Cell | null {
    return this.isInPlot(point) ? this.#nearestCell(point) : null;
  }

  protected boxOf(cell: Cell, data: Data): Box {
    return this.#boxOfBlock(blockBetween(cell, cell), data);
  }

  protected tipOf(cell: Cell, data: Data): Tip | null {
    if (bucketCount(data) === 0) return null;
    const inside = clampedTo(data, cell);
    const block = this.#brush.block ?? blockBetween(inside, inside);
    const title = `${spanText(spanOf(data, block))}, ${bucketsText(data, block)}`;
    // A row may be in several columns, so a block's rows are not the sum of its cells'.
    if (this.#brush.block) return { title, lines: [] };
    const lines = countLines(data, (values) => values[indexOf(inside, data)] || 0);
    return { title, lines, note: 'Drag to filter to these rows and set the range' };
  }

  protected override takesPress(press: PointerEvent): boolean {
    this.#brush.begin(press);
    return true;
  }

  protected targetAt(point: Point, data: Data): { path: KeyPath } | null {
    const cell = this.itemAt(point);
    if (!cell) return null;
    const index = indexOf(cell, data);
    return { path: (data.total.values[index] ? largestAt(index, data)?.path : null) ?? [] };
  }

  protected onKey(event: KeyboardEvent, data: Data): boolean {
    const { key, shiftKey } = event;
    if (key === 'Escape' && this.#brush.cancel()) return true;
    if (key === 'Enter') return this.#brush.commit(this.cursor);
    const [along = 0, up = 0] = [STEPS_ALONG[key], STEPS_UP[key]];
    if (along === 0 && up === 0) return this.onTimeKey(event);
    if (bucketCount(data) === 0) return false;
    const from = clampedTo(data, this.cursor ?? { column: 0, bucket: 0 });
    const isFirstKey = this.cursor === null && !shiftKey && key.startsWith('Arrow');
    const next = { column: from.column + along, bucket: from.bucket + up };
    this.cursor = isFirstKey ? from : clampedTo(data, next);
    this.#brush.follow(from, this.cursor, shiftKey);
    return true;
  }

  /** `place` counts buckets, and may have a fraction. */
  #yOf(place: number, data: Data): number {
    const { bottom } = this.plot;
    return bottom - (place / bucketCount(data)) * (bottom - TOP_MARGIN);
  }

  #boxOfBlock(block: Block, data: Data): Box {
    const { start, end } = spanOf(data, block);
    return {
      left: this.xOf(start),
      right: this.xOf(end),
      top: this.#yOf(block.last.bucket + 1, data),
      bottom: this.#yOf(block.first.bucket, data),
    };
  }

  #nearestCell(point: Point): Cell | null {
    const data = this.data.answer;
    if (!data || bucketCount(data) === 0) return null;
    const share = this.shareOf(point);
    const { bottom } = this.plot;
    return clampedTo(data, {
      column: data.timeEdges.findLastIndex((edge) => shareAt(this.framing.window, edge) <= share),
      bucket: Math.floor(((bottom - point.y) / (bottom - TOP_MARGIN)) * bucketCount(data)),
    });
  }

  #drawCells(painter: Painter, data: Data): void {
    const { total, highlight } = data;
    const buckets = bucketCount(data);
    const xs = Array.from(data.timeEdges, (edge) => this.xOf(edge));
    const ys = Array.from(data.edges.values, (_, edge) => this.#yOf(edge, data));
    const selectedRank = highlightRank(data);
    const colorOf = painter.palette();
    total.values.forEach((all, index) => {
      if (all === 0) return;
      const [column, bucket] = [Math.floor(index / buckets), index % buckets];
      const [left = 0, right = 0] = [xs[column], xs[column + 1]];
      const box = { left, right, top: ys[bucket + 1] ?? 0, bottom: ys[bucket] ?? 0 };
      const count = highlight ? (highlight.values[index] ?? 0) : all;
      if (count === 0) return painter.fill(box, colorOf(-1), FAINTEST);
      const rank = highlight ? selectedRank : (largestAt(index, data)?.rank ?? 0);
      painter.fill(box, colorOf(rank), opacityOf(count, data));
    });
  }

  #drawMarks(painter: Painter, data: Data): void {
    const { plot } = this;
    let right = plot.right - 4;
    for (const { label, place } of data.marks) {
      const y = this.#yOf(place, data);
      const [width, middle] = [painter.widthOf(label), Math.min(y, plot.bottom - 8)];
      const plate = {
        left: right - width - 3,
        right: right + 3,
        top: middle - 6,
        bottom: middle + 7,
      };
      painter.fill({ ...plot, top: y, bottom: y + 1 }, painter.color('text'), 0.5);
      painter.fill(plate, painter.color('background'), 0.85);
      painter.text(label, right, middle + 1, painter.color('text'), 'right');
      right -= width + 10;
    }
  }
}

define('tp-heat-map', HeatMap);
