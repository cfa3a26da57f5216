import type { Source } from '../protocol/session.js';

type OneInput = string | URL | ArrayBuffer | Uint8Array | ReadableStream<Uint8Array> | Source;

/** A string is a URL. Several inputs open as one data set. */
export type LoadInput = OneInput | readonly OneInput[] | FileList;

function sourceOf(input: OneInput): Source {
  if (typeof input === 'string' || input instanceof URL) return { url: String(input) };
  const data = input instanceof ArrayBuffer ? new Uint8Array(input) : input;
  return data instanceof Uint8Array || data instanceof ReadableStream ? { name: '', data } : data;
}

export function sourcesOf(input: LoadInput): Source[] {
  const isMany = Array.isArray(input) || input instanceof FileList;
  return (isMany ? Array.from(input as ArrayLike<OneInput>) : [input as OneInput]).map(sourceOf);
}
