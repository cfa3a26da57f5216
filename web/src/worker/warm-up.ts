// A browser compiles each function of the engine when it is first called, and optimises it only
// after a while. Opening a made-up trace gets that done while the page is still waiting for a file.

import type { Source } from '../protocol/session.js';
import { openEngineSession, type Environment } from './open.js';

/** Enough for the browser to find the loops of loading and grouping worth optimising. */
const CALL_COUNT = 24_000;

/** One call with a child, and half the time with args, in the usual forms of trace-event JSON. */
function call(index: number): string {
  const head = `{"pid":1,"tid":${index % 4},"cat":"c","name":"call ${index % 50}","ts":${index * 9}`;
  const args = index % 2 ? `,"args":{"n":${index},"text":"t${index}"}` : '';
  return `${head},"ph":"B"},${head}.5,"ph":"X","dur":0.25${args}},${head}.9,"ph":"E"},`;
}

export async function warmUp(environment: Environment<Source>, signal: AbortSignal): Promise<void> {
  const calls = Array.from({ length: CALL_COUNT }, (_, index) => call(index + 1));
  const data = new Blob(['[', calls.join(''), '{}]']);
  const session = await openEngineSession(environment, [{ name: 'warm-up', data }], { signal });
  try {
    const { lineCount } = await session.setView(session.info.defaultPreset.view, signal);
    await session.page(0, lineCount);
  } finally {
    session.close();
  }
}
