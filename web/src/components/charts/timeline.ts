// The view's top groups over time: stacked where they add up, and otherwise as lines.

import type { SeriesResult } from '../../protocol/results.js';
import type { KeyPath } from '../../protocol/view.js';
import { define } from '../define.js';
import { SERIES_COUNT, seriesVariable } from '../theme.js';
import { drawLevel } from './axes.js';
import { axisSpanText } from './axis-times.js';
import { STEPS_ALONG } from './bar-rows.js';
import type { LegendEntry } from './chart-image.js';
import type { Tip, TipLine } from './chart-tip.js';
import type { Point } from './chart.js';
import { brushed, lengthOf, shareAt, type Span } from './framing.js';
import { type Box, KeptDrawing, type Painter } from './painter.js';
import { alignedTo, timeStep, valueText, valueTicks } from './scales.js';
import {
  highlightRank,
  type Layer,
  type Layers,
  layersOf,
  toOwnPeak,
  toOwnPeaks,
} from './series-layers.js';
import { TimeChart } from './time-chart.js';

/** Buckets are a round length of time, and so from this to 2.5 times as many pixels wide. */
const NARROWEST_BUCKET = 3.5;
const TOP_MARGIN = 10;
const TICK_SPACING = 24;
const FADED = 0.22;

/** With `ownScales`, the layers are shares of their peaks, and `groups` has their values. */
type Data = SeriesResult & Layers;

function bucketSpan({ edges }: Data, bucket: number): Span {
  return { start: edges[bucket] ?? 0n, end: edges[bucket + 1] ?? 0n };
}

/** Its items are buckets. */
export class Timeline extends TimeChart<Data, number> {
  protected readonly label = 'Timeline';
  protected readonly tallest = 164;

  /** The bucket at which the keyboard began to brush. */
  #anchor: number | null = null;
  readonly #series = new KeptDrawing();

  protected request(): void {
    const { subject, selection } = this;
    // Round buckets that keep their place do not shimmer while the window pans.
    const step = timeStep(this.framing.window, this.plotWidth / NARROWEST_BUCKET);
    const window = alignedTo(step, this.framing.window);
    const buckets = Number(lengthOf(window) / step);
    const question = [subject, window.start, window.end, buckets, JSON.stringify(selection)];
    this.data.ask(question, async (signal) => {
      const request = { buckets, top: SERIES_COUNT, window, highlight: selection ?? undefined };
      const series = await subject.handle.series(request, signal);
      const name = series.ownScales ? `${series.label}, each to its own peak` : series.label;
      // An amount grows with its bucket, so the axis means little without the bucket's length.
      if (!signal.aborted) this.owner.name(name, series.stacked ? step : null);
      return { ...series, ...layersOf(series.ownScales ? toOwnPeaks(series) : series) };
    });
  }

  protected emptyText({ layers }: Data): string | null {
    const isEmpty = layers.every(({ values }) => values.every(Number.isNaN));
    return isEmpty ? 'No values in this stretch of time.' : null;
  }

  protected draw(painter: Painter, data: Data): void {
    const { ticks, yOf } = this.#scaleOf(data);
    const { plot } = this;
    for (const tick of this.emptyText(data) ? [] : ticks) {
      const text = valueText(tick, data.ownScales ? 'percent' : data.type, { short: true });
      drawLevel(painter, plot, yOf(tick), text, tick === 0);
    }
    painter.clipped(plot, () => {
      const bucket = this.pointedItem;
      const pointed = bucket === null ? null : this.boxOf(bucket, data);
      if (pointed) painter.fill(pointed, painter.color('text'), 0.1);
      const { start, end } = this.framing.window;
      painter.keep(this.#series, [data, start, end, plot.left], (onKept) =>
        this.#drawSeries(onKept, data, yOf),
      );
    });
    this.drawTime(painter);
  }

  protected override legend(painter: Painter, { groups, layers }: Data): LegendEntry[] {
    if (groups.length === 0) return [];
    return layers.map(({ label, rank }) => ({ label, color: painter.seriesColor(rank) }));
  }

  protected itemAt(point: Point, { edges }: Data): number | null {
    if (!this.isInPlot(point)) return null;
    const share = this.shareOf(point);
    const next = edges.findIndex((edge) => shareAt(this.framing.window, edge) > share);
    return next > 0 ? next - 1 : null;
  }

  protected boxOf(bucket: number, data: Data): Box {
    const { start, end } = bucketSpan(data, bucket);
    return { ...this.plot, left: this.xOf(start), right: this.xOf(end) };
  }

  protected tipOf(bucket: number, data: Data): Tip | null {
    const { layers, groups, total, highlight, type } = data;
    if (bucket >= total.values.length) return null;
    const line = ({ label, values }: Pick<Layer, 'label' | 'values'>, rank?: number): TipLine => ({
      label,
      text: valueText(values[bucket] ?? NaN, type),
      color: rank === undefined ? undefined : seriesVariable(rank),
    });
    const present = layers.filter(({ values }) => {
      const value = values[bucket] ?? NaN;
      return groups.length > 0 && (data.stacked ? Boolean(value) : !Number.isNaN(value));
    });
    const lines = [
      ...(data.ownScales ? [] : [{ ...line({ ...total, label: data.label }), strong: true }]),
      ...present.map((layer) => line(groups[layer.rank] ?? layer, layer.rank)),
      ...(highlight ? [line({ ...highlight, label: `Selected: ${highlight.label}` })] : []),
    ];
    const note = this.framing.range ? undefined : 'Drag to set the range';
    return { title: axisSpanText(bucketSpan(data, bucket), this.subject.timeAxis), lines, note };
  }

  protected targetAt(point: Point, data: Data): { path: KeyPath } | null {
    const bucket = this.itemAt(point, data);
    if (bucket === null) return null;
    const { yOf } = this.#scaleOf(data);
    const isHit = ({ values, bases }: Layer) => {
      const base = bases[bucket] ?? 0;
      const end = yOf(base + (values[bucket] ?? NaN)) - point.y;
      return data.stacked ? end * (yOf(base) - point.y) <= 0 : Math.abs(end) < 6;
    };
    return { path: data.layers.find(isHit)?.path ?? [] };
  }

  protected onKey(event: KeyboardEvent, data: Data): boolean {
    const steps = STEPS_ALONG[event.key];
    if (steps === undefined) {
      const isHandled = this.onTimeKey(event);
      if (isHandled) this.cursor = this.#anchor = null;
      return isHandled;
    }
    const last = data.total.values.length - 1;
    const from = Math.min(this.cursor ?? this.#firstBucket(data), last);
    const isFirstKey = this.cursor === null && !event.shiftKey && Math.abs(steps) === 1;
    this.cursor = isFirstKey ? from : Math.min(Math.max(from + steps, 0), last);
    this.#anchor = event.shiftKey ? (this.#anchor ?? from) : null;
    if (this.#anchor !== null) this.#brushBuckets(this.#anchor, this.cursor, data);
    return true;
  }

  #firstBucket({ edges }: Data): number {
    const { start } = this.framing.range ?? this.framing.window;
    const bucket = edges.findLastIndex((edge) => edge <= start);
    return Math.max(bucket, 0);
  }

  #brushBuckets(one: number, other: number, data: Data): void {
    const { framing } = this.navigator;
    const { start } = bucketSpan(data, Math.min(one, other));
    const { end } = bucketSpan(data, Math.max(one, other));
    const { window } = framing;
    const from = start > window.start ? start : window.start;
    this.navigator.nudge(brushed(framing, from, end < window.end ? end : window.end));
  }

  #scaleOf({ low, high, type, stacked }: Data) {
    const { bottom } = this.plot;
    const height = bottom - TOP_MARGIN;
    const finest = type === 'integer' && stacked ? 1 : 0;
    const round = valueTicks(low, high, Math.max(height / TICK_SPACING, 1), finest);
    const ceiling = high > low ? high : 1;
    return {
      ticks: round.filter((tick) => tick >= low && tick <= ceiling),
      yOf: (value: number) => bottom - ((value - low) / (ceiling - low)) * height,
    };
  }

  #drawSeries(painter: Painter, data: Data, yOf: (value: number) => number): void {
    const { layers, highlight, stacked } = data;
    const xs = Array.from(data.edges, (edge) => this.xOf(edge));
    const draw = stacked ? drawBars : drawLine;
    for (const layer of stacked ? layers : layers.toReversed()) {
      const color = painter.seriesColor(layer.rank);
      draw(painter, layer, xs, yOf, highlight ? painter.tint(color, FADED) : color);
    }
    if (!highlight) return;
    const rank = highlightRank(data);
    const color = rank < 0 ? painter.color('muted') : painter.seriesColor(rank);
    draw(painter, data.ownScales ? toOwnPeak(highlight) : highlight, xs, yOf, color);
  }
}

type Drawn = Pick<Layer, 'values'> & Partial<Pick<Layer, 'bases'>>;
type Draw = (
  painter: Painter,
  layer: Drawn,
  xs: number[],
  yOf: (value: number) => number,
  color: string,
) => void;

const drawBars: Draw = (painter, { values, bases }, xs, yOf, color) => {
  values.forEach((value, at) => {
    if (!value) return;
    const base = bases?.[at] ?? 0;
    const top = yOf(Math.max(base, base + value));
    const bottom = yOf(Math.min(base, base + value));
    const isSliver = painter.snap(top) === painter.snap(bottom);
    // A sliver is drawn a whole pixel high, so inside a pile it would cover its neighbour.
    if (isSliver && base !== 0) return;
    const [left = 0, right = 0] = [xs[at], xs[at + 1]];
    painter.fill({ left, right: right - 1, top: isSliver ? bottom - 1 : top, bottom }, color);
  });
};

/** A line breaks where there is no value, and a value without neighbours is a dot. */
const drawLine: Draw = ({ context }, { values }, xs, yOf, color) => {
  const isGap = (at: number) => Number.isNaN(values[at] ?? NaN);
  context.beginPath();
  values.forEach((value, at) => {
    if (isGap(at)) return;
    const [x, y] = [((xs[at] ?? 0) + (xs[at + 1] ?? 0)) / 2, yOf(value)];
    if (isGap(at - 1)) context.moveTo(x, y);
    else context.lineTo(x, y);
    if (isGap(at - 1) && isGap(at + 1)) context.arc(x, y, 1, 0, 2 * Math.PI);
  });
  context.strokeStyle = color;
  context.lineWidth = 2;
  context.lineJoin = 'round';
  context.stroke();
};

define('tp-timeline', Timeline);
