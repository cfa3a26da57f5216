// Starts, changes and ends a comparison: with other files, with another range, or of repeated runs.

import type { Source } from '../protocol/session.js';
import type { ViewRange } from '../protocol/view.js';
import type { Analysis } from './analysis.js';
import type { Desk } from './desk.js';
import { notOpen } from './failures.js';
import { againstFiles, withoutComparison } from './next-view.js';

export async function compareWithFiles(desk: Desk, baseline: Source[]): Promise<void> {
  const { analysis } = desk;
  if (!analysis) throw notOpen();
  const { session } = analysis;
  await desk.setBaseline(session, baseline);
  await analysis.board.refreshAfter(async () => {
    const view = await withoutComparison(session, analysis.view);
    await analysis.apply(await againstFiles(session, view));
  });
}

export async function compareRanges(
  { analysis }: Desk,
  range: ViewRange,
  baselineRange: ViewRange,
) {
  if (!analysis) return;
  const { session } = analysis;
  const view = { ...(await withoutComparison(session, analysis.view)), range, baselineRange };
  await analysis.apply(await session.comparisonOf(view));
}

export async function endComparison(desk: Desk): Promise<void> {
  const { analysis } = desk;
  if (!analysis) return;
  // This fails, and so keeps the baseline, if the view cannot be computed at all.
  await analysis.change((view) => withoutComparison(analysis.session, view));
  if (!desk.baseline) return;
  await desk.setBaseline(analysis.session, []);
  await analysis.board.refreshAfter(() => analysis.apply(analysis.view, { minor: true }));
}

/** `run` is the formula that says which rows are one run. Without it, the sides are summed. */
export function compareRuns(analysis: Analysis, run: string | undefined): Promise<void> {
  const { session, result } = analysis;
  return analysis.change(async (view) => {
    const plain = await session.editView(view, { kind: 'stop_comparing' });
    const next = { ...plain, run: run === undefined ? undefined : { formula: run } };
    return result.compared ? session.comparisonOf(next) : next;
  });
}
