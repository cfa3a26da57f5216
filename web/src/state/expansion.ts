// Edits of a view's expansion: a depth, and the groups that are exceptions to it.

import type { FullView, KeyPath } from '../protocol/view.js';

/** Every open group is stored with its whole path, so one step opens only so many levels. */
export const MAX_LEVELS_AT_ONCE = 512;

/** With `always`, a path is listed even if the depth seems to cover it. */
function withPaths(view: FullView, paths: KeyPath[], isOpen: boolean, always = false): FullView {
  const { depth = 1, open = [], closed = [] } = view.expansion ?? {};
  const changed = new Set(paths.map((path) => JSON.stringify(path)));
  const others = (list: KeyPath[]) => list.filter((path) => !changed.has(JSON.stringify(path)));
  const exceptions = paths.filter((path) => always || path.length < depth !== isOpen);
  return {
    ...view,
    expansion: {
      depth,
      open: [...others(open), ...(isOpen ? exceptions : [])],
      closed: [...others(closed), ...(isOpen ? [] : exceptions)],
    },
  };
}

/** `depth` opens groups, but never shows their rows. So an opened group is listed whatever the depth. */
export function setExpanded(view: FullView, path: KeyPath, isOpen: boolean): FullView {
  return withPaths(view, [path], isOpen, isOpen);
}

/** Opens the groups above a group, so that it is on display. */
export function expandTo(view: FullView, path: KeyPath): FullView {
  const length = Math.max(path.length - 1, 0);
  const ancestors = Array.from({ length }, (_, index) => path.slice(0, index + 1));
  return withPaths(view, ancestors, true);
}

/** Shows exactly this many levels. */
export function expandLevels(view: FullView, depth: number): FullView {
  return { ...view, expansion: { depth } };
}
