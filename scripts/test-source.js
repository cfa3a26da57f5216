// npm run test:source: the two ways in which others build from our source. Each links the engine
// anew, which is too slow for CI. Both take the last commit, not the working tree.

import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { setUp } from './lib/build.js';
import { root } from './lib/paths.js';
import { main, run, runChecks } from './lib/run.js';
import { expectOutput, inScratchFolder, installAndUse } from './package/consumer.js';

/** @param {string} folder */
async function cloneInto(folder) {
  const clone = join(folder, 'source');
  await run('git', ['clone', '--quiet', root, clone]);
  return clone;
}

/** @param {string} folder */
async function installFromGit(folder) {
  const project = join(folder, 'project');
  mkdirSync(project);
  const url = `git+${pathToFileURL(await cloneInto(folder)).href}`;
  await installAndUse(project, [url]);

  await run('npm', ['install', '--global', `--prefix=${folder}`, url], { cwd: folder });
  const query = ['query', 'cache.csv', '--select', 'count()', '--format', 'csv'];
  await expectOutput(project, [join(folder, 'bin', 'tracepivot'), ...query], 'count()\n2\n');
}

/**
 * The plugin is the example, under another name and signature.
 * @param {string} folder
 */
async function buildOutsidePlugin(folder) {
  const clone = await cloneInto(folder);
  const plugin = join(folder, 'outside');
  mkdirSync(plugin);
  const example = readFileSync(join(clone, 'plugins', 'example', 'example.cc'), 'utf8');
  const source = example.replaceAll('example', 'outside').replaceAll('#read-log', '#outside-log');
  writeFileSync(join(plugin, 'outside.cc'), source);
  await run('npm', ['run', 'build', '--', `-DTRACEPIVOT_EXTRA_PLUGINS=${plugin}`], { cwd: clone });

  writeFileSync(join(folder, 'log'), '#outside-log\n0 10 30 1 cc /a\n10 30 50 1 cc /b\n');
  const query = ['query', 'log', '--group', 'process', '--select', 'throughput', '--format', 'csv'];
  const command = join(clone, 'dist', 'node', 'cli.js');
  await expectOutput(folder, [command, ...query], 'process,throughput\ncc,2\n');
}

await main(async () => {
  await setUp();
  await runChecks({
    'Installing from a git URL': () => inScratchFolder(installFromGit),
    'A plugin from outside the repository': () => inScratchFolder(buildOutsidePlugin),
  });
  console.error('\nBoth passed.');
});
