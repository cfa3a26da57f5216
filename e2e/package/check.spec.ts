// `query --baseline`, and the checks that a CI job makes with it.

import { gzipSync } from 'node:zlib';
import { expect, test, words } from '../support/command.js';
import { browserTrace, cacheLog } from '../support/small-inputs.js';

const MS = 1e6;
const COMPARE = words('new.json --baseline old.json --group name@generic --select self_time');
const slowerBy = (factor: number) => ['--fail-if', `self_time > ${factor} * baseline(self_time)`];

test.beforeEach(({ writeInput }) => {
  const only = (name: string, pid: number) => [{ name, pid, start: 200, duration: 1 }];
  writeInput('old.json', browserTrace({ extra: only('Gone', 1) }));
  writeInput('new.json', browserTrace({ firstPid: 11, layout: 40, extra: only('Fresh', 11) }));
});

test('by default the largest change comes first', async ({ queryRows }) => {
  const [first] = await queryRows(...words('new.json --baseline old.json'));
  expect(first?.slice(0, 5)).toEqual(['Layout', 15 * MS, 45 * MS, 30 * MS, 2]);
  const [process] = await queryRows(...words('new.json --baseline old.json --group process'));
  expect(process?.slice(0, 4)).toEqual(['Renderer', 76 * MS, 106 * MS, 30 * MS]);
});

test('another range of the same trace can be the baseline', async ({ queryRows }) => {
  const ranges = 'old.json --range 0..50ms --baseline-range 50ms..120ms';
  expect(
    await queryRows(...words(`${ranges} --select count() --select baseline(count())`)),
  ).toEqual([[4, 1]]);
});

test('a failed check lists its groups, and those on one side only', async ({ run }) => {
  const { code, stdout, stderr } = await run('query', ...COMPARE, ...slowerBy(1.1), '--format=csv');
  expect(stdout.split('\n').slice(1)).toEqual([
    'Fresh,1000000,new',
    'Gone,,removed',
    'Layout,45000000,failed',
    '',
  ]);
  expect([code, stderr]).toEqual([
    3,
    'tracepivot: The check failed: 5 checked, 1 failed, 1 new, 1 removed.\n',
  ]);
});

test('new groups fail only with --fail-on-new, whatever the limit', async ({ run }) => {
  const check = ['query', ...COMPARE, ...slowerBy(4), '--limit', '0'];
  expect(await run(...check)).toMatchObject({
    code: 0,
    stderr: 'tracepivot: The check passed: 5 checked, 0 failed, 1 new, 1 removed.\n',
  });
  expect((await run(...check, '--fail-on-new')).code).toBe(3);
  expect((await run('query', ...COMPARE, '--fail-on-new')).code).toBe(3);
  expect((await run(...words('query old.json --baseline old.json --fail-on-new'))).code).toBe(0);
});

test('a condition can fail the total, or a removed group', async ({ run }) => {
  const total = words('query new.json --baseline old.json --select sum(self_time)');
  expect((await run(...total, ...slowerBy(1.3))).code).toBe(3);
  expect((await run(...total, ...slowerBy(1.4))).code).toBe(0);
  const { stdout } = await run('query', ...COMPARE, '--fail-if', 'count() = 0', '--format=csv');
  expect(stdout).toContain('Gone,,failed');
});

test('a check that cannot be made does not pass', async ({ run, writeInput }) => {
  writeInput('cache.csv', cacheLog());
  writeInput('other.csv', 'service,misses\ncart,1\n');
  writeInput('empty.json', '');
  writeInput('cut.json', browserTrace().slice(0, -20));
  writeInput('cut.json.gz', gzipSync(browserTrace()).subarray(0, -4));
  writeInput('cut.folded', 'main;parse 3\nmain;paint 4\nmain;lay');
  const cases: [string, RegExp][] = [
    ['new.json --baseline cache.csv --fail-if false', /baseline has no table `slices`/],
    ['cache.csv --baseline other.csv --group service --fail-if hits>baseline(hits)', /`hits`/],
    ['new.json empty.json --baseline old.json --fail-if false', /empty\.json was not read/],
    ['cut.json --baseline old.json --fail-if false', /cut\.json was not read whole/],
    ['new.json --baseline cut.json.gz --fail-if false', /cut\.json\.gz was not read whole/],
    ['cut.folded --fail-if false', /cut\.folded was not read whole/],
    ['new.json --baseline empty.json --fail-if false', /empty/],
    ['new.json --fail-if duration>baseline(duration)', /baseline/],
  ];
  for (const [line, message] of cases) {
    const { code, stderr } = await run('query', ...words(line));
    expect.soft([code, stderr], line).toEqual([1, expect.stringMatching(message)]);
  }
});
