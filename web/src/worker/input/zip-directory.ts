// Lists the entries of a zip archive, zip64 included. Field offsets are those of PKWARE's APPNOTE.

import { ReadFault, type RandomAccess } from './content.js';

const MAX_ENTRIES = 100_000;
const MAX_DIRECTORY_BYTES = 2 ** 28;
const SEARCH_BYTES = 2 ** 20;

const LOCAL_HEADER = { signature: 0x04034b50, size: 30 };
const CENTRAL_HEADER = { signature: 0x02014b50, size: 46 };
const DESCRIPTOR = { signature: 0x08074b50, size: 16 };
const END = { signature: 0x06054b50, size: 22 };
const END_64 = { signature: 0x06064b50, size: 56 };
const END_64_LOCATOR = { signature: 0x07064b50, size: 20 };
const ZIP_64_FIELD = 1;
const SEE_ZIP_64 = 0xffffffff;
const ENCRYPTED_FLAG = 1;
const DESCRIPTOR_FLAG = 8;

export interface ZipEntry {
  name: string;
  method: number;
  encrypted: boolean;
  crc: number;
  packedSize: number;
  size: number;
  headerOffset: number;
}

/** Little-endian fields. Reading past the end throws a RangeError. */
class Fields {
  readonly bytes: Uint8Array;
  readonly #view: DataView;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  static async read(file: RandomAccess, start: number, size: number): Promise<Fields> {
    const clamp = (offset: number) => Math.max(0, Math.min(offset, file.size));
    return new Fields(await file.read(clamp(start), clamp(start + size)));
  }

  u16 = (offset: number) => this.#view.getUint16(offset, true);
  u32 = (offset: number) => this.#view.getUint32(offset, true);
  u64 = (offset: number) => Number(this.#view.getBigUint64(offset, true));
  slice = (offset: number, size: number) => new Fields(this.bytes.subarray(offset, offset + size));

  has(record: { signature: number; size: number }, offset = 0): boolean {
    const fits = offset >= 0 && offset + record.size <= this.bytes.length;
    return fits && this.u32(offset) === record.signature;
  }
}

function decodeName({ bytes }: Fields): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder('latin1').decode(bytes);
  }
}

/** `shared` starts at the flags, from where local and central headers have the same fields. */
function readEntry(shared: Fields, rest: Fields, headerOffset: number): ZipEntry {
  const nameSize = shared.u16(20);
  const entry = {
    name: decodeName(rest.slice(0, nameSize)),
    encrypted: (shared.u16(0) & ENCRYPTED_FLAG) !== 0,
    method: shared.u16(2),
    crc: shared.u32(8),
    packedSize: shared.u32(12),
    size: shared.u32(16),
    headerOffset,
  };
  const extra = rest.slice(nameSize, shared.u16(22));
  for (let at = 0; at + 4 <= extra.bytes.length; at += 4 + extra.u16(at + 2)) {
    if (extra.u16(at) !== ZIP_64_FIELD) continue;
    const wide = (['size', 'packedSize', 'headerOffset'] as const).filter(
      (field) => entry[field] === SEE_ZIP_64,
    );
    for (const [index, field] of wide.entries()) entry[field] = extra.u64(at + 4 + 8 * index);
  }
  return entry;
}

function checkLimits(entryCount: number, directoryBytes = 0): void {
  if (entryCount <= MAX_ENTRIES && directoryBytes <= MAX_DIRECTORY_BYTES) return;
  const message =
    `The zip has more than the limit of ${MAX_ENTRIES} entries. ` +
    'Unpack the ones that you need.';
  throw new ReadFault('limit', message);
}

async function findDirectory(file: RandomAccess): Promise<Fields | null> {
  const tailSize = END_64_LOCATOR.size + END.size + 0xffff;
  const tail = await Fields.read(file, file.size - tailSize, tailSize);
  let at = tail.bytes.length - END.size;
  while (at >= 0 && !tail.has(END, at)) at--;
  if (at < 0) return null;
  let [size, offset] = [tail.u32(at + 12), tail.u32(at + 16)];
  if (tail.has(END_64_LOCATOR, at - END_64_LOCATOR.size)) {
    const end = await Fields.read(file, tail.u64(at - END_64_LOCATOR.size + 8), END_64.size);
    if (!end.has(END_64)) return null;
    [size, offset] = [end.u64(40), end.u64(48)];
  }
  if (offset + size > file.size) return null;
  checkLimits(0, size);
  return Fields.read(file, offset, size);
}

/** Null if the directory at the end of the archive is missing or damaged. */
export async function readDirectory(file: RandomAccess): Promise<ZipEntry[] | null> {
  const directory = await findDirectory(file);
  if (!directory) return null;
  const entries: ZipEntry[] = [];
  for (let at = 0; at < directory.bytes.length;) {
    if (!directory.has(CENTRAL_HEADER, at)) return null;
    const header = directory.slice(at, CENTRAL_HEADER.size);
    const rest = directory.slice(at + CENTRAL_HEADER.size, header.u16(28) + header.u16(30));
    checkLimits(entries.push(readEntry(header.slice(8, 24), rest, header.u32(42))));
    at += CENTRAL_HEADER.size + rest.bytes.length + header.u16(32);
  }
  return entries;
}

/** Where an entry's packed bytes start, or null if its header is not there. */
export async function dataOffset(file: RandomAccess, headerOffset: number): Promise<number | null> {
  const header = await Fields.read(file, headerOffset, LOCAL_HEADER.size);
  if (!header.has(LOCAL_HEADER)) return null;
  return headerOffset + LOCAL_HEADER.size + header.u16(26) + header.u16(28);
}

/** Completes an entry whose sizes follow its data, and returns where the next entry starts. */
async function readDescriptor(file: RandomAccess, entry: ZipEntry, start: number): Promise<number> {
  for (let offset = start; offset < file.size; offset += SEARCH_BYTES) {
    const block = await Fields.read(file, offset, SEARCH_BYTES + DESCRIPTOR.size);
    for (let at = 0; at < Math.min(SEARCH_BYTES, block.bytes.length); at++) {
      const packedSize = offset + at - start;
      if (!block.has(DESCRIPTOR, at) || block.u32(at + 8) !== packedSize) continue;
      Object.assign(entry, { crc: block.u32(at + 4), packedSize, size: block.u32(at + 12) });
      return offset + at + DESCRIPTOR.size;
    }
  }
  entry.packedSize = Infinity;
  return file.size;
}

/** For an archive that has lost its directory: the entries that can be found from its start. */
export async function salvageEntries(file: RandomAccess): Promise<ZipEntry[]> {
  const entries: ZipEntry[] = [];
  for (let offset = 0; ;) {
    const start = await dataOffset(file, offset);
    if (start === null || start > file.size) return entries;
    const header = await Fields.read(file, offset, start - offset);
    const entry = readEntry(header.slice(6, 24), header.slice(LOCAL_HEADER.size, Infinity), offset);
    checkLimits(entries.push(entry));
    const hasDescriptor = (header.u16(6) & DESCRIPTOR_FLAG) !== 0;
    offset = hasDescriptor ? await readDescriptor(file, entry, start) : start + entry.packedSize;
  }
}
