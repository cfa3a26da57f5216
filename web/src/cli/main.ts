#!/usr/bin/env node
// The `tracepivot` command.

import { version } from '../../../package.json';
import { TracepivotError } from '../protocol/errors.js';
import { messageOf } from '../protocol/messages.js';
import { Arguments, UsageError } from './arguments.js';
import { ExitCode, type Command } from './flags.js';
import { helpText } from './help.js';
import { query } from './query.js';
import { report } from './report.js';
import { serve } from './serve.js';
import { tables } from './tables.js';
import { print, warn } from './terminal.js';

const RUNNERS: Record<Command, (args: Arguments) => Promise<number>> = {
  serve,
  tables,
  query,
  report,
};
const QUOTED_CHARACTERS = 80;

/** With several formulas on a command line, the message has to say which is wrong. */
function placeOf(thrown: unknown): string {
  if (!(thrown instanceof TracepivotError) || !thrown.location?.formula) return '';
  const { formula, position } = thrown.location;
  const start = Math.max(0, position - QUOTED_CHARACTERS / 2);
  const characters = Array.from(formula);
  const quoted = characters.slice(start, start + QUOTED_CHARACTERS).join('');
  const isCut = start + QUOTED_CHARACTERS < characters.length;
  return `In \`${start > 0 ? '...' : ''}${quoted}${isCut ? '...' : ''}\` at ${position + 1}: `;
}

async function run(): Promise<number> {
  const args = new Arguments(process.argv.slice(2));
  if (!args.has('help') && !args.has('version')) return RUNNERS[args.command](args);
  await print(args.has('help') ? helpText(args.command) : `${version}\n`);
  return ExitCode.success;
}

function fail(thrown: unknown): number {
  warn(placeOf(thrown) + messageOf(thrown));
  return thrown instanceof UsageError ? ExitCode.usage : ExitCode.failure;
}

// print() hears of a failed write from its callback.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
process.on('uncaughtException', (thrown) => process.exit(fail(thrown)));
process.exitCode = await run().catch(fail);
