// Records the trace that the empty page offers: Chromium opens two small pages from loopback, which
// filter, lay out and draw a table of orders.
//
//   node scripts/record-sample.js

import { writeFileSync } from 'node:fs';
import { homedir, hostname } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { ensureChromium } from './lib/browsers.js';
import { root } from './lib/paths.js';
import { recordSampleSite } from './lib/record.js';
import { main, ScriptError } from './lib/run.js';

const OUTPUT = join(root, 'web', 'public', 'sample-trace.json.gz');
const CATEGORIES = [
  'blink.user_timing',
  'devtools.timeline',
  'disabled-by-default-devtools.timeline',
  'v8.execute',
];

await main(async () => {
  await ensureChromium();
  const recording = await recordSampleSite(CATEGORIES, 2);
  // The rest of the file describes the machine: its command line, hardware and system.
  const trace = /** @type {unknown} */ (JSON.parse(recording.toString()));
  const { traceEvents } = /** @type {{ traceEvents: { ph: string }[] }} */ (trace);
  // Chromium writes a begin only for a slice that never ended. That of a page which has closed
  // would run to the end of the file, and outweigh all the real work.
  const lines = traceEvents.filter(({ ph }) => ph !== 'B').map((event) => JSON.stringify(event));
  const text = `{"traceEvents":[\n${lines.join(',\n')}\n]}\n`;

  const leak = [root, `${homedir()}/`, `"${hostname()}"`].find((word) => text.includes(word));
  if (leak) throw new ScriptError(`The trace mentions ${leak}, so it was not saved.`);
  const packed = gzipSync(text, { level: 9 });
  writeFileSync(OUTPUT, packed);
  console.log(`${lines.length} events, ${packed.length} bytes: ${OUTPUT}`);
});
