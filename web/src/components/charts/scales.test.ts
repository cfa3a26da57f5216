import { expect, test } from 'vitest';
import { alignedTo, timeText, timeTicks, valueText, valueTicks } from './scales.js';

test('values take the unit that suits them', () => {
  expect(valueText(1_234_567, 'duration')).toBe('1.235 ms');
  expect(valueText(-2500, 'duration')).toBe('-2.5 µs');
  expect(valueText(0.256, 'percent')).toBe('25.6%');
  expect(valueText(0.002, 'rate')).toBe('2 MB/s');
  expect(valueText(1_234_567, 'integer')).toBe('1,234,567');
  expect(valueText(1_500_000, 'integer', { short: true })).toBe('1.5M');
  expect(valueText(NaN, 'real')).toBe('–');
});

test('ticks are round, and their times have every digit', () => {
  expect(valueTicks(-3, 7, 2)).toEqual([-5, 0, 5, 10]);
  expect(valueTicks(0, 1, 4, 1)).toEqual([0, 1]);
  const ticks = timeTicks({ start: 1_000_000_001n, end: 1_000_000_006n }, 3);
  expect(ticks.map(timeText)).toEqual(['1.000000002 s', '1.000000004 s']);
});

test('an aligned window holds the whole of the first', () => {
  expect(alignedTo(10n, { start: -3n, end: 21n })).toEqual({ start: -10n, end: 30n });
});

test('a long trace is divided as a clock is', () => {
  const ticksOver = (seconds: bigint) =>
    timeTicks({ start: 0n, end: seconds * 1_000_000_000n }, 4).map(timeText);
  expect(ticksOver(100n)).toEqual(['0 s', '30 s', '1 min', '1 min 30 s']);
  expect(ticksOver(150_000n)).toEqual(['0 s', '12 h', '1 d', '1 d 12 h']);
  expect(ticksOver(1_000_000n)).toEqual(['0 s', '5 d', '10 d']);
  expect(timeText(-3_600_000_000_001n)).toBe('-1 h 1 ns');
});
