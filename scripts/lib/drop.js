// Drops files on a page as a user does: the browser itself raises trusted drag events that carry
// files on disk, so nothing is copied and size is no object.

import { resolve } from 'node:path';

/**
 * @param {import('@playwright/test').Locator} target The files land on its centre.
 * @param {string[]} paths
 */
export async function dropFiles(target, ...paths) {
  const page = target.page();
  await target.waitFor();
  const box = await target.boundingBox();
  if (!box) throw new Error('The drop target is not visible.');
  const point = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  const data = { items: [], files: paths.map((path) => resolve(path)), dragOperationsMask: 1 };

  const devtools = await page.context().newCDPSession(page);
  for (const type of /** @type {const} */ (['dragEnter', 'dragOver', 'drop'])) {
    await devtools.send('Input.dispatchDragEvent', { type, ...point, data });
  }
  await devtools.detach();
}
