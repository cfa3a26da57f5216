// While it waits for a file, the app opens a made-up one out of sight.

import { expect, PivotPage, test } from './support/pivot-page.js';
import { browserTrace } from './support/small-inputs.js';

test('the rehearsal leaves no trace in the page', async ({ page, appUrl, writeInput }) => {
  const ended = new Promise((resolve) => page.on('worker', (each) => each.on('close', resolve)));
  await page.addInitScript(() => {
    const heard: string[] = [];
    Object.assign(window, { heard });
    for (const type of ['tracepivot-load', 'tracepivot-viewchange', 'tracepivot-error']) {
      addEventListener(type, () => heard.push(type));
    }
  });
  await page.goto(appUrl);
  const stateOfPage = () =>
    page.evaluate(() => ({
      title: document.title,
      address: location.href,
      stored: localStorage.length,
      elements: document.body.childElementCount,
      heard: Reflect.get(window, 'heard') as string[],
    }));
  await ended;
  const rehearsed = await stateOfPage();
  await expect.poll(() => page.workers().length).toBe(1);

  // Any sign of the user calls it off, so this is the page without one.
  await page.addInitScript(() => {
    addEventListener('DOMContentLoaded', () => dispatchEvent(new Event('pointerdown')));
  });
  await page.reload();
  expect(rehearsed).toEqual({ ...(await stateOfPage()), heard: [] });

  const app = new PivotPage(page);
  await app.open(writeInput('trace.json', browserTrace()));
  await app.groupBy('Process');
  await expect.poll(() => page.workers().length).toBe(1);
});
