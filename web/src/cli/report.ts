import { createWriteStream, existsSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { causeOf, statOf } from '../api/node-environment.js';
import { TracepivotError } from '../protocol/errors.js';
import { UsageError, type Arguments } from './arguments.js';
import { ExitCode } from './flags.js';
import { listOpening, openBaseline, openFiles, type Opening } from './inputs.js';
import { reportPage } from './report-page.js';
import { print, warnOfDiagnostics } from './terminal.js';
import { viewFromFlags } from './view-flags.js';

function isAmongInputs(output: string, { files, baseline, plugins }: Opening): boolean {
  if (!existsSync(output)) return false;
  const target = statOf(output);
  return [...files, ...baseline, ...plugins]
    .map(({ path }) => statOf(path))
    .some(({ dev, ino }) => dev === target.dev && ino === target.ino);
}

export async function report(args: Arguments): Promise<number> {
  const output = args.one('output');
  if (!output) throw new UsageError('`report` needs a file to write: -o report.html');
  const opening = listOpening(args);
  if (isAmongInputs(output, opening)) throw new UsageError(`${output} is also an input.`);

  // A page that would open with an error is not written.
  const session = await openFiles(args);
  const diagnostics = session.info.diagnostics.concat(await openBaseline(session, args));
  const { view } = await session.setView(await viewFromFlags(session, args));
  warnOfDiagnostics(diagnostics);
  session.close();

  if (output === '-') {
    for await (const piece of reportPage(opening, view)) if (!(await print(piece))) break;
    return ExitCode.success;
  }
  await pipeline(reportPage(opening, view), createWriteStream(output)).catch((thrown: unknown) => {
    throw new TracepivotError('input', `Cannot write ${output}: ${causeOf(thrown)}.`);
  });
  return ExitCode.success;
}
