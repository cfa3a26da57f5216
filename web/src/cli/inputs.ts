// The files that a command line names, with its folders expanded.

import { readdirSync, statSync } from 'node:fs';
import { basename, join, relative, sep } from 'node:path';
import type { NodeSource } from '../api/engine.js';
import { causeOf, locateModule, nodeEnvironment, statOf } from '../api/node-environment.js';
import { TracepivotError } from '../protocol/errors.js';
import { isClutter } from '../protocol/sources.js';
import { openEngineSession } from '../worker/open.js';
import { UsageError, type Arguments } from './arguments.js';

const STANDARD_INPUT = '-';

export interface NamedFile {
  name: string;
  path: string;
}

export interface Opening {
  files: NamedFile[];
  baseline: NamedFile[];
  plugins: NamedFile[];
  importOptions: Record<string, string>;
}

/** Links to files count. Links to folders do not, since they can form a cycle. */
function filesUnder(root: string): NamedFile[] {
  const paths: string[] = [];
  const folders = [root];
  for (const folder of folders) {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const path = join(folder, entry.name);
      if (isClutter(entry.isDirectory() ? `${entry.name}/` : entry.name)) continue;
      if (entry.isDirectory()) folders.push(path);
      else if (statSync(path, { throwIfNoEntry: false })?.isFile()) paths.push(path);
    }
  }
  return paths.sort().map((path) => ({ name: relative(root, path).replaceAll(sep, '/'), path }));
}

function expand(path: string): NamedFile[] {
  if (path === STANDARD_INPUT || !statOf(path).isDirectory()) {
    return [{ name: basename(path), path }];
  }
  let files: NamedFile[];
  try {
    files = filesUnder(path);
  } catch (thrown) {
    throw new TracepivotError('input', `Cannot list ${path}: ${causeOf(thrown)}.`);
  }
  if (files.length === 0) throw new TracepivotError('input', `The folder ${path} is empty.`);
  return files;
}

/** A file is called by its name, or by its path if another has the same name. */
function listFiles(paths: string[]): NamedFile[] {
  const files = paths.flatMap(expand);
  const uses = new Map<string, number>();
  for (const { name } of files) uses.set(name, (uses.get(name) ?? 0) + 1);
  return files.map(({ name, path }) => ({ name: uses.get(name) === 1 ? name : path, path }));
}

function listRegularFiles(paths: string[]): NamedFile[] {
  const files = listFiles(paths);
  const pipe = files.find(({ path }) => path === STANDARD_INPUT || !statOf(path).isFile());
  if (pipe) throw new UsageError(`${pipe.path} is not a regular file. Save it to one first.`);
  return files;
}

function pluginFile(path: string): NamedFile {
  if (!statOf(path).isFile())
    throw new UsageError(`--plugin takes a file, and ${path} is not one.`);
  return { name: basename(path), path };
}

/** For the commands whose files a page will read. */
export function listOpening(args: Arguments): Opening {
  return {
    files: listRegularFiles(args.files),
    baseline: listRegularFiles(args.all('baseline')),
    plugins: args.all('plugin').map(pluginFile),
    importOptions: args.importOptions(),
  };
}

/** The stream of `Readable.toWeb` throws out of turn if it is cancelled while data still flows. */
function standardInput(): NodeSource {
  const chunks = (process.stdin as AsyncIterable<Uint8Array>)[Symbol.asyncIterator]();
  const data = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const next = await chunks.next();
      if (next.done) controller.close();
      else controller.enqueue(next.value);
    },
    // Ending the iterator would wait for a writer that has stalled.
    cancel: () => void process.stdin.destroy(),
  });
  return { name: 'stdin', data };
}

function sourcesOf(paths: string[]): NodeSource[] {
  return listFiles(paths).map((file) => (file.path === STANDARD_INPUT ? standardInput() : file));
}

export function openFiles(args: Arguments) {
  if (args.files.length === 0) throw new UsageError(`\`${args.command}\` needs a file to read.`);
  const paths = [...args.files, ...args.all('baseline')];
  if (paths.indexOf(STANDARD_INPUT) !== paths.lastIndexOf(STANDARD_INPUT)) {
    throw new UsageError('Standard input can be read only once.');
  }
  const megabytes = args.integer('memory-budget', 1);
  return openEngineSession(nodeEnvironment, sourcesOf(args.files), {
    importOptions: args.importOptions(),
    plugins: args.all('plugin').map((path) => locateModule(pluginFile(path).path)),
    memoryBudget: megabytes && megabytes * 1e6,
  });
}

export type FileSession = Awaited<ReturnType<typeof openFiles>>;

/** Returns the baseline's diagnostics. */
export async function openBaseline(session: FileSession, args: Arguments) {
  if (!args.has('baseline')) return [];
  const options = { importOptions: args.importOptions() };
  return (await session.openBaseline(sourcesOf(args.all('baseline')), options)).diagnostics;
}
