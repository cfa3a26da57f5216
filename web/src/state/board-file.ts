// A board as it leaves the page and comes back: with the files that it needs, and how to read them.

import { BOARD_VERSION, type Board, type BoardFile } from '../protocol/board.js';
import { TracepivotError } from '../protocol/errors.js';
import type { Source } from '../protocol/session.js';
import { sourceName } from '../protocol/sources.js';
import type { Desk } from './desk.js';
import { sizeOf } from './file-set.js';

function listOf(sources: Source[] = []): BoardFile[] | undefined {
  const files = sources.map((source) => ({ name: sourceName(source), size: sizeOf(source) }));
  return files.length > 0 ? files : undefined;
}

/** Null if nothing is open. */
export function portableBoard({ board, request, importOptions }: Desk): Board | null {
  if (!board || !request) return null;
  const whole = {
    ...board.document,
    files: listOf(request.sources),
    baseline: listOf(request.baseline),
    importOptions: Object.keys(importOptions).length > 0 ? importOptions : undefined,
  };
  // Without the members that are undefined.
  return JSON.parse(JSON.stringify(whole)) as Board;
}

/** Checks only that it is a board of a known version. The engine validates the rest. */
export function parseBoard(text: string): Board {
  let value: Partial<Board> | null;
  try {
    value = JSON.parse(text) as Partial<Board> | null;
  } catch {
    throw new TracepivotError('view', 'This board is damaged: it is not valid JSON.');
  }
  if (typeof value?.version === 'number' && value.version > BOARD_VERSION) {
    const versions = `version ${value.version}; this one reads ${BOARD_VERSION}`;
    throw new TracepivotError('view', `This board is from a newer Tracepivot (${versions}).`);
  }
  if (!Array.isArray(value?.panels)) {
    throw new TracepivotError('view', 'This is not a Tracepivot board: it has no panels.');
  }
  return value as Board;
}
