import { expect, test } from 'vitest';
import type { LanesResult } from '../../protocol/results.js';
import type { FullView } from '../../protocol/view.js';
import { indexLanes } from './lane-index.js';

const ASKED = { window: { start: 0n, end: 100n }, pixels: 100 };
const VIEW = { table: 'slices' } as FullView;

function answer(
  depthCounts: Record<string, number>,
  bars: [lane: number, depth: number, left: number][],
) {
  return {
    lanes: Object.entries(depthCounts).map(([label, depthCount]) => ({ label, depthCount })),
    laneIndexes: Uint32Array.from(bars, ([lane]) => lane),
    depths: Uint32Array.from(bars, ([, depth]) => depth),
    lefts: Float64Array.from(bars, ([, , left]) => left),
    rights: Float64Array.from(bars, ([, , left]) => left + 1),
  } as LanesResult;
}

test('a zoom keeps the lanes on display, and each bar lands in its own row', () => {
  const whole = indexLanes(answer({ a: 2, b: 1 }, []), VIEW, ASKED, null);
  const zoom = () =>
    answer({ b: 2 }, [
      [0, 1, 50],
      [0, 0, 9],
      [0, 1, 20],
    ]);
  const { lanes, bars } = indexLanes(zoom(), VIEW, ASKED, whole);
  expect(lanes).toEqual([
    { label: 'a', depthCount: 2 },
    { label: 'b', depthCount: 2 },
  ]);
  expect([0, 1, 2, 3, 4].map((row) => [...bars.in(row)])).toEqual([[], [], [1], [2, 0], []]);

  expect(indexLanes(zoom(), { ...VIEW, filter: 'x' }, ASKED, whole).lanes).toHaveLength(1);
});
