// Stock Firefox speaks WebDriver BiDi, which Puppeteer supports and Playwright does not.

import { launch, type Page } from 'puppeteer-core';
import { findFirefox } from '../scripts/lib/browsers.js';
import { browserTrace } from './support/small-inputs.js';
import { expect, test } from './support/test.js';

const executablePath = findFirefox();

/** Long enough to be read in several pieces, with a slice in the last. */
function paddedTrace(): string {
  return browserTrace().replace(/\{[^{]*"Input"/, `${' '.repeat(5e6)}$&`);
}

function textsOf(page: Page, selector: string): Promise<string[]> {
  return page.$$eval(`trace-pivot >>> ${selector}`, (elements) =>
    elements.map((element) => element.textContent.replace(/\s+/g, ' ').trim()),
  );
}

async function click(page: Page, selector: string, text: string): Promise<void> {
  const find = async () => (await textsOf(page, selector)).findIndex((own) => own.startsWith(text));
  await expect.poll(find, `${selector} with ${text}`).toBeGreaterThan(-1);
  await (await page.$$(`trace-pivot >>> ${selector}`))[await find()]?.click();
}

test('a drop, a variant and a formula work in Firefox', async ({ appUrl }) => {
  test.skip(!executablePath, 'Firefox is not installed.');
  const browser = await launch({ browser: 'firefox', executablePath, timeout: 90_000 });
  try {
    const page = await browser.newPage();
    await page.setViewport({ width: 1400, height: 900 });
    await page.goto(appUrl);
    await page.evaluate((trace) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([trace], 'trace.json'));
      const init = { dataTransfer, bubbles: true, cancelable: true };
      document.body.dispatchEvent(new DragEvent('drop', init));
    }, paddedTrace());

    await click(page, 'button', 'By process');
    await click(page, 'button', 'Process · Name');
    await click(page, '[role=menuitemradio]', 'PID');
    await click(page, 'button', 'ƒ Add formula');
    await page.waitForSelector('trace-pivot >>> dialog input:focus');
    await page.keyboard.type('cpu_time / duration as Busy');
    await page.keyboard.press('Enter');

    await expect
      .poll(() => textsOf(page, '[role=gridcell]:first-child'))
      .toEqual(['Total', '1', '2', '3']);
    await expect
      .poll(() => textsOf(page, '[role=gridcell]:last-child'))
      .toEqual(['48.0%', '40.0%', '70.0%', '25.0%']);
  } finally {
    await browser.close();
  }
});
