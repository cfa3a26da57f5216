// The histogram and the heat map, through the page alone.

import { ChartPage } from './support/chart-page.js';
import { imageTexts } from './support/downloads.js';
import { expect, test } from './support/pivot-page.js';

/** One request every 100 ms: of each ten, nine hit the cache in 2 ms and one misses in 90. */
function requests(missMilliseconds = 90): string {
  const lines = Array.from({ length: 100 }, (_, i) => {
    const time = new Date(Date.UTC(2025, 0, 1) + i * 100).toISOString();
    return i % 10 === 9 ? `${time},miss,${missMilliseconds}ms` : `${time},hit,2ms`;
  });
  return ['time,cache,duration', ...lines, ''].join('\n');
}

/** Four seconds at 100 Hz. `tick` runs for 100 ms in the middle of each. */
function profile(): string {
  const sample = (i: number) => {
    const name = i % 100 >= 50 && i % 100 < 60 ? 'tick' : 'work';
    return `app 1 ${(10 + i / 100).toFixed(6)}: 1 cycles:\n\t1 ${name} (/bin/app)\n\n`;
  };
  return Array.from({ length: 400 }, (_, i) => sample(i)).join('');
}

test('a histogram shows two humps, and a brush filters to one', async ({
  app,
  page,
  writeInput,
}) => {
  const charts = new ChartPage(app);
  await app.open(writeInput('requests.csv', requests()));
  await app.groupBy('cache');
  await charts.show('Histogram');
  await charts.choose('Buckets', 'Linear');
  await expect(page.getByText('100 rows · median 2.00 ms, p95 90.00 ms')).toBeVisible();
  await page.mouse.move(...(await charts.at(0.997)));
  await expect(charts.tooltip).toContainText(/90 ms ≤ duration < 9\d ms\s*Rows 10\s*miss 10/);

  await app.line('hit').click();
  await expect(page.getByText('hit: 90 rows · median 2.00 ms, p95 2.00 ms')).toBeVisible();
  await app.line('Total').click();

  await charts.choose('Buckets', 'Logarithmic');
  await expect(page.getByText('logarithmic buckets')).toBeVisible();
  await charts.drag(0.6, 1);
  await app.expectLines(['Count'], ['Total | 10', 'miss | 10']);
  await expect(page.getByRole('combobox', { name: 'Filter' })).toHaveValue(
    /^duration >= [\d.]+ms and duration < [\d.]+ms$/,
  );

  await app.button('Undo').click();
  await charts.drawn();
  await app.press('l', 'ArrowRight', 'Enter');
  await app.expectLines(['Count'], ['Total | 90', 'hit | 90']);

  await app.button('Undo').click();
  await app.button(/^Compare/).click();
  const choosing = page.waitForEvent('filechooser');
  await app.choose('Files…');
  await (await choosing).setFiles(writeInput('before.csv', requests(40)));
  await expect(page.getByText('baseline, as a line: median 2.00 ms, p95 40.00 ms')).toBeVisible();

  await charts.show('Timeline');
  await expect(page.getByText('The baseline is not drawn', { exact: true })).toBeVisible();
  await charts.show('Heat map');
  const omission = page.getByText(/^The baseline is not drawn: see the histogram · 100 rows/);
  await expect(omission).toBeVisible();
  expect(await imageTexts(app, 'requests-rows.png')).toContain('The baseline is not drawn');
  await app.button('Stop comparing').click();
  await expect(page.getByText(/^100 rows in the whole trace/)).toBeVisible();
});

test('a brush on the heat map filters and sets the range', async ({ app, page, writeInput }) => {
  const charts = new ChartPage(app);
  await app.open(writeInput('requests.csv', requests()));
  await app.groupBy('cache');
  await charts.show('Heat map');
  await expect(page.getByText('100 rows in the whole trace · median 2.00 ms')).toBeVisible();
  await charts.dragBetween([0.001, 2], [0.52, 60]);
  await app.expectLines(['Count'], ['Total | 5', 'miss | 5']);
  await expect(app.button(/^Range 0 s – 5\.\d+ s/)).toBeVisible();
  await app.button('Undo').click();
  await charts.expectRange('Whole trace');

  // In a profile, what happens every second is a stripe.
  await app.open(writeInput('app.perf', profile()));
  await expect(app.line('tick')).toBeVisible();
  await charts.show('Heat map');
  await expect(app.button('Value Time within each second')).toBeVisible();
  await page.mouse.move(...(await charts.at(0.4, 85)));
  await expect(charts.tooltip).toContainText(/1 s – 2 s, 540 ms ≤ .* < 560 ms\s*Rows 2\s*tick 2/);
  await charts.dragBetween([0.01, 78], [0.6, 92]);
  await charts.expectRange('Range 0 s – 3 s');
  await app.expectLines(['Self'], ['Total | 30', 'tick | 30']);
});
