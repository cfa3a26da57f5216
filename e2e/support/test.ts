// What every end-to-end test starts from: the built package on a static host, and a page that
// fails the test if a script in it throws.

import { writeFileSync } from 'node:fs';
import { test as base, expect } from '@playwright/test';
import { distFolder } from '../../scripts/lib/paths.js';
import { serve, type Site } from '../../scripts/lib/static-server.js';

export { dropFiles } from '../../scripts/lib/drop.js';
export { distFolder, expect };

interface Fixtures {
  /** Where dist/ is served, with CORS. It is a sub-path, and ends in a slash. */
  appUrl: string;
  /** Serves another site until the test ends, and returns its origin. */
  serveSite: (site: Site) => Promise<string>;
  /** Writes a file for this test to drop or name, and returns its path. */
  writeInput: (name: string, content: string | Uint8Array) => string;
}

export const test = base.extend<Fixtures>({
  // Playwright reads a fixture's dependencies from its first parameter's pattern.
  // oxlint-disable-next-line no-empty-pattern
  serveSite: async ({}, use) => {
    const servers: Awaited<ReturnType<typeof serve>>[] = [];
    await use(async (site) => {
      const server = await serve(site);
      servers.push(server);
      return server.origin;
    });
    await Promise.all(servers.map((server) => server.close()));
  },

  appUrl: async ({ serveSite }, use) => {
    const origin = await serveSite({
      folders: { '/tracepivot/': distFolder },
      headers: { 'Access-Control-Allow-Origin': '*' },
    });
    await use(`${origin}/tracepivot/`);
  },

  // oxlint-disable-next-line no-empty-pattern
  writeInput: async ({}, use, testInfo) => {
    await use((name, content) => {
      const path = testInfo.outputPath(name);
      writeFileSync(path, content);
      return path;
    });
  },

  page: async ({ page }, use) => {
    const uncaught: string[] = [];
    page.on('pageerror', (error) => uncaught.push(error.stack ?? error.message));
    await use(page);
    expect(uncaught, 'uncaught errors in the page').toEqual([]);
  },
});
