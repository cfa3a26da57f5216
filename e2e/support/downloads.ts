import { readFile } from 'node:fs/promises';
import { expect, type PivotPage } from './pivot-page.js';

/** Follows `items` through the Export menu, and gives the file, which must be called `name`. */
export async function exported(
  app: PivotPage,
  items: string | string[],
  name: string,
): Promise<Buffer> {
  await app.button('Export').click();
  const download = app.page.waitForEvent('download');
  await app.choose(...[items].flat());
  expect((await download).suggestedFilename()).toBe(name);
  return readFile(await (await download).path());
}

/** The texts that are drawn while the chart is exported as an image. */
export async function imageTexts(app: PivotPage, name: string): Promise<string[]> {
  const texts = await app.page.evaluateHandle(() => {
    const drawn: string[] = [];
    CanvasRenderingContext2D.prototype.fillText = (text) => void drawn.push(text);
    return drawn;
  });
  await exported(app, 'PNG image', name);
  return texts.jsonValue();
}
