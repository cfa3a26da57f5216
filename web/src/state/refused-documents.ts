// Remembers a view or a board that was refused, since it may lack no more than a look-up's file.

import type { Board } from '../protocol/board.js';
import type { DataSession } from '../protocol/session.js';
import type { View } from '../protocol/view.js';
import { isBoard } from './board-edits.js';
import { isCancellation } from './failures.js';

const refused = new WeakMap<DataSession, View | Board>();

/** Whether a document names a look-up's file. The engine refused it, so it may have any shape. */
function names(document: View | Board, file: string): boolean {
  try {
    const views = isBoard(document) ? document.panels.map(({ view }) => view) : [document];
    return views.some(({ lookups }) => lookups?.some((lookup) => lookup.file === file));
  } catch {
    return false;
  }
}

/** `showing` is the attempt to show the document, and this settles as that does. */
export async function waitingForLookups<T>(
  session: DataSession,
  document: View | Board,
  showing: Promise<T>,
): Promise<T> {
  try {
    return await showing;
  } catch (thrown) {
    if (!isCancellation(thrown)) refused.set(session, document);
    throw thrown;
  }
}

export function takeWaitingFor(session: DataSession, file: string): View | Board | null {
  const document = refused.get(session);
  if (!document || !names(document, file)) return null;
  refused.delete(session);
  return document;
}
