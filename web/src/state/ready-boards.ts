// The views and boards that the page offers as the next step of an investigation.

import { BOARD_VERSION, type Board, type Panel } from '../protocol/board.js';
import type { DataSetInfo, TableInfo } from '../protocol/data-set.js';
import type { RowPlace } from '../protocol/results.js';
import { VIEW_VERSION, type During, type FullView, type ViewRange } from '../protocol/view.js';
import type { Analysis } from './analysis.js';
import { sameJson } from './board-edits.js';
import { quoteText } from './formula-text.js';

/** From the machine down to the code. Other tables follow in their own order. */
const TABLE_ORDER = ['cpu_slices', 'thread_states', 'slices', 'samples', 'counters'];
const DRAWN_AS_LANES = ['thread_states', 'slices'];

function overviewPanel({ id, label, hasLanes, presets }: TableInfo): Panel[] {
  const view = presets[0]?.view;
  const kind = hasLanes && DRAWN_AS_LANES.includes(id) ? 'lanes' : 'timeline';
  const title = id === 'cpu_slices' ? 'CPU use' : label;
  return view
    ? [{ title, view: { ...view, chart: { ...view.chart, kind } }, hidesTable: true }]
    : [];
}

/** A chart of each table that has times. Null unless there are several. */
export function overviewBoard({ tables }: DataSetInfo, range?: ViewRange): Board | null {
  const rank = ({ id }: TableInfo) =>
    TABLE_ORDER.includes(id) ? TABLE_ORDER.indexOf(id) : Infinity;
  const timed = tables.filter(({ hasTime, rowCount }) => hasTime && rowCount > 0);
  if (timed.length < 2) return null;
  const panels = timed.sort((a, b) => rank(a) - rank(b) || 0).flatMap(overviewPanel);
  return { version: BOARD_VERSION, range, panels };
}

/**
 * Asks what happened during some of a view's rows. The filter that chose them, say `name = 'Frame'`,
 * would now hide all else. The preset's own takes its place, such as `kind = 'sync'`, without which
 * waits would add to self time. A list of rows gives way to the table's first grouping.
 */
export function viewDuring(view: FullView, during: During, table: TableInfo): FullView {
  const grouped = table.presets.find((preset) => preset.view.groups.length > 0)?.view;
  const base = view.groups.length > 0 || !grouped ? view : grouped;
  const presets = table.presets.map((preset) => preset.view);
  const { filter } =
    presets.find((preset) => preset.filter === base.filter) ??
    presets.find((preset) => sameJson(preset.columns, base.columns)) ??
    {};
  const { range, baselineRange } = view;
  return {
    ...base,
    filter,
    having: undefined,
    focus: undefined,
    range,
    baselineRange,
    during,
  };
}

export interface Waking {
  waker: string;
  time: bigint;
  /** The waker's own states, up to that moment and a little beyond. */
  panel: Panel;
}

/** Who ended a wait of `thread_states`, and when. Null if the trace does not say. */
export async function wakingOf(
  analysis: Analysis,
  { filter, span }: RowPlace,
): Promise<Waking | null> {
  const { table } = analysis.view;
  if (table !== 'thread_states' || !span || !filter) return null;
  const columns = ['waker', 'waker@tid', "state = 'Runnable'", 'file'];
  const { rows } = await analysis.session.query({ version: VIEW_VERSION, table, filter, columns });
  const [waker, tid, isRunnable, file] = rows[0] ?? [];
  if (typeof waker !== 'string' || typeof tid !== 'bigint') return null;
  // A thread that has been woken waits for a CPU, so that wait begins at the waking.
  const time = isRunnable ? span.start : span.end;
  const length = span.end - span.start + 1n;
  const range = {
    start: String(time > length ? time - length : 0n),
    end: String(time + length / 4n + 1n),
  };
  const view = {
    version: VIEW_VERSION,
    table,
    filter: `thread@tid = ${tid}${analysis.info.files.length > 1 ? ` and file = ${quoteText(String(file))}` : ''}`,
    sort: [{ formula: 'start' }],
    range,
    chart: { kind: 'lanes' as const },
  };
  return { waker, time, panel: { title: `${waker}, which ended the wait`, view } };
}
