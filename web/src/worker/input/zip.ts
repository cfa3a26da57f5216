// The files in a zip archive. Each is inflated as it is read.

import { isClutter } from '../../protocol/sources.js';
import type { Platform } from '../platform.js';
import { accessBlob, chunksOfRange, concatenate, ReadFault } from './content.js';
import type { Chunks, Content, RandomAccess } from './content.js';
import { gunzip, GZIP_SIGNATURE } from './gzip.js';
import { dataOffset, readDirectory, salvageEntries, type ZipEntry } from './zip-directory.js';

/** The start of an entry, and the whole of an archive that has none. */
export const ZIP_SIGNATURES = [
  [0x50, 0x4b, 3, 4],
  [0x50, 0x4b, 5, 6],
];
const STORED = 0;
const DEFLATED = 8;
const MAX_BLOCK_BYTES = 0xffff;
const GZIP_HEADER = Uint8Array.of(...GZIP_SIGNATURE, 0, 0, 0, 0, 0, 0, 0);

export interface ZippedFile {
  name: string;
  content: Content;
}

function blockHeader(length: number, isLast: boolean): Uint8Array {
  return Uint8Array.of(Number(isLast), length, length >> 8, ~length, ~length >> 8);
}

/** Plain bytes as the uncompressed blocks of RFC 1951, so that they too get their CRC checked. */
async function* asDeflate(stored: Chunks): Chunks {
  for await (const chunk of stored) {
    const pieces: Uint8Array[] = [];
    for (let offset = 0; offset < chunk.length; offset += MAX_BLOCK_BYTES) {
      const block = chunk.subarray(offset, offset + MAX_BLOCK_BYTES);
      pieces.push(blockHeader(block.length, false), block);
    }
    yield concatenate(pieces);
  }
  yield blockHeader(0, true);
}

/** With a gzip header and trailer around it, the inflater checks an entry's CRC for us. */
async function* asGzip(deflated: () => Chunks, entry: ZipEntry, isWhole: boolean): Chunks {
  yield GZIP_HEADER;
  yield* deflated();
  if (isWhole) yield new Uint8Array(Uint32Array.of(entry.crc, entry.size).buffer);
}

async function* readEntry(file: RandomAccess, entry: ZipEntry, platform: Platform): Chunks {
  if (entry.encrypted) {
    throw new ReadFault('unreadable', 'It is encrypted. Unpack the zip first.');
  }
  if (entry.method !== STORED && entry.method !== DEFLATED) {
    const message =
      `It is compressed with method ${entry.method}, not deflate. ` + 'Unpack the zip first.';
    throw new ReadFault('unreadable', message);
  }
  const start = await dataOffset(file, entry.headerOffset);
  if (start === null) throw new ReadFault('archive_damaged', 'The zip is damaged at this entry.');
  const end = start + entry.packedSize;
  const packed = () => chunksOfRange(file, start, Math.min(end, file.size));
  const deflated = entry.method === STORED ? () => asDeflate(packed()) : packed;
  const again = () => asGzip(deflated, entry, end <= file.size);
  yield* gunzip({ chunks: again(), again }, platform);
}

/** A zip is read from its end. Browsers keep a large blob on disk. */
async function spool(chunks: Chunks): Promise<RandomAccess> {
  const parts: Blob[] = [];
  for await (const chunk of chunks) parts.push(new Blob([chunk as Uint8Array<ArrayBuffer>]));
  return accessBlob(new Blob(parts));
}

async function listEntries(file: RandomAccess): Promise<[ZipEntry[], isWhole: boolean]> {
  try {
    const listed = await readDirectory(file);
    return listed ? [listed, true] : [await salvageEntries(file), false];
  } catch (thrown) {
    if (!(thrown instanceof RangeError)) throw thrown;
    throw new ReadFault('archive_damaged', 'The zip is damaged. Copy it again.');
  }
}

/** After the last file, it throws if the archive as a whole has a fault. */
export async function* unzip(content: Content, platform: Platform): AsyncIterable<ZippedFile> {
  const file = content.random ?? (await spool(content.chunks));
  const [entries, isWhole] = await listEntries(file);
  const files = entries.filter(({ name }) => !/[/\\]$/.test(name) && !isClutter(name));
  for (const entry of files) {
    const again = () => readEntry(file, entry, platform);
    yield { name: entry.name, content: { chunks: again(), again } };
  }
  if (!isWhole) {
    const message = 'The zip is cut short or damaged, so some of its files may be missing.';
    throw new ReadFault('archive_cut_short', message);
  }
  if (files.length === 0) throw new ReadFault('unreadable', 'The zip is empty.');
}
