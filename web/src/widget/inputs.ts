import { TracepivotError } from '../protocol/errors.js';
import type { Source } from '../protocol/session.js';

type OneInput = string | URL | ArrayBuffer | Uint8Array | ReadableStream<Uint8Array> | Source;

/** A string is a URL. Several inputs open as one data set. */
export type LoadInput = OneInput | readonly OneInput[] | FileList;

const SOURCE_KEYS = ['url', 'data', 'table'];

function sourceOf(input: OneInput): Source {
  if (typeof input === 'string' || input instanceof URL) return { url: String(input) };
  const data = input instanceof ArrayBuffer ? new Uint8Array(input) : input;
  if (data instanceof Uint8Array || data instanceof ReadableStream) return { name: '', data };
  if (data instanceof Blob || SOURCE_KEYS.some((key) => key in Object(data))) return data;
  throw new TracepivotError(
    'input',
    'An input is a URL, a File or Blob, bytes, a stream, {name, data} or {table}.',
  );
}

export function sourcesOf(input: LoadInput): Source[] {
  const isMany = Array.isArray(input) || input instanceof FileList;
  return (isMany ? Array.from(input as ArrayLike<OneInput>) : [input as OneInput]).map(sourceOf);
}
