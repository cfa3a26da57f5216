// The menus that open files, and that choose what to compare them with.

import type { Source } from '../../protocol/session.js';
import type { Analysis } from '../../state/analysis.js';
import { compareWithFiles } from '../../state/comparing.js';
import { pickedSources } from '../../state/dropped-files.js';
import type { Desk } from '../../state/desk.js';
import { askAboutLookup } from '../dialogs/lookup-dialog.js';
import { showPrompt } from '../dialogs/prompt-dialog.js';
import { showRangesDialog } from '../dialogs/ranges-dialog.js';
import type { MenuItem, MenuSpec } from '../menu.js';
import { pickFiles } from './file-transfer.js';

/** Asks the widget to open these, with whatever view its host has asked for. */
export function requestOpen(from: Element, sources: Source[]): void {
  if (sources.length === 0) return;
  from.dispatchEvent(new CustomEvent('tp-open', { detail: sources, bubbles: true }));
}

type UseSources = (sources: Source[]) => void;

export function pickSources(kind: 'files' | 'folder', use: UseSources): void {
  void pickFiles(kind).then((files) => files.length > 0 && use(pickedSources(files)));
}

export function openPicked(from: Element, kind: 'files' | 'folder' = 'files'): void {
  pickSources(kind, (sources) => requestOpen(from, sources));
}

function sourceItems(from: Element, use: UseSources): MenuItem[] {
  const askForUrl = () =>
    showPrompt(from, {
      heading: 'Open a URL',
      label: 'Address',
      placeholder: 'https://',
      note: 'Your browser fetches it. A server on another origin has to allow that with CORS.',
      button: () => 'Open',
      run: (url) => use([{ url }]),
    });
  return [
    { label: 'Files…', run: () => pickSources('files', use) },
    { label: 'A folder…', run: () => pickSources('folder', use) },
    { label: 'A URL…', run: askForUrl },
  ];
}

export function openingMenu(from: Element, desk: Desk): MenuSpec {
  const lookUp: UseSources = ([source]) =>
    source && desk.attempt(askAboutLookup(from, desk, source));
  const items = (): MenuItem[] => [
    ...sourceItems(from, (sources) => requestOpen(from, sources)),
    'separator',
    desk.analysis !== null && {
      label: 'A file to look columns up in…',
      run: () => pickSources('files', lookUp),
    },
  ];
  return { label: 'Open', items };
}

export function comparisonMenu(from: Element, desk: Desk, analysis: Analysis): MenuSpec {
  const items = () => [
    ...sourceItems(from, (sources) => desk.attempt(compareWithFiles(desk, sources))),
    'separator' as const,
    (analysis.table?.hasTime ?? false) && {
      label: 'Another range of this trace…',
      run: () => showRangesDialog(from, desk, analysis),
    },
  ];
  return { label: 'Compare with', items };
}
