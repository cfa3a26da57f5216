import { expect, test } from 'vitest';
import { ROW_HEIGHT, ScrollMap } from './scroll-map.js';

test('a short table scrolls pixel for pixel', () => {
  const map = new ScrollMap(100, 10 * ROW_HEIGHT);
  expect([map.offsetAt(123), map.scrollTopAt(123), map.maxScroll]).toEqual([
    123,
    123,
    90 * ROW_HEIGHT,
  ]);
  expect([0, 9, 10].map((line) => map.showing(line, 0))).toEqual([0, 0, ROW_HEIGHT]);
});

test('thirty million lines fit in a height that every browser allows, first to last', () => {
  const map = new ScrollMap(30_000_000, 10 * ROW_HEIGHT);
  const last = map.showing(29_999_999, 0);
  expect(map.maxScroll).toBeLessThan(17_000_000);
  expect(last / ROW_HEIGHT).toBe(29_999_990);
  expect([0, map.maxScroll / 2, map.maxScroll - 0.5].map((top) => map.offsetAt(top))).toEqual([
    0,
    last / 2,
    last,
  ]);
  expect(map.scrollTopAt(last)).toBe(map.maxScroll);
});
