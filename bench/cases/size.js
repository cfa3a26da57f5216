import { DOWNLOAD_LIMIT_BYTES, downloadSizes } from '../../scripts/lint/download-size.js';

/** @type {import('./case.js').Case} */
export const size = {
  about: 'The download size of the whole app',
  run() {
    const ours = downloadSizes().reduce((sum, { bytes }) => sum + bytes, 0) / 1000;
    const limit = DOWNLOAD_LIMIT_BYTES / 1000;
    return Promise.resolve([
      { work: 'Whole app, gzipped', unit: 'KB', ours, against: ['limit', limit], goal: 1 },
    ]);
  },
};
