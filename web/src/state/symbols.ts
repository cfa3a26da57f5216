// What a native profile cannot show by itself, and the files that name its functions.

import type { DataSetInfo, Diagnostic } from '../protocol/data-set.js';
import type { Source } from '../protocol/session.js';
import type { OpenSession } from './open-request.js';

export const MISSING_SYMBOLS = 'missing_symbols';

/** The table whose numbers or labels would mislead without each of these diagnostics in sight. */
const TABLE_OF_CAVEAT: Record<string, string> = {
  [MISSING_SYMBOLS]: 'samples',
  symbols_of_another_build: 'samples',
  stacks_not_unwound: 'samples',
  no_pdb_symbols: 'samples',
  no_wakes: 'thread_states',
};

/** The first of each kind. Missing symbols are left out if they affect too few samples to warn of. */
export function caveatsOf({ diagnostics }: DataSetInfo, table: string): Diagnostic[] {
  const caveats = diagnostics.filter(
    ({ kind, severity }) =>
      TABLE_OF_CAVEAT[kind] === table && (kind !== MISSING_SYMBOLS || severity !== 'note'),
  );
  return caveats.filter(({ kind }, at) => caveats.findIndex((first) => first.kind === kind) === at);
}

export function takesSymbols({ files }: DataSetInfo): boolean {
  return files.some(({ format }) => format === 'perfdata' || format === 'firefox');
}

export function isSymbolFile({ format }: { format: string }): boolean {
  return format === 'elf' || format === 'symbols';
}

/**
 * Only an open session names its files' formats, and the engine refuses files that give no table.
 * So they open beside a table of one cell, which spares reading the recording again to find out.
 */
export async function areSymbols(openSession: OpenSession, sources: Source[]): Promise<boolean> {
  const table = { id: 'none', columns: [{ name: 'none', values: [0] }] };
  const session = await openSession([{ table }, ...sources], {});
  session.close();
  return session.info.files.some(isSymbolFile);
}
