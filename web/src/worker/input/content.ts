// Bytes, wherever they come from. Offsets are doubles, so a file may be far larger than the heap.

import type { Severity } from '../wire.js';
import { chunksOfBlob } from './blob-chunks.js';

/** A chunk belongs to whoever receives it. */
export type Chunks = AsyncIterable<Uint8Array>;

export interface RandomAccess {
  size: number;
  /** Gives fewer bytes only at the end. */
  read(start: number, end: number): Promise<Uint8Array>;
  /** All of it, if there is a quicker way than read(). */
  readAll?(): Chunks | null;
}

export interface Content {
  chunks: Chunks;
  /** Reads it from the start once more, if that can be done. */
  again?: () => Chunks;
  random?: RandomAccess;
}

/** Ends a file early. It becomes one of the file's diagnostics, and what was read stays. */
export class ReadFault extends Error {
  readonly kind: string;
  readonly severity: Severity;

  constructor(kind: string, message: string, severity: Severity = 'error') {
    super(message);
    this.kind = kind;
    this.severity = severity;
  }
}

const READ_BYTES = 2 ** 21;

/** Lets a promise wait for its `await`, or be dropped, without counting as unhandled. */
export function inBackground<T>(promise: Promise<T>): Promise<T> {
  promise.catch(() => {});
  return promise;
}

/** The next chunk is on its way while the last is parsed. */
export async function* chunksOfRange(file: RandomAccess, start: number, end: number): Chunks {
  const readFrom = (offset: number) =>
    offset < end ? inBackground(file.read(offset, Math.min(offset + READ_BYTES, end))) : null;
  for (let offset = start, next = readFrom(offset); next;) {
    const chunk = await next;
    offset += READ_BYTES;
    next = readFrom(offset);
    yield chunk;
  }
}

export function contentOfFile(random: RandomAccess): Content {
  const again = () => random.readAll?.() ?? chunksOfRange(random, 0, random.size);
  return { chunks: again(), again, random };
}

export function accessBlob(blob: Blob): RandomAccess {
  return {
    size: blob.size,
    read: async (start, end) => new Uint8Array(await blob.slice(start, end).arrayBuffer()),
    readAll: () => chunksOfBlob(blob),
  };
}

export function accessBytes(bytes: Uint8Array): RandomAccess {
  return { size: bytes.length, read: (start, end) => Promise.resolve(bytes.subarray(start, end)) };
}

/** The signal ends the chunks, even while the stream has stalled. */
export async function* chunksOfStream(
  stream: ReadableStream<Uint8Array>,
  signal?: AbortSignal,
): Chunks {
  const reader = stream.getReader();
  const cancel = () => void inBackground(reader.cancel());
  if (signal?.aborted) cancel();
  signal?.addEventListener('abort', cancel);
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    signal?.removeEventListener('abort', cancel);
    cancel();
  }
}

export function streamOfChunks(chunks: Chunks): ReadableStream<Uint8Array> {
  const iterator = chunks[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      const next = await iterator.next();
      if (next.done) controller.close();
      else controller.enqueue(next.value);
    },
    async cancel() {
      await iterator.return?.();
    },
  });
}

export function concatenate(pieces: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
  let offset = 0;
  for (const piece of pieces) {
    whole.set(piece, offset);
    offset += piece.length;
  }
  return whole;
}

export function startsWith(bytes: Uint8Array, signature: number[]): boolean {
  return signature.every((byte, index) => bytes[index] === byte);
}

/** Reads from one pass over some chunks, and keeps them so that they can be read again. */
export class Recording {
  readonly #source: AsyncIterator<Uint8Array>;
  readonly #kept: Promise<IteratorResult<Uint8Array>>[] = [];

  constructor(chunks: Chunks) {
    this.#source = chunks[Symbol.asyncIterator]();
  }

  async *replay(): Chunks {
    for (let index = 0; ; index++) {
      const next = await (this.#kept[index] ??= this.#source.next());
      if (next.done) return;
      yield next.value;
    }
  }

  /** The last pass, which keeps nothing more and closes the source. */
  async *drain(): Chunks {
    try {
      for (;;) {
        const next = await (this.#kept.shift() ?? this.#source.next());
        if (next.done) return;
        yield next.value;
      }
    } finally {
      this.close();
    }
  }

  close(): void {
    void inBackground(Promise.resolve(this.#source.return?.()));
  }
}

/** The first bytes, or fewer if it ends or fails before, and the chunks as if none were read. */
export async function peek(chunks: Chunks, count: number): Promise<[Uint8Array, Chunks]> {
  const recording = new Recording(chunks);
  let head = new Uint8Array();
  try {
    for await (const chunk of recording.replay()) {
      head = concatenate([head, chunk.subarray(0, count)]);
      if (head.length >= count) break;
    }
  } catch {
    // The recording throws it again, after the bytes that came before it.
  }
  return [head, recording.drain()];
}
