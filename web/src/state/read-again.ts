// Reads the open files again: with more files, or with other options, which may give other columns.

import type { DataSetInfo } from '../protocol/data-set.js';
import type { TracepivotError } from '../protocol/errors.js';
import type { Source } from '../protocol/session.js';
import type { FullView } from '../protocol/view.js';
import type { Analysis } from './analysis.js';
import { isPlain } from './board-edits.js';
import type { Desk } from './desk.js';
import { notOpen } from './failures.js';
import type { LiveBoard } from './live-board.js';
import { defaultView } from './starting-view.js';

/** Whether starting afresh would lose nothing that the user has made. */
function isUntouched({ info, view, result, board }: Analysis): boolean {
  const first = info.defaultPreset;
  return (
    !board.history.previous &&
    isPlain(board.document) &&
    result.preset === first.name &&
    view.table === first.view.table
  );
}

/** Keeps the user's view, and shows the columns that are new beside it. */
function viewAfterReading(before: Analysis, info: DataSetInfo): FullView {
  const { view } = before;
  const old = before.table?.columns ?? [];
  const now = info.tables.find(({ id }) => id === view.table)?.columns ?? [];
  const shapeOf = (columns: typeof old) => columns.map(({ name, type }) => [name, type]).join();
  if (shapeOf(old) === shapeOf(now)) return view;
  if (isUntouched(before)) return defaultView(info);
  const known = new Set(old.map(({ name }) => name));
  const added = now.filter(({ name }) => !known.has(name)).map(({ formula }) => ({ formula }));
  return { ...view, columns: [...view.columns, ...added] };
}

export async function addFiles(desk: Desk, added: Source[]): Promise<LiveBoard> {
  const { analysis, sameAgain: request } = desk;
  if (!analysis || !request) throw notOpen();
  const chooseView = isUntouched(analysis) ? defaultView : request.chooseView;
  return desk.replace({ ...request, sources: [...request.sources, ...added], chooseView });
}

/** It keeps the view, if that fits the tables which the files now give. */
export async function reopen(desk: Desk, importOptions = desk.importOptions): Promise<void> {
  const { analysis, request } = desk;
  if (!analysis || !request) return;
  const chooseView = (info: DataSetInfo) =>
    isPlain(analysis.board.document) ? viewAfterReading(analysis, info) : analysis.board.document;
  const onShown = (refusal: TracepivotError | null) => {
    const text = 'Read this way, the data has other columns, so the view starts afresh.';
    if (refusal && !isUntouched(analysis)) desk.setNotice('view', { text });
  };
  await desk.open({ ...request, importOptions, chooseView, onShown });
}
