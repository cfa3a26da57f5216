// A flame graph says when it leaves frames out.

import { ChartPage } from './support/chart-page.js';
import { imageTexts } from './support/downloads.js';
import { expect, test } from './support/pivot-page.js';

test('narrow frames are counted until a zoom shows them', async ({ app, page, writeInput }) => {
  await app.open(writeInput('narrow.folded', 'a;b 99000\nc;d 998\nc;e 1\nc;f 1\n'));
  const charts = new ChartPage(app);
  await charts.show('Flame graph');
  const omission = 'Not drawn: 2 narrow frames and all beneath';
  await expect(page.getByText(omission)).toBeVisible();
  expect(await imageTexts(app, 'narrow-samples.png')).toContain(omission);
  await page.mouse.dblclick(...(await charts.frameAt(0.995, 1)));
  await expect(app.button('Reset zoom')).toBeVisible();
  await expect(page.getByText('Not drawn')).toBeHidden();
});

test('a graph that stops at its limit says so', async ({ app, page, writeInput }) => {
  const stacks = Array.from({ length: 500 }, (_, i) => `top${i}${';f'.repeat(410)} 1\n`);
  await app.open(writeInput('deep.folded', stacks.join('')));
  await new ChartPage(app).show('Flame graph');
  await expect(page.getByText('Stops at 200,000 frames.')).toBeVisible();
});
