// Checks what `npm pack` gives, from a dist/ that is already built.

import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { run, runTool } from '../lib/run.js';
import { inScratchFolder, installAndUse } from './consumer.js';

export function checkPackedPackage() {
  return inScratchFolder(async (folder) => {
    await run('npm', ['pack', '--ignore-scripts', '--silent', `--pack-destination=${folder}`]);
    const tarball = join(folder, readdirSync(folder).join());
    await runTool('publint', ['--strict', tarball]);
    await runTool('attw', [tarball]);
    // Offline, because the package must need nothing but Node.
    await installAndUse(folder, ['--offline', tarball]);
  });
}
