// Keeps the address bar and the widget's view in step.

import type { View } from '../protocol/view.js';
import { asFailure } from '../state/failures.js';
import type { TracePivotElement } from '../widget/index.js';
import { fragmentOf, viewIn } from './view-link.js';

/** Browsers limit how often a page rewrites its address: Safari to 100 times in 30 seconds. */
const WRITE_DELAY_MS = 320;

export function linkTo(view: View | null): string {
  return location.href.replace(/#.*/s, '') + (view ? fragmentOf(view) : '');
}

export function followAddress(widget: TracePivotElement, tell: (message: string) => void): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  /** The address holds a view that no data has been opened for yet. */
  let isWaiting = false;
  /** The last view that the address stood for, as JSON. Reading the files again keeps it. */
  let held = '';
  const write = (view: View | null) => {
    clearTimeout(timer);
    timer = setTimeout(() => history.replaceState(null, '', linkTo(view)), WRITE_DELAY_MS);
  };
  const read = () => {
    try {
      const view = viewIn(location.hash);
      if (!view) return;
      widget.view = view;
      isWaiting = widget.info === null;
      if (isWaiting) tell('This link holds a view. Open the trace that it was made for.');
    } catch (thrown) {
      tell(asFailure(thrown).message);
    }
  };
  widget.addEventListener('tracepivot-viewchange', ({ detail }) => {
    held = JSON.stringify(detail.view);
    write(detail.view);
  });
  widget.addEventListener('tracepivot-load', ({ detail }) => {
    const shown = JSON.stringify(detail.view);
    if (!isWaiting && shown !== held) write(null);
    held = shown;
    isWaiting = false;
    tell('');
  });
  addEventListener('hashchange', read);
  read();
}
