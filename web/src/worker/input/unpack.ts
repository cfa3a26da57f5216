// Turns a source into the plain files in it. Archives are told by content, never by name.

import type { Platform } from '../platform.js';
import { peek, ReadFault, startsWith, type Chunks, type Content } from './content.js';
import { gunzip, GZIP_SIGNATURE } from './gzip.js';
import { unzip, ZIP_SIGNATURES } from './zip.js';

const MAX_NESTING = 4;
const SIGNATURE_BYTES = 4;

export interface PlainFile {
  name: string;
  /** Whatever went wrong is thrown from here. */
  chunks: Chunks;
}

export function failedFile(name: string, fault: unknown): PlainFile {
  const fail = () => {
    throw fault;
  };
  return { name, chunks: { [Symbol.asyncIterator]: fail } };
}

export async function* unpack(
  name: string,
  given: Content,
  platform: Platform,
  nesting = 0,
): AsyncIterable<PlainFile> {
  const [head, chunks] = await peek(given.chunks, SIGNATURE_BYTES);
  const content = { ...given, chunks };
  const isGzip = startsWith(head, GZIP_SIGNATURE);
  if (!isGzip && !ZIP_SIGNATURES.some((signature) => startsWith(head, signature))) {
    yield { name, chunks };
  } else if (nesting === MAX_NESTING) {
    const message = `Archives are nested more than the limit of ${MAX_NESTING} deep.`;
    yield failedFile(name, new ReadFault('limit', message));
  } else if (isGzip) {
    yield* unpack(name, { chunks: gunzip(content, platform) }, platform, nesting + 1);
  } else {
    try {
      for await (const file of unzip(content, platform)) {
        yield* unpack(file.name, file.content, platform, nesting + 1);
      }
    } catch (fault) {
      yield failedFile(name, fault);
    }
  }
}
