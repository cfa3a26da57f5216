// Lays lanes out from top to bottom, those of one process under a heading.

import type { LanesResult } from '../../protocol/results.js';

export const ROW_HEIGHT = 17;
export const LANE_PADDING = 3;
/** Between a lane's owner and its own name, in its label. */
const SEPARATOR = ' / ';

/** A lane's place in the content. */
export interface Strip {
  lane: number;
  /** The label, less the owner. */
  name: string;
  owner: string;
  /** Whether the row above `top` is the owner's heading. */
  hasHeading: boolean;
  top: number;
  bottom: number;
  rowCount: number;
}

/** `folded` has the labels of the lanes that show their first level only. */
export function stripsOf(lanes: LanesResult['lanes'], folded: ReadonlySet<string>): Strip[] {
  let [bottom, lastOwner] = [0, ''];
  return lanes.map(({ label, depthCount }, lane) => {
    const split = label.indexOf(SEPARATOR);
    const owner = label.slice(0, Math.max(split, 0));
    const name = owner ? label.slice(split + SEPARATOR.length) : label;
    const hasHeading = owner !== '' && owner !== lastOwner;
    const rowCount = folded.has(label) ? Math.min(depthCount, 1) : depthCount;
    const top = bottom + (hasHeading ? ROW_HEIGHT : 0);
    bottom = top + Math.max(rowCount, 1) * ROW_HEIGHT + 2 * LANE_PADDING;
    lastOwner = owner;
    return { lane, name, owner, hasHeading, top, bottom, rowCount };
  });
}
