// Records the trace that the empty page offers: Chromium opens two small pages from loopback, which
// filter, lay out and draw a table of orders.
//
//   node scripts/record-sample.js

import { writeFileSync } from 'node:fs';
import { homedir, hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { ensureChromium, launchChromium } from './lib/browsers.js';
import { root } from './lib/paths.js';
import { main, ScriptError } from './lib/run.js';
import { serve } from './lib/static-server.js';

const OUTPUT = join(root, 'web', 'public', 'sample-trace.json.gz');
const CATEGORIES = [
  'blink.user_timing',
  'devtools.timeline',
  'disabled-by-default-devtools.timeline',
  'v8.execute',
];

/** Browses the demo site in two tabs, and returns Chromium's JSON trace of that. */
async function record() {
  const server = await serve({ folders: { '/': join(root, 'scripts', 'sample-site') } });
  const browser = await launchChromium();
  try {
    const tabs = [await browser.newPage(), await browser.newPage()];
    // The browser's own start-up would drown the pages' work.
    await setTimeout(5000);
    await browser.startTracing(undefined, { categories: CATEGORIES });
    for (const [index, tab] of tabs.entries()) {
      await tab.goto(`${server.origin}/?orders=${300 * (index + 1)}`);
      await tab.evaluate('window.finished');
    }
    return (await browser.stopTracing()).toString();
  } finally {
    await browser.close();
    await server.close();
  }
}

await main(async () => {
  await ensureChromium();
  // The rest of the file describes the machine: its command line, hardware and system.
  const trace = /** @type {unknown} */ (JSON.parse(await record()));
  const { traceEvents } = /** @type {{ traceEvents: unknown[] }} */ (trace);
  const text = `{"traceEvents":[\n${traceEvents.map((event) => JSON.stringify(event)).join(',\n')}\n]}\n`;

  const leak = [root, `${homedir()}/`, `"${hostname()}"`].find((word) => text.includes(word));
  if (leak) throw new ScriptError(`The trace mentions ${leak}, so it was not saved.`);
  const packed = gzipSync(text, { level: 9 });
  writeFileSync(OUTPUT, packed);
  console.log(`${traceEvents.length} events, ${packed.length} bytes: ${OUTPUT}`);
});
