// The app: one widget that fills the page, and what only a whole page may do. That is the address
// bar, the browser's storage, and the keys and drops that land outside the widget.

import { prestartWorker } from '../client/index.js';
import { copyText } from '../components/clipboard.js';
import { carriesFiles, droppedSources } from '../state/dropped-files.js';
import { asFailure } from '../state/failures.js';
import type { LoadInput, LoadOptions, TracePivotElement } from '../widget/index.js';
import '../widget/index.js';
import { followAddress, linkTo } from './address.js';
import { browserStorage } from './browser-storage.js';
import { rehearseWhileIdle } from './rehearsal.js';
import { servedFiles } from './served-files.js';
import { switchThemeWith } from './theme-switch.js';

const COPIED_MS = 1500;

const byId = (id: string) => document.getElementById(id) as HTMLElement;
const widget = byId('widget') as TracePivotElement;
const copyLink = byId('copy-link');

function tell(message: string): void {
  byId('message').textContent = message;
}

function open(input: LoadInput, options?: LoadOptions): void {
  widget.load(input, options).catch(() => {
    // The widget shows the reason itself.
  });
}

async function copyLinkToView(): Promise<void> {
  const link = linkTo(widget.view);
  history.replaceState(null, '', link);
  if (await copyText(Promise.resolve(link))) {
    copyLink.textContent = 'Copied';
    setTimeout(() => (copyLink.textContent = 'Copy link'), COPIED_MS);
  } else {
    tell('The browser does not let this page copy. The link is in the address bar.');
  }
}

function takePageWideInput(): void {
  document.addEventListener('dragover', (event) => carriesFiles(event) && event.preventDefault());
  document.addEventListener('drop', (event) => {
    if (event.defaultPrevented || !event.dataTransfer || !carriesFiles(event)) return;
    event.preventDefault();
    droppedSources(event.dataTransfer).then(open, (thrown) => tell(asFailure(thrown).message));
  });
  document.addEventListener('keydown', (event) => {
    if (event.target !== document.body) return;
    if (!widget.dispatchEvent(new KeyboardEvent(event.type, event))) event.preventDefault();
  });
}

async function openServedFiles(): Promise<void> {
  const served = await servedFiles();
  if (!served) return;
  const { files, baseline, plugins, importOptions } = served;
  widget.plugins = plugins.join(' ');
  if (files.length > 0) open(files, { baseline, importOptions });
}

widget.viewStorage = browserStorage;
widget.addEventListener('tracepivot-load', ({ detail }) => {
  document.title = `${detail.info.files[0]?.name ?? 'Trace'} – Tracepivot`;
  copyLink.hidden = false;
  if (document.activeElement === document.body) widget.focus();
});
widget.addEventListener('tracepivot-viewchange', () => tell(''));
copyLink.addEventListener('click', () => void copyLinkToView());
byId('sample').addEventListener('click', () => open('./sample-trace.json.gz'));
switchThemeWith(byId('theme'), widget);
followAddress(widget, tell);
takePageWideInput();
prestartWorker();
openServedFiles().then(rehearseWhileIdle, (thrown: unknown) => tell(asFailure(thrown).message));
