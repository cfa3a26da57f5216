// Gzip of any number of members, whole or damaged.

import {
  Z_BUF_ERROR,
  Z_NO_FLUSH,
  Z_OK,
  Z_STREAM_END,
  zlibInflate,
  zlibInflateInit2,
  zlibInflateReset,
  ZStream,
} from 'pako';
import type { Platform } from '../platform.js';
import { ReadFault, Recording, type Chunks, type Content } from './content.js';

export const GZIP_SIGNATURE = [0x1f, 0x8b, 0x08];
const GZIP_WINDOW_BITS = 15 + 16;
const OUTPUT_BYTES = 2 ** 18;

/** Slower than the platform's inflater, but it gives every byte that precedes a fault. */
class CarefulInflater {
  readonly #stream = new ZStream();
  #betweenMembers = false;
  #hasWholeMember = false;

  constructor() {
    zlibInflateInit2(this.#stream, GZIP_WINDOW_BITS);
    this.#stream.output = new Uint8Array(OUTPUT_BYTES);
  }

  *push(chunk: Uint8Array): Generator<Uint8Array> {
    const stream = this.#stream;
    Object.assign(stream, { input: chunk, next_in: 0, avail_in: chunk.length });
    do {
      if (this.#betweenMembers && !this.#startMember()) return;
      stream.next_out = 0;
      stream.avail_out = OUTPUT_BYTES;
      const status = zlibInflate(stream, Z_NO_FLUSH);
      if (stream.next_out > 0) yield stream.output.slice(0, stream.next_out);
      if (status === Z_STREAM_END) this.#betweenMembers = this.#hasWholeMember = true;
      else if (status !== Z_OK && status !== Z_BUF_ERROR) throw this.#fault();
    } while (stream.avail_in > 0 || stream.avail_out === 0);
  }

  end(): void {
    if (this.#betweenMembers) return;
    const message = 'The compressed data is cut short. What came before the cut was read.';
    throw new ReadFault('archive_cut_short', message, 'warning');
  }

  /** Tapes and some writers pad with zeros. */
  #startMember(): boolean {
    const stream = this.#stream;
    for (; stream.avail_in > 0 && stream.input[stream.next_in] === 0; stream.next_in++) {
      stream.avail_in--;
    }
    if (stream.avail_in === 0) return false;
    zlibInflateReset(stream);
    this.#betweenMembers = false;
    return true;
  }

  #fault(): ReadFault {
    const cause = this.#stream.msg;
    if (this.#hasWholeMember && cause === 'incorrect header check') {
      const message = 'Bytes after the end of the compressed data were ignored.';
      return new ReadFault('archive_trailing_bytes', message, 'warning');
    }
    return new ReadFault(
      'archive_damaged',
      `The compressed data is damaged (${cause}), so what was read may be wrong or incomplete. ` +
        'Copy the file again.',
    );
  }
}

async function* inflateCarefully(compressed: Chunks, skip: number): Chunks {
  const inflater = new CarefulInflater();
  let toSkip = skip;
  for await (const chunk of compressed) {
    for (const piece of inflater.push(chunk)) {
      // Even an empty piece gives the loader its chance to pause.
      yield piece.subarray(toSkip);
      toSkip = Math.max(0, toSkip - piece.length);
    }
  }
  inflater.end();
}

/** The platform inflates what it can. If it gives up, the careful way goes on from that byte. */
export async function* gunzip({ chunks, again }: Content, platform: Platform): Chunks {
  const recording = new Recording(chunks);
  let delivered = 0;
  try {
    for await (const piece of platform.gunzip(again ? recording.drain() : recording.replay())) {
      delivered += piece.length;
      yield piece;
    }
  } catch {
    yield* inflateCarefully(again ? again() : recording.drain(), delivered);
  } finally {
    recording.close();
  }
}
