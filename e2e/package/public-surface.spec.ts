// Pins everything that hosts and scripts can rely on. A name that goes from the snapshot breaks
// them. To accept one that is new, run this with --update-snapshots.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { root } from '../../scripts/lib/paths.js';
import { API_URL, expect, open, test } from '../support/command.js';
import { distFolder } from '../support/test.js';

type Surface = Record<string, string[]>;

const DECLARATION = /^export (?:declare )?(interface|class|type) (\w+)/;
const MEMBER = /^ {4}(?:readonly |get )?'?([\w-]+\??)'?[:(<]/gm;

function namesIn(text: string, pattern: RegExp): string[] {
  return Array.from(text.matchAll(pattern), ([, name = '']) => name);
}

function packageSurface(): Surface {
  const text = readFileSync(join(root, 'package.json'), 'utf8');
  const { bin, exports } = JSON.parse(text) as { bin: object; exports: object };
  const pages = readdirSync(distFolder).filter((name) => name.endsWith('.html'));
  return { bin: Object.keys(bin), exports: Object.keys(exports), pages };
}

/** No typings have these names, and most show only in some state, so the source is read. */
function markupSurface(): Surface {
  const read = (folder: string) =>
    readdirSync(join(root, 'web/src', folder), { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith('.ts'))
      .map((name) => readFileSync(join(root, 'web/src', folder, name), 'utf8'))
      .join('\n');
  const [components, frame] = [read('components'), read('frame')];
  const parts = namesIn(components, /(?:\bpart=|'part', )("[^"]*"|'[^']*'|\$\{.*\})/g);
  const calls = /function callsOn.*?^\}/ms.exec(frame)?.[0] ?? '';
  return {
    'widget parts': namesIn(parts.join(), /(?<=['" ])([a-z-]+)(?=['" ])/g),
    'widget slots': namesIn(components, /<slot name="(\w+)"/g),
    'frame messages': namesIn(frame, /'(tracepivot-\w+)'/g),
    'frame methods': namesIn(calls, /^ {4}(\w+):/gm),
    'frame attributes': namesIn(/ATTRIBUTES = .*/.exec(frame)?.[0] ?? '', /'(\w+)'/g),
  };
}

/** The members of each interface and class, with those of its plain bases, and the choices of each union. */
function typesSurface(): Surface {
  const folder = join(distFolder, 'types');
  const read = (path: string) =>
    readFileSync(join(folder, path), 'utf8').replace(/\/\*.*?\*\//gs, '');
  const widgetExports = namesIn(read('widget/index.d.ts'), /(\w+)/g);
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort();
  const surface: Surface = {};
  const bases: [heir: string, base: string][] = [];
  for (const path of paths.filter((name) => name.endsWith('.d.ts'))) {
    for (const declaration of read(path).split(/^(?=export |declare |import )/m)) {
      const [, kind, name] = DECLARATION.exec(declaration) ?? [];
      if (!name || (path.startsWith('state') && !widgetExports.includes(name))) continue;
      surface[`type ${name}`] = namesIn(declaration, kind === 'type' ? /'(\w+)'/g : MEMBER);
      const [, list] = /^export interface \w+ extends ([\w, ]+) \{/.exec(declaration) ?? [];
      for (const base of list?.split(', ') ?? []) bases.push([name, base]);
    }
  }
  for (const [heir, base] of bases)
    surface[`type ${heir}`]?.push(...(surface[`type ${base}`] ?? []));
  return surface;
}

function browserSurface(page: Page, appUrl: string): Promise<Surface> {
  return page.evaluate(async (folder) => {
    const exportsOf = async (name: string) => Object.keys((await import(folder + name)) as object);
    const widget = await exportsOf('trace-pivot.js');
    const element = document.body.appendChild(document.createElement('trace-pivot'));
    await element.updateComplete;
    const { observedAttributes } = element.constructor as unknown as Record<string, string[]>;
    const sheets = element.shadowRoot?.adoptedStyleSheets ?? [];
    const css = sheets
      .flatMap((sheet) => Array.from(sheet.cssRules, (rule) => rule.cssText))
      .join();
    return {
      'exports of api.js': await exportsOf('api.js'),
      'exports of trace-pivot.js': widget,
      'widget attributes': observedAttributes ?? [],
      'widget variables': css.match(/(?<=--tracepivot-(?!given-))[\w-]+/g) ?? [],
    };
  }, appUrl);
}

test('the public surface is as promised', async ({ page, appUrl, serveSite, run }, testInfo) => {
  await page.goto(await serveSite({ routes: { '/': '<body>' } }));
  const engine = await open({ table: { id: 'any', columns: [{ name: 'n', values: [1] }] } });
  const surface: Surface = {
    ...packageSurface(),
    ...markupSurface(),
    'exports of node/api.js': Object.keys((await import(API_URL)) as object),
    'engine members': Object.keys(engine),
    ...(await browserSurface(page, appUrl)),
  };
  for (const command of [[], ['tables'], ['query'], ['report'], ['export'], ['sql']]) {
    const { stdout } = await run(...command, '--help');
    surface[['tracepivot', ...command].join(' ')] = namesIn(stdout, /^ {2}((?:-\w, )?--[\w-]+)/gm);
  }
  const lines = Object.entries({ ...surface, ...typesSurface() }).map(([title, names]) =>
    [`${title}:`, ...[...new Set(names)].sort()].join(' '),
  );
  testInfo.snapshotSuffix = '';
  expect(`${lines.join('\n')}\n`).toMatchSnapshot('surface.txt');
});
