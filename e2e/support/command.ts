// The built command and Node API, as someone who has installed the package meets them.

import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import type * as NodeApi from '../../web/src/api/node.js';
import { distFolder, expect, test as base } from './test.js';

export const COMMAND = join(distFolder, 'node', 'cli.js');
export const API_URL = pathToFileURL(join(distFolder, 'node', 'api.js')).href;

export const open: typeof NodeApi.open = async (sources, options) =>
  ((await import(API_URL)) as typeof NodeApi).open(sources, options);

export interface Finished {
  code: number | null;
  stdout: string;
  stderr: string;
}

export async function finished(child: ChildProcessWithoutNullStreams): Promise<Finished> {
  const streams = [text(child.stdout), text(child.stderr)] as const;
  const [stdout, stderr] = await Promise.all([...streams, once(child, 'close')]);
  return { code: child.exitCode, stdout, stderr };
}

interface Fixtures {
  /** Starts the command in the folder of `writeInput`. It is ended with the test. */
  start: (...args: string[]) => ChildProcessWithoutNullStreams;
  run: (...args: string[]) => Promise<Finished>;
  /** The rows of a `query` that must succeed. */
  queryRows: (...args: string[]) => Promise<unknown[][]>;
  /** Serves the app on a free port, and returns its URL. */
  serveApp: (...args: string[]) => Promise<string>;
}

export const test = base.extend<Fixtures>({
  // oxlint-disable-next-line no-empty-pattern
  start: async ({}, use, testInfo) => {
    const children: ChildProcessWithoutNullStreams[] = [];
    await use((...args) => {
      const child = spawn(process.execPath, [COMMAND, ...args], { cwd: testInfo.outputPath() });
      children.push(child);
      return child;
    });
    for (const child of children) child.kill();
  },

  run: ({ start }, use) => use((...args) => finished(start(...args))),

  queryRows: ({ run }, use) =>
    use(async (...args) => {
      const { code, stdout, stderr } = await run('query', ...args, '--format', 'json');
      expect(code, stderr).toBe(0);
      return (JSON.parse(stdout) as { rows: unknown[][] }).rows;
    }),

  serveApp: ({ start }, use) =>
    use(async (...args) => {
      const child = start(...args, '--port', '0', '--no-open');
      const [line] = (await once(child.stdout, 'data')) as [Buffer];
      return /http:\S+/.exec(line.toString())?.[0] ?? '';
    }),
});

/** A line with no quoting: a space always starts the next argument. */
export function words(line: string): string[] {
  return line.split(' ');
}

export function bytesSource(name: string, content: string | Uint8Array) {
  return { name, data: typeof content === 'string' ? new TextEncoder().encode(content) : content };
}

/** Opens sources for one query, and gives its rows and the diagnostics. */
export async function answer(
  sources: Parameters<typeof open>[0],
  view: Omit<NodeApi.View, 'version'>,
  options?: NodeApi.EngineOptions,
) {
  const engine = await open(sources, options);
  try {
    return { ...engine.info, ...(await engine.query({ version: 1, ...view })) };
  } finally {
    engine.close();
  }
}

/** CSV whose `n` counts from 1, so that the sum of a prefix of it is known. */
export function numberedLines(count: number): string {
  const lines = Array.from({ length: count }, (_, index) => `${index + 1},item number ${index}\n`);
  return `n,name\n${lines.join('')}`;
}

export { expect };
