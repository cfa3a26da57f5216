// Shows a board that comes from elsewhere, and may have been made on other files.

import type { Board } from '../protocol/board.js';
import type { Source } from '../protocol/session.js';
import { sameJson, withoutTimes } from './board-edits.js';
import type { Desk } from './desk.js';
import { notOpen } from './failures.js';
import { fileSetOf, fileSetOfList, fileSetText, likeness, optionsText } from './file-set.js';
import { waitingForLookups } from './refused-documents.js';

/** A copy under another name is the same file, but a newer file under the same name is not. */
function isMadeOn({ files }: Board, sources: Source[]): boolean {
  const [wanted, open] = [fileSetOfList(files), fileSetOf(sources)];
  return (
    !wanted || likeness(wanted, open) === 'same' || (!!wanted.size && wanted.size === open?.size)
  );
}

/** Says in what way the open data differs from what a board was made on. */
export function noteOtherFiles(desk: Desk, board: Board): void {
  const [files, baseline] = [fileSetOfList(board.files), fileSetOfList(board.baseline)];
  const options = optionsText(board.importOptions);
  const notes = [
    files &&
      !isMadeOn(board, desk.request?.sources ?? []) &&
      `This board was made on ${fileSetText(files)}. Its times and notes may not fit what is open.`,
    options &&
      options !== optionsText(desk.importOptions) &&
      `The board's files were read with ${options}, and these are not.`,
    baseline &&
      !desk.baseline &&
      `The board compares with ${fileSetText(baseline)}. Open that by “Compare with…”.`,
  ].filter(Boolean);
  const timeless = withoutTimes(board);
  const action = {
    label: 'Leave out its times',
    run: () => desk.attempt(showBoard(desk, { ...timeless, files: undefined })),
  };
  const offersAction = !isMadeOn(board, desk.request?.sources ?? []) && !sameJson(timeless, board);
  desk.setNotice(
    'board',
    notes.length > 0 ? { text: notes.join(' '), action: offersAction ? action : undefined } : null,
  );
}

/** Whether the open files are the board's, but were read in another way. */
function needsReadingAgain(desk: Desk, board: Board): boolean {
  const differs = optionsText(board.importOptions) !== optionsText(desk.importOptions);
  const isAsked = board.importOptions !== undefined || board.files !== undefined;
  return isAsked && differs && desk.canReopen && isMadeOn(board, desk.request?.sources ?? []);
}

/** The files are read again only if the board says that they were read in another way. */
export async function showBoard(desk: Desk, document: Board): Promise<void> {
  const { board, request } = desk;
  if (!board || !request) throw notOpen();
  const checked = await board.session.checkBoard(document);
  if (needsReadingAgain(desk, checked)) {
    const importOptions = checked.importOptions ?? {};
    const again = { ...request, importOptions, chooseView: () => checked, onShown: undefined };
    await desk.replace(again, { needsChosenView: true });
  } else {
    await waitingForLookups(board.session, checked, board.replace(checked));
  }
  noteOtherFiles(desk, checked);
}
