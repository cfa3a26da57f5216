// Runs the docs: each page's examples become files, and each `console` block must print what
// the page says that it does.

import { spawn } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { root } from '../../scripts/lib/paths.js';
import { COMMAND, expect, finished, test } from '../support/command.js';
import { docExample } from '../support/doc-examples.js';

const readDoc = (page: string) => readFileSync(join(root, 'docs', page), 'utf8');

/** A line that ends in a backslash goes on in the next. */
function commandsIn(text: string) {
  return [...text.matchAll(/^```console\n(.*?)^```/gms)]
    .flatMap(([, block = '']) => block.split(/^\$ /m).slice(1))
    .map((entry) => {
      const [, command = '', output = ''] = /^(.*?[^\\])\n(.*)$/s.exec(entry) ?? [];
      return { command, output };
    });
}

const PAGES = ['command-line', 'comparing', 'api', 'plugins', 'formulas', 'views'];

for (const page of PAGES.map((name) => `${name}.md`)) {
  test(`the commands in ${page} print what it says`, async ({ writeInput }, testInfo) => {
    const text = readDoc(page);
    for (const [, name = ''] of text.matchAll(/<!-- example: (\S+) -->/g)) {
      writeInput(name, docExample(page, name));
    }
    const cwd = testInfo.outputPath();
    const bin = join(cwd, 'node_modules', '.bin');
    mkdirSync(bin, { recursive: true });
    symlinkSync(root, join(bin, '..', 'tracepivot'));
    symlinkSync(COMMAND, join(bin, 'tracepivot'));
    // Playwright forces colours, which console.log would use.
    const env = { PATH: [bin, process.env.PATH].join(delimiter) };

    const commands = commandsIn(text);
    expect(commands.length).toBeGreaterThan(1);
    for (const { command, output } of commands) {
      const { stdout } = await finished(spawn('sh', ['-c', `exec 2>&1; ${command}`], { cwd, env }));
      expect.soft(stdout.trimEnd(), command).toBe(output.trimEnd());
    }
  });
}

test('the C++ in plugins.md is that of the example plugin', () => {
  const unindented = (code: string) => code.replace(/^ +/gm, '');
  const pattern = /<!-- excerpt: (\S+) -->\s+```cpp\n(.*?)^```/gms;
  const excerpts = [...readDoc('plugins.md').matchAll(pattern)];
  expect(excerpts).not.toEqual([]);
  for (const [, path = '', code = ''] of excerpts) {
    expect(unindented(readFileSync(join(root, path), 'utf8'))).toContain(unindented(code));
  }
});
