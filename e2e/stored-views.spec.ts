// Views outlive releases. Never edit the version-1 fixtures: every later release must open them.

import { readFileSync } from 'node:fs';
import { expect, type PivotPage, test } from './support/pivot-page.js';
import { browserTrace } from './support/small-inputs.js';

const fixturePath = (name: string) => new URL(`fixtures/${name}`, import.meta.url).pathname;
const fixture = (name: string) => readFileSync(fixturePath(name), 'utf8');

function store(app: PivotPage, entries: Record<string, string>): Promise<void> {
  return app.page.evaluate((all) => {
    for (const [key, value] of Object.entries(all)) localStorage.setItem(key, value);
  }, entries);
}

async function expectViewOf(app: PivotPage, name: string): Promise<void> {
  const view = await app.page.evaluate(() => document.querySelector('trace-pivot')?.view);
  expect(view).toMatchObject(JSON.parse(fixture(name)) as Record<string, unknown>);
}

async function expectWholeFixture(app: PivotPage): Promise<void> {
  await app.expectLines(
    ['Count', 'busy'],
    [
      'Total | 6 | 48.0%',
      '1 | 3 | 40.0%',
      '  Step## | 2 | 30.0%',
      '  Layout | 1 | 90.0%',
      '2 | 2 | 70.0%',
      '3 | 1 | 25.0%',
    ],
  );
  await expectViewOf(app, 'version-1.view.json');
}

async function importView(app: PivotPage, name: string): Promise<void> {
  await app.button('Export').click();
  const chooser = app.page.waitForEvent('filechooser');
  await app.choose('Import view…');
  await (await chooser).setFiles(fixturePath(name));
}

test('a version-1 file opens whole', async ({ app, writeInput }) => {
  await app.open(writeInput('trace.json', browserTrace()));
  await importView(app, 'version-1.view.json');
  await expectWholeFixture(app);
});

test('so does one with the members that the first lacks', async ({ app, writeInput }) => {
  await app.open(writeInput('trace.json', browserTrace()));
  await importView(app, 'version-1.comparison.view.json');
  await app.expectLines(
    ['Count'],
    ['Total | 1', 'Layout | 1', '  Step#3 gone | 0', '  Step#1 | 1'],
  );
  await expectViewOf(app, 'version-1.comparison.view.json');
});

test('a version-1 link opens whole', async ({ app, appUrl, writeInput }) => {
  await app.page.goto(appUrl + fixture('version-1.link.txt').trim());
  await expect(app.page.getByText('This link holds a view')).toBeVisible();
  await app.open(writeInput('trace.json', browserTrace()));
  await expectWholeFixture(app);
});

test('version-1 browser storage opens whole', async ({ app, writeInput }) => {
  await store(app, JSON.parse(fixture('version-1.storage.json')) as Record<string, string>);
  await app.page.reload();
  await app.open(writeInput('trace.json', browserTrace()));
  await app.button('Kept').click();
  await expectWholeFixture(app);
  await expect(app.page.locator('trace-pivot')).toHaveAttribute('theme', 'dark');
});

test('the address reproduces the view on the same file', async ({ app, writeInput }) => {
  const trace = writeInput('trace.json', browserTrace());
  await app.open(trace);
  await app.groupBy('Process');
  await app.expand('Browser');
  await app.button('Copy link').click();
  await app.page.reload();
  await app.open(trace);
  await app.expectLines([], ['Total', 'Renderer', 'Browser', '  1']);
});

test('damaged, newer and outdated views are reported, and never deleted', async ({
  app,
  writeInput,
}) => {
  const entries = {
    'tracepivot.view.Damaged': '{"version":1,"gro',
    'tracepivot.view.Newer': '{"version":99}',
    'tracepivot.view.Outdated': '{"version":1,"groups":["long_gone"]}',
    'tracepivot.view.Stale': '{"version":1,"groups":[{"formula":"process","variant":"old"}]}',
  };
  await store(app, entries);
  await app.open(writeInput('trace.json', browserTrace()));
  const before = await app.lines();
  const reasons = { Damaged: 'damaged', Newer: 'newer Tracepivot', Outdated: 'long_gone' };
  for (const [name, reason] of Object.entries(reasons)) {
    await app.button(new RegExp(`^${name}`)).click();
    await expect(app.alert).toContainText(reason);
    expect(await app.lines()).toEqual(before);
  }
  await app.button('Stale').click();
  await expect(app.page.getByRole('status').filter({ hasText: /\bold\b/ })).toBeVisible();
  await expect(app.line('Renderer')).toBeVisible();
  expect(Object.fromEntries(await app.page.evaluate(() => Object.entries(localStorage)))).toEqual(
    entries,
  );
});

test('a view cannot be saved under a blank name', async ({ app, writeInput }) => {
  await app.open(writeInput('trace.json', browserTrace()));
  await app.saveView(' ');
  await app.dialog.getByLabel('Name').fill('Mine');
  await app.button('Save').click();
  expect(await app.page.evaluate(() => Object.keys(localStorage))).toEqual([
    'tracepivot.view.Mine',
  ]);
});

test('full storage is reported, and harms no saved view', async ({ app, writeInput }) => {
  await store(app, { 'tracepivot.view.Mine': '{"version":1,"groups":["process"]}' });
  await app.page.evaluate(() => {
    for (let size = 1 << 22, key = 0; size > 0; key++) {
      try {
        localStorage.setItem(String(key), 'x'.repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
  await app.open(writeInput('trace.json', browserTrace()));
  await app.press('Control+s');
  await app.dialog.getByLabel('Name').fill('Mine');
  await app.button('Replace').click();
  await expect(app.alert).toContainText('storage is full');
  await app.button('Cancel').click();
  await app.button('Mine').click();
  await expect(app.line('Renderer')).toBeVisible();
});

test('disabled storage is reported on saving, and nothing else needs it', async ({
  app,
  writeInput,
}) => {
  await app.page.addInitScript(() => {
    Object.defineProperty(window, 'localStorage', {
      get: () => {
        throw new DOMException('Access is denied.', 'SecurityError');
      },
    });
  });
  await app.page.reload();
  await app.open(writeInput('trace.json', browserTrace()));
  await app.saveView('Mine');
  await expect(app.alert).toContainText('storage is disabled');
});
