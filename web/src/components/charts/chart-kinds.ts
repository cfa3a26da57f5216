// The kinds of chart: their names, their elements, and which of them a table can have.

import { literal } from 'lit/static-html.js';
import type { TableInfo } from '../../protocol/data-set.js';
import type { FullView } from '../../protocol/view.js';
import './flame-graph.js';
import './heat-map.js';
import './histogram.js';
import './lanes.js';
import './timeline.js';

export const TITLES = {
  timeline: 'Timeline',
  lanes: 'Lanes',
  flame: 'Flame graph',
  histogram: 'Histogram',
  heat_map: 'Heat map',
} as const;

export type Kind = keyof typeof TITLES;

export const TAGS = {
  timeline: literal`tp-timeline`,
  lanes: literal`tp-lanes`,
  flame: literal`tp-flame-graph`,
  histogram: literal`tp-histogram`,
  heat_map: literal`tp-heat-map`,
};

export function kindsOf(table: TableInfo | undefined): Kind[] {
  const { hasTime = false, hasLanes = false } = table ?? {};
  const possible = {
    timeline: hasTime,
    lanes: hasTime && hasLanes,
    flame: true,
    histogram: true,
    heat_map: hasTime,
  };
  return (Object.keys(TITLES) as Kind[]).filter((kind) => possible[kind]);
}

/** The chart that a view shows. Null while it is collapsed. */
export function kindOf({ chart, groups }: FullView, table: TableInfo | undefined): Kind | null {
  if (chart?.kind === 'none') return null;
  const chosen = kindsOf(table).find((kind) => kind === chart?.kind);
  if (chosen) return chosen;
  if (table?.hasTime) return 'timeline';
  return groups.length > 0 ? 'flame' : null;
}
