// The peak resident memory of a tab's process, workers included. Only Linux reports it.

import { readFileSync } from 'node:fs';

/**
 * @param {number} pid
 * @param {'VmRSS' | 'VmHWM'} field
 */
function readMiB(pid, field) {
  try {
    const status = readFileSync(`/proc/${pid}/status`, 'utf8');
    return Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)?.[1]) / 1024;
  } catch {
    return NaN; // Not Linux, or a spare process that has gone.
  }
}

/**
 * Notes what the renderers hold now. The function that it returns says how far above that the
 * busiest one has been since, in MiB, or NaN if the system does not tell.
 * @param {import('@playwright/test').Browser} browser
 */
export async function watchMemory(browser) {
  const devtools = await browser.newBrowserCDPSession();
  const { processInfo } = await devtools.send('SystemInfo.getProcessInfo');
  await devtools.detach();
  const renderers = processInfo
    .filter(({ type }) => type === 'renderer')
    .map(({ id }) => ({ id, idle: readMiB(id, 'VmRSS'), oldPeak: readMiB(id, 'VmHWM') }));

  return () => {
    const growths = renderers
      .filter(({ id, oldPeak }) => readMiB(id, 'VmHWM') > oldPeak)
      .map(({ id, idle }) => readMiB(id, 'VmHWM') - idle);
    return growths.length > 0 ? Math.max(...growths) : NaN;
  };
}
