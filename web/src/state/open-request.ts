// What to open, and the steps that lead from its session to its first board.

import type { Board } from '../protocol/board.js';
import type { DataSetInfo } from '../protocol/data-set.js';
import type { TracepivotError } from '../protocol/errors.js';
import type { DataSession, OpenOptions, Source } from '../protocol/session.js';
import type { View } from '../protocol/view.js';
import { asFailure, isCancellation } from './failures.js';
import type { LiveBoard } from './live-board.js';
import { firstBoard } from './next-view.js';
import { waitingForLookups } from './refused-documents.js';
import { defaultView } from './starting-view.js';

type ChooseView = (info: DataSetInfo, session: DataSession) => View | Board | Promise<View | Board>;

export interface OpenRequest {
  sources: Source[];
  baseline?: Source[];
  /** Small tables for views to look columns up in. */
  lookups?: Source[];
  importOptions?: Record<string, string>;
  /** URLs of modules to run in the worker. Only the host may name them. */
  plugins?: string[];
  /** If it throws or the engine refuses its view, that is reported and the default is shown. */
  chooseView?: ChooseView;
  /** Gets the reason if the chosen view was refused. The caller then reports that, not the desk. */
  onShown?: (refusal: TracepivotError | null) => void;
}

export type OpenSession = (
  sources: Source[],
  options: OpenOptions & Pick<OpenRequest, 'plugins'>,
) => Promise<DataSession>;

export interface Opened {
  board: LiveBoard;
  /** Null if none was asked for, or if it failed. */
  baseline: DataSetInfo | null;
  /** Why the board has the default view, and not the chosen one. */
  refusal: TracepivotError | null;
  /** Of the baseline and the look-ups. The rest opens without them. */
  failures: TracepivotError[];
}

export function isRereadable(source: Source): boolean {
  return !('data' in source && source.data instanceof ReadableStream);
}

/** Opens the baseline, the look-ups and the first board. With `needsChosenView`, a refusal fails. */
export async function openRest(
  session: DataSession,
  request: OpenRequest,
  options: OpenOptions,
  needsChosenView: boolean,
): Promise<Opened> {
  const { signal } = options;
  const failures: TracepivotError[] = [];
  const note = (thrown: unknown) => {
    if (isCancellation(thrown)) throw thrown;
    failures.push(asFailure(thrown));
    return null;
  };
  const { baseline: others = [], lookups = [], chooseView = defaultView } = request;
  const baseline =
    others.length > 0 ? await session.openBaseline(others, options).catch(note) : null;
  for (const source of lookups) await session.openLookup(source, { signal }).catch(note);
  const show = async (choose: ChooseView, compared: Source[]) => {
    const document = await choose(session.info, session);
    return waitingForLookups(session, document, firstBoard(session, document, compared, signal));
  };
  try {
    const board = await show(chooseView, baseline ? others : []);
    return { board, baseline, refusal: null, failures };
  } catch (thrown) {
    if (needsChosenView || isCancellation(thrown)) throw thrown;
    return { board: await show(defaultView, []), baseline, refusal: asFailure(thrown), failures };
  }
}
