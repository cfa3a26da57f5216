// "Export report": the same page as the command writes, from what is open.

import { engineUrl, libraryUrls, reportUrls, workerUrl } from '../client/assets.js';
import { reportPage, type Part, type PartOfFile } from '../client/report-page.js';
import type { LibraryName } from '../libraries/index.js';
import { TracepivotError } from '../protocol/errors.js';
import type { Source } from '../protocol/session.js';
import { sourceName, type UnreadableSource } from '../protocol/sources.js';
import type { Desk } from './desk.js';
import { notOpen } from './failures.js';

async function fetched(url: string | URL): Promise<Response> {
  const response = await fetch(url).catch(() => null);
  if (response?.ok) return response;
  throw new TracepivotError(
    'network',
    `The report needs ${String(url).slice(0, 200)}, which cannot be fetched.`,
  );
}

function partAt(url: string | URL): Part {
  return async () => (await fetched(url)).body ?? new Blob([]).stream();
}

function partOf(source: Source): PartOfFile {
  const name = sourceName(source);
  if ('failure' in source) return { name, failure: (source as UnreadableSource).failure };
  if ('url' in source) return { name, part: partAt(source.url) };
  const data = 'data' in source ? source.data : source;
  if (data instanceof Blob) return { name, part: () => data.stream() };
  if (data instanceof Uint8Array) return { name, part: () => new Blob([data.slice()]).stream() };
  throw new TracepivotError('input', `A report holds files, and ${name} did not come from one.`);
}

function base64(bytes: Blob): Promise<string> {
  const reader = new FileReader();
  reader.readAsDataURL(bytes);
  return new Promise((resolve, reject) => {
    reader.onerror = () =>
      reject(reader.error ?? new Error('The browser cannot read its own data.'));
    reader.onload = () => resolve((reader.result as string).replace(/^[^,]*,?/, ''));
  });
}

export function canExportReport(desk: Desk): boolean {
  return desk.canReopen && reportUrls() !== null;
}

export async function reportStream({
  board,
  request,
  importOptions,
}: Desk): Promise<ReadableStream<Uint8Array>> {
  const urls = reportUrls();
  if (!board || !request || !urls) throw notOpen();
  if (!isSecureContext) {
    throw new TracepivotError(
      'input',
      'A browser writes a report only on HTTPS or localhost. Use `tracepivot report`.',
    );
  }
  const product = {
    script: await (await fetched(urls.script)).text(),
    notices: await (await fetched(urls.notices)).text(),
    engine: partAt(engineUrl()),
    worker: partAt(workerUrl()),
    library: (name: LibraryName) => partAt(libraryUrls()[name] ?? name),
    base64,
  };
  const pieces = reportPage(product, {
    files: request.sources.map(partOf),
    baseline: request.baseline?.map(partOf) ?? [],
    lookups: request.lookups?.map(partOf) ?? [],
    plugins: request.plugins?.map(partAt) ?? [],
    libraries: (await board.session.loadedLibraries()) as LibraryName[],
    importOptions,
    shown: board.document,
  })[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      const next = await pieces.next();
      if (next.done) controller.close();
      else controller.enqueue(new TextEncoder().encode(next.value));
    },
  });
}
