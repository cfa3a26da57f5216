import { spawn } from 'node:child_process';
import type { Arguments } from './arguments.js';
import { ExitCode } from './flags.js';
import { listOpening } from './inputs.js';
import { startServer } from './server.js';
import { print } from './terminal.js';

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'open', win32: 'explorer.exe' };

/** Where there is no browser, the printed URL has to do. */
function openBrowser(url: string): void {
  spawn(OPENERS[process.platform] ?? 'xdg-open', [url], { stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
}

/** The server keeps the process alive after this returns. */
export async function serve(args: Arguments): Promise<number> {
  const url = await startServer(listOpening(args), args.integer('port', 0, 65_535));
  await print(`Tracepivot is at ${url} (Ctrl+C stops it)\n`);
  if (!args.has('no-open')) openBrowser(url);
  return ExitCode.success;
}
