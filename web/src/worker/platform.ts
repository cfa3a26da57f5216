import type { Chunks } from './input/content.js';

/** What the engine needs that browsers and Node provide in different ways. */
export interface Platform {
  /** Gunzips at native speed. It may throw at anything irregular, but never passes over it. */
  gunzip(compressed: Chunks): Chunks;
  /** Inflates a zlib stream. Null if that gives more than `maxBytes`; throws if it is damaged. */
  inflate(compressed: Uint8Array, maxBytes: number): Uint8Array | null;
  /** Resolves once the messages and events that are waiting have been handled. */
  nextTurn(): Promise<void>;
}
