// The first board of a session, and a view with and without its comparison.

import type { Board } from '../protocol/board.js';
import type { DataSession, Source } from '../protocol/session.js';
import type { FullView, View } from '../protocol/view.js';
import { isBoard } from './board-edits.js';
import { hasComparison } from './fields.js';
import { LiveBoard } from './live-board.js';
import { withoutRecordingZoom } from './starting-view.js';

export async function withoutComparison(session: DataSession, view: FullView): Promise<FullView> {
  const plain = await session.editView(view, { kind: 'stop_comparing' });
  return { ...plain, baselineRange: undefined };
}

/** Drops the automatic zoom to one trace's recording, which would crop the other side. */
export function againstFiles(session: DataSession, view: FullView): Promise<FullView> {
  return session.comparisonOf(withoutRecordingZoom(session.info, view));
}

/** With a baseline, a view that compares nothing gives way to its comparison. */
export async function firstBoard(
  session: DataSession,
  document: View | Board,
  baseline: Source[],
  signal?: AbortSignal,
): Promise<LiveBoard> {
  if (isBoard(document)) return LiveBoard.open(session, document, baseline, signal);
  const handle = await session.openView(document, signal);
  const { view } = handle.result;
  try {
    if (baseline.length > 0 && !hasComparison(view)) {
      await handle.setView(await againstFiles(session, view), signal);
    }
  } catch (thrown) {
    handle.close();
    throw thrown;
  }
  return LiveBoard.around(session, handle, baseline);
}
