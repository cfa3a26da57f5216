// Adding a look-up to the view, and taking it out again.

import { TracepivotError } from '../protocol/errors.js';
import type { LookupCheck, LookupInfo } from '../protocol/results.js';
import type { Source } from '../protocol/session.js';
import { sourceName } from '../protocol/sources.js';
import type { Field, FullView, ViewLookup } from '../protocol/view.js';
import type { Analysis } from './analysis.js';
import type { Desk } from './desk.js';
import { takeWaitingFor, waitingForLookups } from './refused-documents.js';

/** A larger file that is dropped is meant to be opened. */
const MAX_DROPPED_BYTES = 16e6;
/** How many of a new look-up's columns the table shows at once. */
const SHOWN_COLUMNS = 4;

export interface LookupOffer {
  info: LookupInfo;
  /** Values for `on`, best first. */
  keys: string[];
}

function othersOf({ lookups = [] }: FullView, file: string): ViewLookup[] {
  return lookups.filter((lookup) => lookup.file !== file);
}

function withLookup(view: FullView, lookup: ViewLookup): FullView {
  return { ...view, lookups: [...othersOf(view, lookup.file), lookup] };
}

/** Adds a look-up, and shows the first few of its columns if it is new. */
export function withLookupShown(view: FullView, lookup: ViewLookup, check: LookupCheck): FullView {
  const isNew = !view.lookups?.some(({ file }) => file === lookup.file);
  const added = check.columns.slice(0, isNew ? SHOWN_COLUMNS : 0).map((formula) => ({ formula }));
  return { ...withLookup(view, lookup), columns: [...view.columns, ...added] };
}

/** Its columns go with it. A formula that uses one makes the engine refuse the view. */
export async function removeLookup(analysis: Analysis, lookup: ViewLookup): Promise<void> {
  const { columns, keyColumn } = await analysis.session.checkLookup(analysis.view, lookup);
  const stays = ({ formula }: Field) => formula !== keyColumn && !columns.includes(formula);
  await analysis.change((view) => ({
    ...view,
    lookups: othersOf(view, lookup.file),
    groups: view.groups.filter(stays),
    columns: view.columns.filter(stays),
    sort: view.sort.filter(stays),
  }));
}

/** Opens a file for looking up. Null if a view uses it already, or was waiting for it. */
export async function offerLookup(desk: Desk, source: Source): Promise<LookupOffer | null> {
  const { analysis, info } = await desk.openLookup(source);
  const { session, board, view } = analysis;
  const waiting = takeWaitingFor(session, info.file);
  if (waiting) {
    await waitingForLookups(session, waiting, board.show(waiting));
  } else if (view.lookups?.some(({ file }) => file === info.file)) {
    await board.refreshAfter(() => analysis.apply(view, { minor: true }));
  } else {
    return { info, keys: await session.suggestLookupKeys(view, info.file) };
  }
  return null;
}

export async function addLookup(desk: Desk, sources: Source[], on?: string): Promise<void> {
  const [source, ...others] = sources;
  if (!source || others.length > 0) throw new TracepivotError('input', 'A look-up is one file.');
  const { analysis, info } = await desk.openLookup(source);
  const key = on ?? (await analysis.session.suggestLookupKeys(analysis.view, info.file))[0];
  if (key === undefined) {
    throw new TracepivotError('input', `No column of ${info.file} looks like a key. Give one.`);
  }
  await analysis.change((view) => withLookup(view, { file: info.file, on: key }));
}

export function mayBeLookup(source: Source): boolean {
  const size = 'data' in source && source.data instanceof Blob ? source.data.size : Infinity;
  return size <= MAX_DROPPED_BYTES && /\.[ct]sv$/i.test(sourceName(source));
}

/** A file is offered if it has a key and a new column. Another day's log has no new column. */
export function isWorthOffering({ info, keys }: LookupOffer, { table }: Analysis): boolean {
  const known = new Set(table?.columns.map(({ name }) => name));
  return keys.length > 0 && info.columns.some((name) => !known.has(name));
}
