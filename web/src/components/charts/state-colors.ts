// The colours of thread states in lanes, where a thread's own colour would only repeat its name.

import type { FullView } from '../../protocol/view.js';

/** Ranks of the theme's series: green, blue, orange, and the grey of "Other". */
const STATE_RANKS = new Map([
  ['Running', 2],
  ['Runnable', 0],
  ['Uninterruptible sleep', 1],
  ['Sleeping', -1],
  ['Idle', -1],
]);
/** Stopped, traced, parked and the like. */
const RARE_STATE_RANK = 3;

export function stateRank(state: string): number {
  return STATE_RANKS.get(state) ?? RARE_STATE_RANK;
}

/** Not if the table is grouped by state: the bars then have the colours of its groups. */
export function isColoredByState({ table, groups }: FullView): boolean {
  return table === 'thread_states' && !/^state\b/.test(groups[0]?.formula ?? '');
}
