// Shows a preset in place of the user's view, with what carries over from that view.

import type { DataSession } from '../protocol/session.js';
import type { During, FullView } from '../protocol/view.js';
import type { Analysis } from './analysis.js';
import { sameJson } from './board-edits.js';
import type { Desk } from './desk.js';
import { expandTo } from './expansion.js';

/** A deeper path would leave no room on the screen for the names at its end. */
const DEEPEST_HOT_PATH = 24;

/** A table without times can hold no regions, so they wait here for the next that can. */
const userRegions = new WeakMap<Analysis, During | undefined>();

/** The user's regions go on to the next table, but those that came with a preset do not. */
function regionsToKeep(analysis: Analysis, nextTable: string): During | undefined {
  const { info, table, view } = analysis;
  if (table?.hasTime) {
    const isOfPreset = table.presets.some((preset) => sameJson(preset.view.during, view.during));
    userRegions.set(analysis, isOfPreset ? undefined : view.during);
  }
  const next = info.tables.find(({ id }) => id === nextTable);
  return next?.hasTime ? userRegions.get(analysis) : undefined;
}

/** Fills in what a preset leaves to the data: the columns of a list of rows, or a call tree's hot path. */
async function firstLookAt(session: DataSession, preset: FullView): Promise<FullView> {
  if (preset.columns.length > 0 && preset.chart?.kind !== 'flame') return preset;
  const handle = await session.openView(preset);
  try {
    const { filledView, view, keys } = handle.result;
    if (keys[0]?.type !== 'path') return filledView ?? view;
    return expandTo(view, (await handle.hottestPath(0)).slice(0, DEEPEST_HOT_PATH));
  } finally {
    handle.close();
  }
}

/** It keeps the user's range and regions. Its groups are compared if there is a baseline. */
export async function showPreset({ analysis, baseline }: Desk, preset: FullView): Promise<void> {
  if (!analysis) return;
  const { session, board } = analysis;
  const { table, lookups, transforms, run, baselineRange } = analysis.view;
  const isSameTable = preset.table === table;
  const view = {
    ...preset,
    ...(isSameTable && { lookups, transforms }),
    range: analysis.view.range ?? board.document.range,
    baselineRange,
    during: preset.during ?? regionsToKeep(analysis, preset.table),
    run: isSameTable || run?.formula === 'file' ? run : undefined,
  };
  const isCompared =
    (baseline ?? baselineRange) && view.groups.length > 0 && view.table !== 'diagnostics';
  if (isCompared) await analysis.apply(await session.comparisonOf(view));
  else await analysis.change(() => firstLookAt(session, view));
}
