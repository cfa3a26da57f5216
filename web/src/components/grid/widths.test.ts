import { expect, test } from 'vitest';
import { columnsBetween, shareRoom } from './widths.js';

test('columns share the room by what more they want, and never go below their least', () => {
  const needs = [
    { least: 100, wanted: 300 },
    { least: 50, wanted: 50 },
    { least: 100, wanted: 200 },
  ];
  expect([0, 400, 9000].map((room) => shareRoom(needs, room))).toEqual([
    [100, 50, 100],
    [200, 50, 150],
    [300, 50, 200],
  ]);
});

test('a column that is partly between two places counts', () => {
  const widths = [100, 100, 100, 100];
  expect(columnsBetween(widths, 150, 201)).toEqual({ first: 1, end: 3, left: 100 });
  expect(columnsBetween(widths, -50, 9000)).toEqual({ first: 0, end: 4, left: 0 });
  expect(columnsBetween(widths, 400, 500)).toEqual({ first: 4, end: 4, left: 400 });
});
