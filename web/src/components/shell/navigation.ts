// The tables and views that the user can go to, for the sidebar and for its stand-in menu.

import { TracepivotError } from '../../protocol/errors.js';
import { shortCountText } from '../../state/amounts.js';
import type { Analysis } from '../../state/analysis.js';
import { isPlain } from '../../state/board-edits.js';
import { portableBoard } from '../../state/board-file.js';
import { noteBorrowedRange } from '../../state/notices.js';
import { showPresetWithOwnColumns } from '../../state/own-columns.js';
import { overviewBoard } from '../../state/ready-boards.js';
import type { Saved, Shelf } from '../../state/saved-views.js';
import { portableView } from '../../state/starting-view.js';
import type { Desk } from '../../state/desk.js';
import { showBoard } from '../../state/given-board.js';
import { showPrompt } from '../dialogs/prompt-dialog.js';
import type { MenuAction, MenuItem, MenuSpec } from '../menu.js';
import { downloadDocument } from './export-menu.js';

export interface Destination extends MenuAction {
  isWarning?: boolean;
  /** What else can be done to it. */
  actions?: MenuAction[];
}

export function tableDestinations(desk: Desk, analysis: Analysis): Destination[] {
  const hasWarnings = analysis.info.diagnostics.some(({ severity }) => severity !== 'note');
  return analysis.info.tables.map(({ id, label, description, rowCount, presets: [preset] }) => ({
    label,
    description,
    hint: shortCountText(rowCount),
    checked: id === analysis.view.table,
    isWarning: id === 'diagnostics' && hasWarnings,
    run: () => preset && desk.attempt(showPresetWithOwnColumns(desk, analysis, preset.view)),
  }));
}

export function presetDestinations(desk: Desk, analysis: Analysis): Destination[] {
  const presets = analysis.table?.presets ?? [];
  const current = presets.find(({ name }) => name === analysis.result.preset);
  return presets.map((preset) => ({
    label: preset.name,
    description: preset.description,
    checked: preset === current,
    run: () => desk.attempt(showPresetWithOwnColumns(desk, analysis, preset.view)),
  }));
}

/** `recordingOnly: true` is the default, so two documents that differ only in that are the same. */
function comparableText(document: unknown): string {
  return JSON.stringify(document, (key, value: unknown) =>
    key === 'recordingOnly' && value === true ? undefined : value,
  );
}

function shelfDestinations<Document>(
  desk: Desk,
  shelf: Shelf<Document> | null,
  current: Document | null,
  show: (document: Document, name: string) => Promise<void>,
): Destination[] {
  if (!shelf) return [];
  const open = async ({ name, document }: Saved<Document>) => {
    if (document instanceof TracepivotError) throw document;
    await show(document, name);
  };
  const remove = async ({ name }: Saved<Document>) => shelf.remove(name);
  const currentText = comparableText(current);
  return shelf.list().map((saved) => {
    const fault = saved.document instanceof TracepivotError ? saved.document : null;
    return {
      label: saved.name,
      description: fault?.message,
      hint: fault ? 'unreadable' : '',
      isWarning: fault !== null,
      checked: !fault && comparableText(saved.document) === currentText,
      run: () => desk.attempt(open(saved)),
      actions: [
        { label: 'Export', run: () => downloadDocument(shelf.kind, saved.name, saved.text) },
        {
          label: 'Delete',
          submenu: [{ label: 'Delete for good', run: () => desk.attempt(remove(saved)) }],
        },
      ],
    };
  });
}

export function savedDestinations(desk: Desk, analysis: Analysis): Destination[] {
  const current = portableView(analysis.info, analysis.view);
  return shelfDestinations(desk, desk.savedViews, current, async (view, name) => {
    await analysis.apply({ recordingOnly: true, ...view });
    noteBorrowedRange(desk, `the saved view “${name}”`);
  });
}

/** The ready-made board, if the data has several kinds, and then the user's own. */
export function boardDestinations(desk: Desk, { info, board }: Analysis): Destination[] {
  const overview = overviewBoard(info, board.document.range);
  const saved = shelfDestinations(desk, desk.savedBoards, portableBoard(desk), (document) =>
    showBoard(desk, document),
  );
  if (!overview) return saved;
  const description = 'A chart of each table, over one time axis.';
  return [
    { label: 'Overview', description, run: () => desk.attempt(board.replace(overview)) },
    ...saved,
  ];
}

/** What there is to save: a board, once it holds more than its one view. */
export function saveLabel({ board }: Analysis): string {
  return isPlain(board.document) ? 'Save this view' : 'Save this board';
}

export function showSaveDialog(from: Element, desk: Desk, analysis: Analysis): void {
  const { savedViews, savedBoards } = desk;
  const board = portableBoard(desk);
  if (!savedViews || !savedBoards || !board) return;
  const isView = isPlain(board);
  const names = new Set((isView ? savedViews : savedBoards).list().map(({ name }) => name));
  showPrompt(from, {
    heading: saveLabel(analysis),
    label: 'Name',
    text: board.title,
    note: isView
      ? 'It is kept in this browser, and works on any file with the same columns.'
      : 'It is kept in this browser, with its notes and the names of its files.',
    button: (name) => (names.has(name) ? 'Replace' : 'Save'),
    run: (name) =>
      isView
        ? savedViews.save(name, portableView(analysis.info, analysis.view))
        : savedBoards.save(name, board),
  });
}

export function navigationMenu(from: Element, desk: Desk, analysis: Analysis): MenuSpec {
  const radios = (destinations: Destination[]) =>
    destinations.map((destination) => ({ ...destination, kind: 'radio' as const }));
  const items = (): MenuItem[] => {
    const saved = savedDestinations(desk, analysis);
    const boards = boardDestinations(desk, analysis);
    const managed = [...saved, ...boards].filter(({ actions }) => actions);
    return [
      { heading: 'Views' },
      ...radios([...presetDestinations(desk, analysis), ...saved]),
      boards.length > 0 && { heading: 'Boards' },
      ...boards,
      desk.savedViews !== null && {
        label: `${saveLabel(analysis)}…`,
        run: () => showSaveDialog(from, desk, analysis),
      },
      managed.length > 0 && {
        label: 'Manage saved views',
        submenu: managed.map(({ label, actions }) => ({ label, submenu: actions })),
      },
      'separator',
      { heading: 'Tables' },
      ...radios(tableDestinations(desk, analysis)),
    ];
  };
  return { label: 'Tables and views', items };
}
