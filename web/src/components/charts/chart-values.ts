// A view has one `chart.value`, but what suits a timeline, such as `p95(duration)`, makes no sense as
// the width of flames. So this remembers the value of whichever of the two is not on display.

import type { ChartSettings, Field } from '../../protocol/view.js';

type Kind = ChartSettings['kind'] | null;

type KindWithValue = 'timeline' | 'flame';

function hasValue(kind: Kind): kind is KindWithValue {
  return kind === 'timeline' || kind === 'flame';
}

export class ChartValues {
  #table: unknown;
  /** The chart whose value the view holds, even while another kind or none is on display. */
  #holder: KindWithValue = 'timeline';
  #waiting: Partial<Record<KindWithValue, Field>> = {};

  follow(table: unknown, shown: Kind): void {
    if (table !== this.#table) this.#waiting = {};
    this.#table = table;
    if (hasValue(shown)) this.#holder = shown;
  }

  /** The value that a view should have when it turns to a kind of chart. */
  valueFor(kind: Kind, current: Field | undefined): Field | undefined {
    if (!hasValue(kind) || kind === this.#holder) return current;
    this.#waiting[this.#holder] = current;
    return this.#waiting[kind];
  }
}
