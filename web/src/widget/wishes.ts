// What the host has set on the widget, and the widget has yet to show. A host may set a view or a
// preset before any data is open, so each waits here until it is taken.

import type { Board } from '../protocol/board.js';
import type { DataSession } from '../protocol/session.js';
import type { View } from '../protocol/view.js';
import { parseBoard } from '../state/board-file.js';
import { withRecordingZoom } from '../state/starting-view.js';
import { parseView } from '../state/view-file.js';

type Attribute = 'src' | 'baseline' | 'table' | 'preset';

export class Wishes {
  view: View | string | null = null;
  /** It stays once it is taken, since the view applies to later loads too, as any attribute does. */
  lastView: View | string | null = null;
  /** It names its files, so it applies to one load only. */
  board: Board | string | null = null;

  readonly #widget: Record<Attribute, string | null>;
  /** The values of the attributes when they last took effect. */
  readonly #followed = { src: '', baseline: '', table: '', preset: '' };

  constructor(widget: Record<Attribute, string | null>) {
    this.#widget = widget;
  }

  /** Whether any of these has changed since it last took effect, as it is now about to. */
  takeChange(...names: Attribute[]): boolean {
    const changed = names.filter((name) => this.#followed[name] !== (this.#widget[name] ?? ''));
    for (const name of changed) this.#followed[name] = this.#widget[name] ?? '';
    return changed.length > 0;
  }

  /** Without a view or a fallback, it is the preset that the attributes name. */
  async takeView(session: DataSession, fallback: View | string | null = null): Promise<View> {
    const view = this.view ?? fallback;
    this.view = null;
    this.takeChange('table', 'preset');
    if (view) return typeof view === 'string' ? parseView(view) : view;
    const { preset, table } = this.#widget;
    const found = await session.findPreset(preset ?? '', table ?? '');
    return withRecordingZoom(session.info, found.view);
  }

  takeBoard(): Board | null {
    const { board } = this;
    this.board = null;
    return typeof board === 'string' ? parseBoard(board) : board;
  }
}
