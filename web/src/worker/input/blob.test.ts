import { afterEach, expect, test, vi } from 'vitest';
import { accessBlob } from './blob.js';
import { busyReaders, chunksOfStream, concatenate, contentOfFile } from './content.js';

afterEach(() => vi.restoreAllMocks());

test('a blob is not streamed as well as sliced where streams are not byte streams', async () => {
  const streamed: number[] = [];
  vi.spyOn(Blob.prototype, 'stream').mockImplementation(function (this: Blob) {
    streamed.push(this.size);
    return new ReadableStream();
  });
  const bytes = Buffer.alloc(5_000_000, 'abcdefg');
  const chunks = [];
  for await (const chunk of contentOfFile(accessBlob(new Blob([bytes]))).chunks) chunks.push(chunk);
  expect(bytes.equals(concatenate(chunks))).toBe(true);
  expect(streamed).not.toContain(bytes.length);
});

test('a reader is kept from the garbage collector while it waits, and no longer', async () => {
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
  const next = chunksOfStream(readable)[Symbol.asyncIterator]().next();
  expect(busyReaders.size).toBe(1);
  await writable.close();
  expect((await next).done).toBe(true);
  expect(busyReaders.size).toBe(0);
});
