// The user's own views, kept by name. Each has a key of its own, so that one damaged entry, or
// another tab, cannot harm the rest. An entry is only ever removed at the user's request.

import { TracepivotError } from '../protocol/errors.js';
import type { View } from '../protocol/view.js';
import { asFailure } from './failures.js';
import { parseView } from './view-file.js';

const KEY_PREFIX = 'tracepivot.view.';

/** The part of the Web Storage interface that saved views need. Any call may throw. */
export type ViewStorage = Pick<Storage, 'length' | 'key' | 'getItem' | 'setItem' | 'removeItem'>;

export interface SavedView {
  name: string;
  /** As stored, so that even a damaged one can be exported and mended. */
  text: string;
  view: View | TracepivotError;
}

function read(text: string): View | TracepivotError {
  try {
    return parseView(text);
  } catch (thrown) {
    return asFailure(thrown);
  }
}

export class SavedViews {
  readonly #storage: ViewStorage;
  readonly #onChange: () => void;

  constructor(storage: ViewStorage, onChange: () => void) {
    this.#storage = storage;
    this.#onChange = onChange;
  }

  /** In order of name. Empty if the storage is disabled; saving is what reports that. */
  list(): SavedView[] {
    try {
      const keys = Array.from({ length: this.#storage.length }, (_, at) => this.#storage.key(at));
      return keys
        .filter((key): key is string => key?.startsWith(KEY_PREFIX) ?? false)
        .sort((a, b) => a.localeCompare(b))
        .map((key) => {
          const text = this.#storage.getItem(key) ?? '';
          return { name: key.slice(KEY_PREFIX.length), text, view: read(text) };
        });
    } catch {
      return [];
    }
  }

  save(name: string, view: View): void {
    this.#write(() => this.#storage.setItem(KEY_PREFIX + name, JSON.stringify(view)));
  }

  remove(name: string): void {
    this.#write(() => this.#storage.removeItem(KEY_PREFIX + name));
  }

  #write(change: () => void): void {
    try {
      change();
    } catch (thrown) {
      const isFull = thrown instanceof Error && thrown.name === 'QuotaExceededError';
      throw new TracepivotError(
        'limit',
        `The browser's storage is ${isFull ? 'full' : 'disabled'}, so your saved views are ` +
          'unchanged. Export keeps a view as a file.',
      );
    }
    this.#onChange();
  }
}
