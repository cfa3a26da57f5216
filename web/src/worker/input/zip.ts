// The files in a zip archive. Each is inflated as it is read.

import { isClutter } from '../../protocol/sources.js';
import type { Platform } from '../platform.js';
import { accessBlob, chunksOfRange, ReadFault } from './content.js';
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
const GZIP_HEADER = Uint8Array.of(...GZIP_SIGNATURE, 0, 0, 0, 0, 0, 0, 0);

export interface ZippedFile {
  name: string;
  content: Content;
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
    const message = `It is compressed with method ${entry.method}, not deflate. Unpack the zip first.`;
    throw new ReadFault('unreadable', message);
  }
  const start = await dataOffset(file, entry.headerOffset);
  if (start === null) throw new ReadFault('archive_damaged', 'The zip is damaged at this entry.');
  const end = start + entry.packedSize;
  const packed = () => chunksOfRange(file, start, Math.min(end, file.size));
  if (entry.method === STORED) {
    yield* packed();
    if (end <= file.size) return;
    throw new ReadFault('archive_cut_short', 'The zip is cut short in this entry.', 'warning');
  }
  const again = () => asGzip(packed, entry, end <= file.size);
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
