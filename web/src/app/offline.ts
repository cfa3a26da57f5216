// Has the service worker keep a copy of the app, once the first download is out of the way.

import { compiledEngine } from '../client/assets.js';
import { isServedByCommand } from './served-files.js';

export async function keepForOffline(): Promise<void> {
  // A page that `tracepivot FILE` serves keeps no copy: tomorrow its port may serve something else.
  if (isServedByCommand()) return document.querySelector('link[rel=manifest]')?.remove();
  try {
    await compiledEngine();
    await navigator.serviceWorker.register('./service-worker.js');
  } catch {
    // An insecure origin or a private window has no service workers. The app works without one.
  }
}
