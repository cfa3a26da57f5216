import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import type { Plugin } from '../../web/src/protocol/plugin.js';
import { answer, bytesSource, expect, numberedLines, open, test } from '../support/command.js';

const lines = (count: number) => new TextEncoder().encode(numberedLines(count));
const BY_FILE = { groups: ['file'], columns: ['count()'] };

async function read(bytes: Uint8Array) {
  const { rows, diagnostics } = await answer(bytesSource('input', bytes), BY_FILE);
  return { rows, kinds: diagnostics.map(({ kind }) => kind) };
}

test('a zip gives its files, however they are packed', async () => {
  const zip = zipSync({
    'a/deflated.csv': lines(3),
    'stored.csv': [lines(40_000), { level: 0 }],
    'twice.csv.gz': gzipSync(lines(5)),
    '__MACOSX/._stored.csv': lines(6),
  });
  const expected = [
    ['a/deflated.csv', 3n],
    ['stored.csv', 40_000n],
    ['twice.csv.gz', 5n],
  ];
  expect(await read(zip)).toEqual({ rows: expected, kinds: [] });
  expect(await read(gzipSync(zip))).toEqual({ rows: expected, kinds: [] });
});

test('a fault in an archive is reported, and what came before it is kept', async () => {
  const gzip = gzipSync(lines(50_000));
  const whole = [['input', 50_000n]];
  const withoutTrailer = gzip.subarray(0, -8);
  expect(await read(withoutTrailer)).toEqual({ rows: whole, kinds: ['archive_cut_short'] });
  const wrongSum = Buffer.concat([withoutTrailer, new Uint8Array(8)]);
  expect(await read(wrongSum)).toEqual({ rows: whole, kinds: ['archive_damaged'] });
  const junk = Buffer.concat([gzip, Buffer.from('junk')]);
  expect(await read(junk)).toEqual({ rows: whole, kinds: ['archive_trailing_bytes'] });

  const cutZip = await read(zipSync({ a: lines(3), b: lines(50_000) }).subarray(0, 50_000));
  expect(cutZip.rows[0]).toEqual(['a', 3n]);
  expect(cutZip.kinds).toContain('archive_cut_short');
});

test('a stored entry is checked against its CRC', async () => {
  const zip = Buffer.from(zipSync({ a: [lines(3), { level: 0 }] }));
  zip.write('7', zip.indexOf('2,item'));
  expect((await read(zip)).kinds).toEqual(['archive_damaged']);
});

test('nesting has a limit', async () => {
  const nested = (depth: number): Uint8Array => (depth ? gzipSync(nested(depth - 1)) : lines(3));
  expect((await read(nested(4))).rows).toEqual([['input', 3n]]);
  await expect(read(nested(5))).rejects.toThrow(/limit of 4 deep/);
});

test('the number of entries has a limit', async () => {
  const one = Buffer.from(zipSync({ a: lines(1) }));
  const end = Buffer.from(one.subarray(-22));
  const start = end.readUInt32LE(16);
  const directory = Buffer.concat(Array<Buffer>(100_001).fill(one.subarray(start, -22)));
  end.writeUInt32LE(directory.length, 12);
  const zip = Buffer.concat([one.subarray(0, start), directory, end]);
  await expect(read(zip)).rejects.toThrow(/limit of 100000 entries/);
});

test('expansion has a limit', async () => {
  const megabytes = Array<Buffer>(4000).fill(gzipSync(new Uint8Array(1e6)));
  const bomb = bytesSource('bomb', gzipSync(Buffer.concat(megabytes)));
  let bytesFed = 0;
  const takesAll: Plugin = {
    id: 'takes-all',
    sniff: () => 'certain',
    createImporter: () => ({ feed: (chunk) => void (bytesFed += chunk.length), finish: () => [] }),
  };
  await expect(open(bomb, { plugins: [takesAll] })).rejects.toThrow(/limit of 1100 times its size/);
  expect(bytesFed).toBeLessThan(400e6);
});
