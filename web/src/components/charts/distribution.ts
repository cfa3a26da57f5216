// What the histogram and the heat map share: their texts, their axis of values, and their filter.

import { html, nothing, type TemplateResult } from 'lit';
import type { DistributionMark, DistributionResult, Series } from '../../protocol/results.js';
import { countText, plural } from '../../state/amounts.js';
import { seriesVariable } from '../theme.js';
import type { Block } from './cell-brush.js';
import type { LegendEntry } from './chart-image.js';
import type { TipLine } from './chart-tip.js';
import type { Painter } from './painter.js';
import { highlightRank, type Layers, layersOf } from './series-layers.js';

export type Distribution = DistributionResult & Layers;

export function distributionOf(result: DistributionResult): Distribution {
  return {
    ...result,
    ...layersOf({ ...result, stacked: true, ownScales: false, edges: result.timeEdges }),
  };
}

export function bucketCount({ edges }: Distribution): number {
  return Math.max(edges.values.length - 1, 0);
}

export function emptyTextOf(data: Distribution): string | null {
  return bucketCount(data) > 0 ? null : `No row has a value of ${data.label}.`;
}

export function legendOf(painter: Painter, data: Distribution): LegendEntry[] {
  const { groups, layers, highlight, baseline } = data;
  const named = highlight
    ? [{ ...highlight, rank: highlightRank(data) }]
    : groups.length > 0
      ? layers
      : [];
  return [
    ...named.map(({ label, rank }) => ({ label, color: painter.seriesColor(rank) })),
    ...(baseline ? [{ label: baseline.label, color: painter.color('text') }] : []),
  ];
}

export function bucketsText({ edges, label }: Distribution, { first, last }: Block): string {
  return `${edges.text[first.bucket] ?? ''} ≤ ${label} < ${edges.text[last.bucket + 1] ?? ''}`;
}

/** The view's filter, narrowed to the buckets of a block. */
export function filterFor(data: Distribution, { first, last }: Block): string {
  const { filterStart, operand, literals } = data;
  const [from = '', to = ''] = [literals[first.bucket], literals[last.bucket + 1]];
  return `${filterStart}${operand} >= ${from} and ${operand} < ${to}`;
}

/** `countIn` gives a series' rows in what is pointed at. */
export function countLines(data: Distribution, countIn: (values: Float64Array) => number) {
  const { total, layers, groups, highlight, baseline } = data;
  const line = (label: string, { values }: Pick<Series, 'values'>): TipLine => ({
    label,
    text: countText(countIn(values)),
  });
  const present = layers.filter(({ values }) => groups.length > 0 && countIn(values) > 0);
  return [
    { ...line('Rows', total), strong: true },
    ...present.map((layer) => ({ ...line(layer.label, layer), color: seriesVariable(layer.rank) })),
    ...(highlight ? [line(`Selected: ${highlight.label}`, highlight)] : []),
    ...(baseline ? [line(highlight ? 'Selected, in the baseline' : 'Baseline', baseline)] : []),
  ];
}

/** "100 rows · median 2 ms, p95 90 ms", and what the chart leaves out. `scope` follows the count. */
export function renderCaption(
  data: Distribution | null,
  { before = '', scope = '', after = '' } = {},
): TemplateResult {
  if (!data || bucketCount(data) === 0) return html`<p class="caption"></p>`;
  const marksOf = (marks: DistributionMark[]) =>
    marks.map(({ label, text }) => `${label} ${text}`).join(', ');
  const rows = `${plural(data.rowCount, 'row')}${scope}`;
  const text = [
    before,
    data.highlight ? `${data.highlight.label}: ${rows}` : rows,
    marksOf(data.marks),
    data.baseline && `baseline, as a line: ${marksOf(data.baselineMarks) || 'no rows'}`,
    data.nullCount > 0 && `${countText(data.nullCount)} more have no value`,
    data.logarithmic && 'logarithmic buckets',
    after,
  ]
    .filter(Boolean)
    .join(' · ');
  return html`<p class="caption muted clipped" title=${text || nothing}>${text}</p>`;
}

/** The roundest edges, of which no more than about `count` get a label. */
export function labelledEdges({ edges, logarithmic }: Distribution, count: number): number[] {
  const { values } = edges;
  const all = Array.from(values.keys());
  const decades = all.filter((at) => Number.isInteger(Math.log10(values[at] ?? 0)));
  const candidates = logarithmic && decades.length > 1 ? decades : all;
  const needed = candidates.length / Math.max(count, 1);
  const stride = [1, 2, 5, 10, 20, 50].find((each) => each >= needed) ?? 100;
  const step = (values[1] ?? 0) - (values[0] ?? 0);
  const firstMultiple = logarithmic ? 0 : Math.round((values[0] ?? 0) / step) || 0;
  return candidates.filter((_, at) => (firstMultiple + at) % stride === 0);
}
