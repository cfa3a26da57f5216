// Reads blobs. From start to end it fills one buffer again and again, since fresh memory for every
// chunk would cost a fifth as much as parsing it. Reading on another thread gains nothing on two
// cores, where each slows the other.

import {
  accessBytes,
  busyReaders,
  concatenate,
  isReleased,
  type Chunks,
  type RandomAccess,
} from './content.js';

/** The most that Chromium gives in one read, each of which is costly. */
const BUFFER_BYTES = 2 ** 21;

/** It counts to the end, because some byte streams never answer a read that is past it. */
async function* readInto(reader: ReadableStreamBYOBReader, size: number): Chunks {
  busyReaders.add(reader);
  try {
    for (let buffer = new ArrayBuffer(BUFFER_BYTES), left = size; left > 0;) {
      const { done, value } = await reader.read(new Uint8Array(buffer));
      if (done) throw new Error('The file became shorter.');
      left -= value.length;
      yield value;
      buffer = isReleased(value) ? value.buffer : new ArrayBuffer(BUFFER_BYTES);
    }
  } finally {
    busyReaders.delete(reader);
    reader.cancel().catch(() => {});
  }
}

/** Null for a small blob, and in a browser whose blobs cannot fill a reader's own buffer. */
function chunksOfBlob(blob: Blob): Chunks | null {
  if (blob.size <= BUFFER_BYTES) return null;
  try {
    // Safari refuses the reader, but has by then begun to load the stream's whole blob into memory.
    // So an empty blob is asked first.
    new Blob().stream().getReader({ mode: 'byob' });
    return readInto(blob.stream().getReader({ mode: 'byob' }), blob.size);
  } catch {
    return null;
  }
}

export function accessBlob(blob: Blob): RandomAccess {
  return {
    size: blob.size,
    read: async (start, end) => new Uint8Array(await blob.slice(start, end).arrayBuffer()),
    readAll: () => chunksOfBlob(blob),
  };
}

/** For a format that is read from its end. Browsers keep a large blob on disk. */
export async function spool(chunks: Chunks): Promise<RandomAccess> {
  // In Safari, a worker can read no blob if its origin is opaque, as that of a report on disk is.
  const canReadBlobs = await new Blob(['?']).text().catch(() => false);
  if (!canReadBlobs) {
    const pieces: Uint8Array[] = [];
    for await (const chunk of chunks) pieces.push(chunk);
    return accessBytes(concatenate(pieces));
  }
  const parts: Blob[] = [];
  for await (const chunk of chunks) parts.push(new Blob([chunk as Uint8Array<ArrayBuffer>]));
  return accessBlob(new Blob(parts));
}
