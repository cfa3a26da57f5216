import { Inflate, Z_OK } from 'pako';
import { chunksOfStream, concatenate, streamOfChunks, type Chunks } from './input/content.js';
import type { Platform } from './platform.js';

const LENGTH_FIELD_BYTES = 4;

/** Browsers differ on what follows the first member, so the file must end with its length. */
async function* gunzip(compressed: Chunks): Chunks {
  let tail: Uint8Array = new Uint8Array();
  let readAll = false;
  async function* watched(): Chunks {
    for await (const chunk of compressed) {
      tail = concatenate([tail, chunk.subarray(-LENGTH_FIELD_BYTES)]).slice(-LENGTH_FIELD_BYTES);
      yield chunk;
    }
    readAll = true;
  }
  const inflater = new DecompressionStream('gzip') as TransformStream<Uint8Array, Uint8Array>;
  let length = 0;
  for await (const chunk of chunksOfStream(streamOfChunks(watched()).pipeThrough(inflater))) {
    length += chunk.length;
    yield chunk;
  }
  if (!readAll || new DataView(tail.buffer).getUint32(0, true) !== length % 2 ** 32) {
    throw new Error('There is more than one member.');
  }
}

function inflate(compressed: Uint8Array, maxBytes: number): Uint8Array | null {
  const pieces: Uint8Array[] = [];
  let length = 0;
  const inflater = new Inflate();
  inflater.onData = (piece) => {
    length += piece.length;
    if (length > maxBytes) throw new RangeError();
    pieces.push(piece);
  };
  try {
    inflater.push(compressed, true);
  } catch {
    return null;
  }
  if (inflater.err !== Z_OK || !inflater.ended) throw new Error(inflater.msg);
  return concatenate(pieces);
}

let turns: MessageChannel | undefined;
const waitingForTurn: (() => void)[] = [];

/** A timer would wait 4 ms, and far longer in a hidden tab. */
function nextTurn(): Promise<void> {
  if (!turns) {
    turns = new MessageChannel();
    turns.port1.onmessage = () => waitingForTurn.shift()?.();
  }
  turns.port2.postMessage(null);
  return new Promise((resolve) => waitingForTurn.push(resolve));
}

export const browserPlatform: Platform = { gunzip, inflate, nextTurn };
