import { expect, test } from 'vitest';
import { exactTimeText, sizeText } from './amounts.js';

test('times keep every digit', () => {
  expect([0n, 999n, 1000n, 1_050_000n, -2500n, 9_007_199_254_740_993n].map(exactTimeText)).toEqual([
    '0ns',
    '999ns',
    '1us',
    '1.05ms',
    '-2.5us',
    '9007199.254740993s',
  ]);
});

test('sizes are short', () => {
  expect([0, 999, 1500, 212e6].map(sizeText)).toEqual(['0 B', '999 B', '1.5 kB', '212 MB']);
});
