// npm run lint [-- --fix] [PATH...]: checks format, lint rules, types and the direction of
// dependencies. Paths narrow the formatters and linters; --fix lets the formatters rewrite files.

import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { setUp } from './lib/build.js';
import { main, runChecks, ScriptError } from './lib/run.js';
import { lintChecks } from './lint/checks.js';

await main(async () => {
  const args = process.argv.slice(2);
  const paths = args
    .filter((argument) => argument !== '--fix')
    .map((path) => resolve(process.env.INIT_CWD ?? '.', path));
  const missing = paths.find((path) => !existsSync(path));
  if (missing) throw new ScriptError(`No such file or folder: ${missing}`);

  await setUp();
  await runChecks(lintChecks(paths, { fix: args.includes('--fix') }));
});
