// Prepares the engine's lanes for drawing: joins them to those on display, and sorts their bars
// into rows, one for each depth of each lane.

import type { LanesResult } from '../../protocol/results.js';
import type { FullView } from '../../protocol/view.js';
import { BarRows } from './bar-rows.js';
import type { Span } from './framing.js';

export interface IndexedLanes extends LanesResult {
  window: Span;
  pixels: number;
  /** The first row of each lane in `bars`. */
  firstRows: number[];
  bars: BarRows;
  /** While this stays the same, the lanes of the answer before are kept. */
  rowsKey: string;
  /** Where those lanes are in this answer. */
  earlierPlaces: number[];
}

type Lanes = LanesResult['lanes'];

/** Labels can repeat, so a lane is known by its label and by how many before it have the same. */
function keysOf(lanes: Lanes): string[] {
  const counts = new Map<string, number>();
  return lanes.map(({ label }) => {
    counts.set(label, (counts.get(label) ?? 0) + 1);
    return `${String(counts.get(label))} ${label}`;
  });
}

/**
 * Adds the lanes of a new window to those on display. None goes and none gets shallower, so a zoom
 * moves no lane under the pointer. `places` and `earlierPlaces` say where each lane has ended up.
 */
function mergeLanes(earlier: Lanes, lanes: Lanes) {
  const [earlierKeys, keys] = [keysOf(earlier), keysOf(lanes)];
  const order = [...earlierKeys];
  let next = 0;
  for (const key of keys) {
    const known = order.indexOf(key);
    if (known < 0) order.splice(next, 0, key);
    next = (known < 0 ? next : known) + 1;
  }
  const merged = order.map((key) => {
    const [old, now] = [earlier[earlierKeys.indexOf(key)], lanes[keys.indexOf(key)]];
    const depthCount = Math.max(old?.depthCount ?? 0, now?.depthCount ?? 0);
    return { label: (now ?? old)?.label ?? '', depthCount };
  });
  const placesOf = (some: string[]) => some.map((key) => order.indexOf(key));
  return { lanes: merged, places: placesOf(keys), earlierPlaces: placesOf(earlierKeys) };
}

/** Everything but time that decides which rows there are. */
function rowsKeyOf(view: FullView): string {
  const { range: _range, baselineRange: _baselineRange, expansion: _expansion, ...rest } = view;
  return JSON.stringify(rest);
}

/** It renumbers `result.laneIndexes` in place. */
export function indexLanes(
  result: LanesResult,
  view: FullView,
  { window, pixels }: Pick<IndexedLanes, 'window' | 'pixels'>,
  earlier: IndexedLanes | null,
): IndexedLanes {
  const { laneIndexes, depths, lefts, rights } = result;
  const rowsKey = rowsKeyOf(view);
  const kept = earlier?.rowsKey === rowsKey ? earlier.lanes : [];
  const { lanes, places, earlierPlaces } = mergeLanes(kept, result.lanes);
  if (places.some((place, lane) => place !== lane)) {
    laneIndexes.forEach((lane, bar) => (laneIndexes[bar] = places[lane] ?? 0));
  }
  let rowCount = 0;
  const firstRows = lanes.map(({ depthCount }) => (rowCount += depthCount) - depthCount);
  const bars = new BarRows(
    lefts.length,
    (bar) => (firstRows[laneIndexes[bar] ?? 0] ?? 0) + (depths[bar] ?? 0),
    (bar) => lefts[bar] ?? 0,
    (bar) => rights[bar] ?? 0,
  );
  return { ...result, window, pixels, rowsKey, lanes, earlierPlaces, firstRows, bars };
}
