// npm start [-- FILE... --port N --no-open]: sets up, builds and serves the app.

import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { buildAll } from './lib/build.js';
import { distFolder } from './lib/paths.js';
import { announce, main } from './lib/run.js';

await main(async () => {
  await buildAll();
  announce('Serving the app');
  // npm moves to the root, but file names are meant from where the user stood.
  process.chdir(process.env.INIT_CWD ?? '.');
  await import(pathToFileURL(join(distFolder, 'node', 'cli.js')).href);
});
