// The least that a page can do with a trace: read it and parse it. It builds no model.

import { inputFile } from './shared.js';

export async function open() {
  const trace = /** @type {unknown} */ (JSON.parse(await inputFile().text()));
  return /** @type {{ traceEvents: unknown[] }} */ (trace).traceEvents.length;
}
