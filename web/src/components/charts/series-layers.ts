// Turns the engine's series into the layers that a chart draws.

import type { Series, SeriesResult } from '../../protocol/results.js';
import type { KeyPath } from '../../protocol/view.js';

/** What rounding leaves of a total less its parts must not show as "Other". */
const ROUNDING_ERROR = 1e-9;

export interface Layer {
  label: string;
  /** Null for the rest of the groups. */
  path: KeyPath | null;
  /** For its colour. */
  rank: number;
  values: Float64Array;
  /** Where its bars start. */
  bases: Float64Array;
}

export interface Layers {
  layers: Layer[];
  /** The reach of the values, 0 included. */
  low: number;
  high: number;
}

/** The part of the total that the top groups leave, or null if they leave none. */
function restOf({ total, groups }: SeriesResult): Float64Array | null {
  const rest = total.values.map((value, at) => {
    const parts = groups.map(({ values }) => values[at] || 0);
    const left = parts.reduce((sum, part) => sum - part, value);
    return Math.abs(left) > ROUNDING_ERROR * Math.max(...parts.map(Math.abs)) ? left : NaN;
  });
  return rest.every(Number.isNaN) ? null : rest;
}

/** A selected group has the colour of the top group that it lies in. */
export function highlightRank({ groups, highlight }: Pick<SeriesResult, 'groups' | 'highlight'>) {
  return groups.findIndex(({ path }) => path[0] === highlight?.path[0]);
}

export function toOwnPeak(series: Series): Series {
  const peak = series.values.reduce((most, value) => Math.max(most, Math.abs(value) || 0), 0);
  return { ...series, values: series.values.map((value) => value / (peak || 1)) };
}

/** On one axis, a counter of bytes would flatten one of frames per second. */
export function toOwnPeaks(series: SeriesResult): SeriesResult {
  const { groups, highlight } = series;
  return { ...series, groups: groups.map(toOwnPeak), highlight: highlight && toOwnPeak(highlight) };
}

/** Stacked layers pile up from 0, those of positive values upwards and the others downwards. */
export function layersOf(series: SeriesResult): Layers {
  const { groups, total, stacked, highlight } = series;
  const parts: Omit<Layer, 'bases'>[] = (groups.length > 0 ? groups : [total]).map(
    (group, rank) => ({ ...group, rank }),
  );
  const rest = stacked && groups.length > 0 ? restOf(series) : null;
  if (rest) parts.push({ label: 'Other', path: null, rank: -1, values: rest });

  const above = new Float64Array(total.values.length);
  const below = new Float64Array(total.values.length);
  let [low, high] = [0, 0];
  const reach = (value: number) => {
    if (value < low) low = value;
    if (value > high) high = value;
  };
  const pile = (value: number, at: number) => {
    const side = value < 0 ? below : above;
    const base = stacked ? (side[at] ?? 0) : 0;
    side[at] = base + (value || 0);
    reach(base + value);
    return base;
  };
  const layers = parts.map((part) => ({ ...part, bases: part.values.map(pile) }));
  // One counter may dwarf the rest, so a selected line gets the whole height.
  if (!stacked && highlight?.values.some(Boolean)) [low, high] = [0, 0];
  highlight?.values.forEach(reach);
  return { layers, low, high };
}
