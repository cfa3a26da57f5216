import { cycle } from './workload.js';

const OWNERS = (
  'Frame Layer Task Script Style Resource Socket Cache Tile Document ' +
  'Font Image Surface Heap Channel Widget Stream Texture Timer Worker'
).split(' ');
const ROLES = 'Host Loader Manager Scheduler Impl Tree Queue Decoder Client Pool'.split(' ');
const VERBS = 'Run Update Commit Parse Draw Flush Dispatch Resolve Read Collect'.split(' ');

/** 2,000 distinct names, such as `TileManager::Draw`. */
export const FUNCTION_NAMES = Array.from(
  { length: OWNERS.length * ROLES.length * VERBS.length },
  (_, i) => `${cycle(OWNERS, i)}${cycle(ROLES, i / 20)}::${cycle(VERBS, i / 200)}`,
);
