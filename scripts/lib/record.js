import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { launchChromium } from './browsers.js';
import { root } from './paths.js';
import { serve } from './static-server.js';

/**
 * Visits the sample site from two tabs in turn, and returns Chromium's JSON trace of that.
 * @param {string[]} categories
 * @param {number} visitCount
 */
export async function recordSampleSite(categories, visitCount) {
  const server = await serve({ folders: { '/': join(root, 'scripts', 'sample-site') } });
  const browser = await launchChromium();
  try {
    const [first, second] = [await browser.newPage(), await browser.newPage()];
    // The browser's own start-up would drown the pages' work.
    await setTimeout(5000);
    await browser.startTracing(undefined, { categories });
    for (let visit = 0; visit < visitCount; visit++) {
      const [tab, orders] = visit % 2 === 0 ? [first, 300] : [second, 600];
      await tab.goto(`${server.origin}/?orders=${orders}`);
      await tab.evaluate('window.finished');
    }
    return await browser.stopTracing();
  } finally {
    await browser.close();
    await server.close();
  }
}
