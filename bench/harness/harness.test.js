import { expect, test } from 'vitest';
import { checkAgreement, checkTotals } from './answers.js';
import { formatReport } from './report.js';

/** @import { Answer } from './answers.js' */

/** @param {Record<string, number[]>} lines */
const answer = (lines) => Object.entries(lines);
const expected = { table: 'slices', group: 'name', columns: [], totals: { a: [1, 2], b: [3, 4] } };

test('totals must be exact and complete', () => {
  const check = (/** @type {Answer} */ lines) => () => checkTotals('It', lines, expected);
  expect(check(answer({ b: [3, 4], a: [1, 2] }))).not.toThrow();
  expect(check(answer({ a: [1, 2], b: [3, 4.000001] }))).toThrow('wrong about b');
  expect(check(answer({ a: [1, 2] }))).toThrow('nothing');
  expect(check(answer({ a: [1, 2], b: [3, 4], c: [0, 0] }))).toThrow('3 groups');
});

test('two pages may differ only in rounding and in the order of ties', () => {
  const theirs = answer({ a: [5, 0.3], b: [5, 2], c: [1, NaN] });
  const check = (/** @type {Answer} */ ours) => () => checkAgreement('Work', ours, theirs);
  expect(check(answer({ b: [5, 2], a: [5, 0.1 + 0.2], c: [1, NaN] }))).not.toThrow();
  expect(check(answer({ a: [5, 0.3], b: [5, 2.1], c: [1, NaN] }))).toThrow('differ');
  expect(check(answer({ c: [1, NaN], a: [5, 0.3], b: [5, 2] }))).toThrow('differ');
  expect(check(answer({ x: [5, 0.3], y: [5, 2], z: [1, NaN] }))).toThrow('differ');
  expect(check([])).toThrow('differ');
});

test('the report compares medians with the goal', () => {
  /** @type {(ours: number) => import('./report.js').Figure} */
  const open = (ours) => ({ work: 'Open', unit: 'ms', ours, against: ['Peer', 1000], goal: 4 });
  const report = formatReport([
    ...[100, 900, 200].map(open),
    { work: 'Import', unit: 'MB/s', ours: 40, against: ['JSON', 100], goal: 0.5 },
  ]).replace(/ +/g, ' ');
  expect(report).toContain('| Open | 200 ms (100-900) | Peer: 1,000 ms | 5.00x | 4x: met |');
  expect(report).toContain('| Import | 40 MB/s | JSON: 100 MB/s | 0.40x | 0.5x: MISSED |');
});
