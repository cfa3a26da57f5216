// Reads a blob from start to end into one buffer that is used again and again. Fresh memory for
// every chunk would cost a fifth as much as parsing it.

import type { Chunks } from './content.js';

/** It stays in the second-level cache. Chosen on the benchmark's `open`. */
const BUFFER_BYTES = 2 ** 19;

const released = new WeakSet<Uint8Array>();

/** Says that nobody will look at a chunk again, so that its memory may hold the next one. */
export function release(chunk: Uint8Array): void {
  released.add(chunk);
}

/** It counts to the end, because some byte streams never answer a read that is past it. */
async function* readInto(reader: ReadableStreamBYOBReader, size: number): Chunks {
  try {
    for (let buffer = new ArrayBuffer(BUFFER_BYTES), left = size; left > 0;) {
      const { done, value } = await reader.read(new Uint8Array(buffer));
      if (done) throw new Error('The file became shorter.');
      left -= value.length;
      yield value;
      buffer = released.has(value) ? value.buffer : new ArrayBuffer(BUFFER_BYTES);
    }
  } finally {
    reader.cancel().catch(() => {});
  }
}

/** Null for a small blob, and in a browser whose blobs cannot fill a reader's own buffer. */
export function chunksOfBlob(blob: Blob): Chunks | null {
  if (blob.size <= BUFFER_BYTES) return null;
  try {
    return readInto(blob.stream().getReader({ mode: 'byob' }), blob.size);
  } catch {
    return null;
  }
}
