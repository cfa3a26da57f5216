// Boards, regions, spreads, distributions, look-ups, runs, stack transforms and the welcome page, at
// 600 pixels and with no mouse. Each screen must pass axe in both themes, and keep its controls in sight.

import type { Locator } from '@playwright/test';
import { expectNoViolations } from './support/axe.js';
import { expect, test as base } from './support/pivot-page.js';

interface Fixtures {
  check: () => Promise<void>;
  /** Presses Tab or Shift+Tab until the control has the focus, and then the keys. */
  reach: (control: Locator, ...keys: string[]) => Promise<void>;
}

const MOST_TABS = 80;

/** A table scrolls sideways. Any other control must lie between the edges, and have room for a word. */
function cutOffControls(widget: Element): string[] {
  const selector = 'button, select, textarea, input:not(.unseen), dialog, [role=menu]';
  const all = [widget, widget.shadowRoot].flatMap((root) => [
    ...(root?.querySelectorAll(selector) ?? []),
  ]);
  return all
    .filter((control) => control.checkVisibility() && !control.closest('tp-grid'))
    .filter((control) => {
      const { left, right, width } = control.getBoundingClientRect();
      const text = control.querySelector('.clipped');
      const isSqueezed = text && text.clientWidth < Math.min(text.scrollWidth, 40);
      return left < 0 || right > innerWidth || width < 12 || isSqueezed;
    })
    .map((control) => control.ariaLabel ?? control.textContent.trim());
}

function keyTowards(control: Element): string | null {
  const { activeElement } = control.getRootNode() as ShadowRoot;
  if (activeElement === control) return null;
  const position = activeElement?.compareDocumentPosition(control);
  return position === Node.DOCUMENT_POSITION_PRECEDING ? 'Shift+Tab' : 'Tab';
}

const test = base.extend<Fixtures>({
  check: ({ page }, use) =>
    use(async () => {
      await expect(page.locator('[aria-busy=true]')).toHaveCount(0);
      await expect.poll(() => page.locator('trace-pivot').evaluate(cutOffControls)).toEqual([]);
      for (const colorScheme of ['dark', 'light'] as const) {
        await page.emulateMedia({ colorScheme });
        await expectNoViolations(page);
      }
    }),

  reach: ({ page }, use) =>
    use(async (control, ...keys) => {
      await expect(control).toBeAttached();
      await expect(page.locator('[aria-busy=true]')).toHaveCount(0);
      for (
        let key, tabs = 0;
        tabs < MOST_TABS && (key = await control.evaluate(keyTowards));
        tabs++
      ) {
        await page.keyboard.press(key);
      }
      await expect(control).toBeFocused();
      await expect(control).toBeInViewport();
      for (const key of keys) await page.keyboard.press(key);
    }),
});

test.slow();
test.use({ viewport: { width: 600, height: 800 } });

test('a board, its regions and its marks', async ({ app, page, check, reach }) => {
  await reach(app.button(/^Why were some frames slow/), 'Enter');
  await expect(app.grid).toBeFocused();
  await check();

  await reach(app.button(/^During 5 regions/), 'Enter');
  await reach(app.dialog.getByLabel('Count what happens'), 'ArrowDown');
  await check();
  await reach(app.button('Apply'), 'Enter');
  await app.expectLines([], ['Total', 'gallery']);
  await expect(app.button(/^During 5 regions on the same thread/)).toBeFocused();

  await app.press('l', 'm');
  await expect(page.getByRole('menu')).toBeVisible();
  await app.press('m', 'Enter');
  await reach(app.dialog.getByLabel('Name'), 'X', 'Enter');
  await expect(app.button(/^X \d/)).toBeVisible();
  await app.press('j');
  await expect(app.line('backup')).toBeVisible();
  await reach(app.root.getByRole('button', { name: 'Panel', exact: true }), 'Enter');
  await expect(page.getByRole('menu')).toBeVisible();
  await check();
  await app.press('c', 'Enter');
  await expect(page.locator('tp-panel')).toHaveCount(2);
  await app.press('n');
  await expect(app.dialog).toBeVisible();
  await check();
});

test('a spread, a look-up and the recent files', async ({
  app,
  appUrl,
  page,
  check,
  reach,
  writeInput,
}) => {
  await reach(app.button(/^What is the real hit rate/), 'Enter');
  await expect(app.grid).toBeFocused();
  await app.press('j');
  await expect(page.getByRole('group', { name: 'Spread' })).toContainText('zone');
  await expect(app.grid).toBeFocused();
  await app.press('ArrowRight', 'ArrowRight', 's');
  await expect(app.grid.getByRole('columnheader', { name: /^europe/ })).toHaveAttribute(
    'aria-sort',
    'descending',
  );
  await check();

  await page.goto(appUrl);
  await app.open(
    writeInput('the-calls-of-a-long-day-in-march.csv', 'site,calls\noslo,1\nlima,2\noslo,4\n'),
  );
  const choosing = page.waitForEvent('filechooser');
  await reach(app.button('Open'), 'Enter');
  await reach(page.getByRole('menuitem', { name: 'Files…' }), 'End', 'Enter');
  await (await choosing).setFiles(writeInput('sites.csv', 'site,owner\noslo,storage\n'));
  await expect(app.dialog).toContainText('2 of 3 rows matched');
  await check();
  await reach(app.button('Look up'), 'Enter');
  await expect(app.header('sites.owner')).toBeAttached();
  await check();

  await expect.poll(() => page.evaluate(countRecent)).toBe(1);
  await page.goto(appUrl);
  await reach(app.button(/^Forget the-calls/));
  await check();
  await app.press('Enter');
  await expect(app.button(/^Why were some frames slow/)).toBeFocused();
});

function countRecent(): Promise<number> {
  return new Promise((resolve) => {
    const opening = indexedDB.open('tracepivot');
    opening.onsuccess = () => {
      const count = opening.result.transaction('recent').objectStore('recent').count();
      count.onsuccess = () => resolve(count.result);
    };
  });
}

test('runs and their dots', async ({ app, page, check, reach }) => {
  await reach(app.button(/^Is the slowdown real/), 'Enter');
  await expect(app.grid).toBeFocused();
  await app.press('ArrowDown');
  await expect(page.getByRole('region', { name: 'Each run' })).toContainText('parse');
  await reach(app.button(/after-3\.json/));
  await check();
  await app.press('Enter');
  await reach(page.getByRole('menuitem', { name: /^Leave out/ }), 'Enter');
  await reach(app.button(/^Runs 8 before, 7 after/), 'Enter');
  await check();
});

test('a heat map, a histogram and the notice about symbols', async ({
  app,
  page,
  check,
  reach,
}) => {
  await reach(app.button(/^What stalls each second/), 'Enter');
  await reach(page.getByRole('application', { name: 'Heat map' }), 'ArrowUp', 'ArrowUp');
  await expect(page.getByRole('tooltip')).toContainText('0 s – 1 s, 20 ms ≤');
  await check();

  await app.open('tests/data/perfdata/app.data');
  await reach(app.button('Add symbols…'));
  await reach(page.getByRole('tab', { name: 'Timeline' }), 'ArrowLeft', 'ArrowLeft');
  await reach(page.getByRole('application', { name: 'Histogram' }), 'ArrowRight');
  await expect(page.getByRole('tooltip')).toContainText('Rows');
  await check();
});

test('a stack transform, and a flame graph that leaves frames out', async ({
  app,
  page,
  check,
  reach,
  writeInput,
}) => {
  await app.open(writeInput('narrow.folded', 'main;a_long_name_of_a_function 9000\nc;d 1\n'));
  await expect(page.getByText('Not drawn: 1 narrow frame')).toBeVisible();
  await reach(page.getByRole('application'), 'ArrowDown', 'ArrowDown', 'm');
  await expect(page.getByRole('menu')).toBeVisible();
  await check();
  await app.press('l', 'Enter');
  await reach(app.button('Remove Without main'));
  await check();
  await app.press('Enter');
  await expect(app.button(/^Remove Without/)).toHaveCount(0);
});
