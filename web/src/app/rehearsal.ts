// A browser compiles each function when it is first called, and optimises it only after a while. So
// a page that is waiting for a file opens a made-up one out of sight, and the real one opens sooner.

import { hasSpareWorker, prestartWorker } from '../client/index.js';

/** A page that is given its file at once has nothing to gain. */
const DELAY_MS = 250;
/** Enough for the browser to find the loops of loading and grouping worth optimising. */
const CALL_COUNT = 24_000;
const SIGNS_OF_THE_USER = ['pointerdown', 'keydown', 'input', 'drop'];

/** A call with a child, in the usual forms of trace-event JSON. */
function eventsOfCall(index: number): string {
  const head = `{"pid":1,"tid":${index % 4},"cat":"c","name":"call ${index % 50}","ts":${index}`;
  const args = index % 2 ? `,"args":{"n":${index},"text":"t${index}"}` : '';
  return `${head},"ph":"B"},${head}.5,"ph":"X","dur":0.25${args}},${head}.9,"ph":"E"},`;
}

async function rehearse(stopped: Promise<unknown>): Promise<void> {
  const stage = document.body.appendChild(document.createElement('div'));
  const widget = document.createElement('trace-pivot');
  stage.inert = true;
  stage.style.cssText = 'position: fixed; inset: 0; display: grid; visibility: hidden';
  stage.attachShadow({ mode: 'closed' }).append(widget);
  for (const type of ['tracepivot-load', 'tracepivot-error', 'tracepivot-viewchange']) {
    stage.addEventListener(type, (event) => event.stopPropagation());
  }
  const calls = Array.from({ length: CALL_COUNT }, (_, index) => eventsOfCall(index + 1));
  prestartWorker();
  try {
    await Promise.race([widget.load(new Blob(['[', calls.join(''), '{}]'])), stopped]);
  } catch {
    // Then the first file fails too, and that is when to say so.
  } finally {
    widget.close();
    stage.remove();
  }
}

/** Call it after prestartWorker(). It gives way as soon as the user does anything. */
export function rehearseWhileIdle(): void {
  const stopped = new Promise((resolve) => {
    for (const type of SIGNS_OF_THE_USER) {
      addEventListener(type, resolve, { capture: true, once: true });
    }
  });
  const timer = setTimeout(() => hasSpareWorker() && void rehearse(stopped), DELAY_MS);
  void stopped.then(() => clearTimeout(timer));
}
