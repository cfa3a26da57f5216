// One panel of the board that is on display. It keeps its view in the engine in step with the view
// that the board has for it.

import type { TracepivotError } from '../protocol/errors.js';
import type { ViewHandle } from '../protocol/view-handle.js';
import type { FullView, View } from '../protocol/view.js';
import { Analysis, type ChangeOptions } from './analysis.js';
import { sameJson } from './board-edits.js';
import { asFailure, isCancellation } from './failures.js';
import type { LiveBoard } from './live-board.js';

/**
 * What makes a panel compute the board's view for it again. `shared`: another range or other regions,
 * as after a brush. `whole`: any difference, as after undo. `always`: for a new baseline or a retry.
 */
export type Reach = 'shared' | 'whole' | 'always';

const FOLLOWING: ChangeOptions = { minor: true, following: true };

export class LivePanel {
  /** Tells it from the board's other panels, wherever it moves. */
  readonly key: number;
  /** Null while it is folded or being opened, and if its view has never fitted the data. */
  analysis: Analysis | null = null;
  /** Why it cannot follow the board. It then shows no numbers, which would be another view's. */
  refusal: TracepivotError | null = null;
  /** Grows with each change, so that a change to one panel draws no other again. */
  revision = 0;
  /** Null unless it is on its way to the board's view. It never rejects. */
  work: Promise<void> | null = null;

  readonly #board: LiveBoard;
  /** What the board last asked for. Null once it is closed. */
  #wanted: View | null = null;

  constructor(board: LiveBoard, key: number) {
    this.#board = board;
    this.key = key;
  }

  /** Does nothing if it is open. */
  async open(view: View, signal?: AbortSignal): Promise<void> {
    if (this.analysis) return;
    this.adopt(await this.#board.session.openView(view, signal));
  }

  adopt(handle: ViewHandle): void {
    if (this.analysis) return handle.close();
    const analysis = new Analysis(this.#board, this.key, handle);
    this.analysis = analysis;
    this.refusal = null;
    this.revision++;
    analysis.changed.listen(() => this.#touch());
    analysis.shown.listen(({ left, options }) => {
      if (this.analysis !== analysis) return;
      this.refusal = null;
      this.#board.onShown(this, left, analysis.view, options);
    });
  }

  follow(view: View, reach: Reach): void {
    const { analysis } = this;
    const before = this.#wanted;
    this.#wanted = view;
    if (this.refusal && reach !== 'always' && sameJson(before, view)) return;
    if (!analysis) {
      if (!this.work) this.#track(this.#openAndCatchUp(view));
      return;
    }
    const { range, during } = view;
    const hasShared = (other: View | null) =>
      sameJson([range, during], [other?.range, other?.during]);
    const own = (other: View) => ({ ...other, range: undefined, during: undefined });
    const newest = analysis.newestView;
    if (
      reach === 'always' ||
      this.refusal ||
      (reach === 'whole' && !sameJson(own(newest), own(view)))
    ) {
      this.#track(analysis.change(() => view as FullView, FOLLOWING));
      return;
    }
    // The user may just have chosen a range or regions in this panel. The board learns of them once
    // they are computed, and its old ones must not replace them meanwhile.
    const isAhead = analysis.isComputing && before !== null && hasShared(before);
    if (hasShared(newest) || isAhead || analysis.isBeingReplaced) return;
    this.#track(analysis.change((now) => ({ ...now, range, during }), FOLLOWING));
  }

  close(): void {
    this.analysis?.handle.close();
    this.analysis = this.refusal = this.#wanted = null;
    this.revision++;
  }

  async #openAndCatchUp(view: View): Promise<void> {
    await this.open(view);
    if (this.#wanted) this.follow(this.#wanted, 'shared');
    else this.close();
  }

  #track(work: Promise<void>): void {
    const tracked = work
      .catch((thrown: unknown) => {
        const isOvertaken = isCancellation(thrown) && this.analysis?.isComputing;
        if (this.#wanted && !isOvertaken) this.refusal = asFailure(thrown);
      })
      .finally(() => {
        if (this.work === tracked) this.work = null;
        this.#touch();
      });
    this.work = tracked;
  }

  #touch(): void {
    this.revision++;
    this.#board.changed.emit();
  }
}
