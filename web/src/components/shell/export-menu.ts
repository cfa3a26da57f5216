// What can leave the page as a file: the table, the chart and the view.

import { TracepivotError } from '../../protocol/errors.js';
import type { ExportFormat } from '../../protocol/results.js';
import { dataSetName } from '../../state/amounts.js';
import type { Analysis } from '../../state/analysis.js';
import { parseBoard, portableBoard } from '../../state/board-file.js';
import type { Desk } from '../../state/desk.js';
import { showBoard } from '../../state/given-board.js';
import { noteBorrowedRange } from '../../state/notices.js';
import { canExportReport, reportStream } from '../../state/report-export.js';
import { portableView } from '../../state/starting-view.js';
import { fileText, parseView } from '../../state/view-file.js';
import { imageOf, type Picture } from '../charts/chart-image.js';
import type { ChartsPanel } from '../charts/charts-panel.js';
import { spanOf } from '../charts/framing.js';
import { spanText } from '../charts/scales.js';
import { copyText } from '../clipboard.js';
import type { MenuItem, MenuSpec } from '../menu.js';
import { regionsText } from '../regions/regions-chip.js';
import { download, downloadStream, pickFiles } from './file-transfer.js';

const EXPORTS: [label: string, format: ExportFormat, extension: string][] = [
  ['CSV', 'csv', 'csv'],
  ['JSON', 'json', 'json'],
  ['Markdown', 'markdown', 'md'],
  ['Arrow', 'arrow', 'arrow'],
  ['Parquet', 'parquet', 'parquet'],
];

export function downloadDocument(kind: 'view' | 'board', name: string, text: string): void {
  download(`${name}.${kind}.json`, [text]);
}

async function importView(desk: Desk, analysis: Analysis): Promise<void> {
  const [file] = await pickFiles('view');
  if (!file) return;
  await analysis.apply(parseView(await file.text()));
  noteBorrowedRange(desk, file.name);
}

function stemOf({ info }: Analysis): string | undefined {
  return /[^/]*$/.exec(info.files[0]?.name ?? '')?.[0].split('.')[0];
}

function nameOf(analysis: Analysis): string {
  return [stemOf(analysis), analysis.view.table].filter(Boolean).join('-');
}

function pictureOf(from: Element, { result }: Analysis): Picture | null {
  const panels = (from.getRootNode() as ShadowRoot).querySelectorAll<ChartsPanel>('tp-charts');
  return [...panels].find((panel) => panel.result === result)?.picture() ?? null;
}

/** Which data a chart shows, and which part of it. */
function captionsOf(
  { baseline }: Desk,
  { info, table, result, view, selection }: Analysis,
): string[] {
  const [range, baselineRange] = [view.range, view.baselineRange].map(spanOf);
  const keys = result.keys.map(({ label }) => label).join(' › ');
  const before = [baseline && dataSetName(baseline), baselineRange && spanText(baselineRange)];
  return [
    [dataSetName(info), table?.label, keys && `by ${keys}`, range && `range ${spanText(range)}`]
      .filter(Boolean)
      .join(' · '),
    before.some(Boolean) && `Baseline: ${before.filter(Boolean).join(', ')}`,
    view.filter && `Filter: ${view.filter}`,
    view.having && `Having: ${view.having}`,
    view.during && `During ${regionsText(result)}: ${view.during.filter}`,
    view.focus && `The ${view.focus.direction} of ${view.focus.frame}`,
    selection?.path.length && `Selected: ${selection.path.join(' › ')}`,
    ...result.notices,
  ].filter((caption): caption is string => Boolean(caption));
}

async function importBoard(desk: Desk): Promise<void> {
  const [file] = await pickFiles('view');
  if (file) await showBoard(desk, parseBoard(await file.text()));
}

/** Shows its progress on the desk, where the user can cancel it. */
async function runExport(
  desk: Desk,
  name: string,
  start: () => ReadableStream<Uint8Array> | Promise<ReadableStream<Uint8Array>>,
): Promise<void> {
  const exporting = { name, bytes: 0, abort: new AbortController() };
  const onBytes = (count: number) => {
    exporting.bytes = count;
    desk.changed.emit();
  };
  desk.exporting = exporting;
  try {
    onBytes(0);
    await downloadStream(name, await start(), onBytes, exporting.abort.signal);
  } finally {
    if (desk.exporting === exporting) desk.exporting = null;
    desk.changed.emit();
  }
}

function exportReport(desk: Desk, name: string): Promise<void> {
  return runExport(desk, name, () => reportStream(desk));
}

async function copyAsSql({ session, info, view }: Analysis): Promise<void> {
  if (await copyText(session.sql(portableView(info, view)))) return;
  throw new TracepivotError('limit', 'The browser does not let this page copy.');
}

export function exportMenu(from: Element, desk: Desk, analysis: Analysis): MenuSpec {
  const exportAs = (format: ExportFormat, extension: string, asShown: boolean) => {
    const name = `${nameOf(analysis)}.${extension}`;
    return runExport(desk, name, () => analysis.session.export(analysis.view, format, { asShown }));
  };
  const formatItems = (asShown: boolean) =>
    EXPORTS.map(([label, format, extension]) => ({
      label,
      run: () => desk.attempt(exportAs(format, extension, asShown)),
    }));
  const exportImage = async (picture: Picture) =>
    download(`${nameOf(analysis)}.png`, [await imageOf(picture, captionsOf(desk, analysis))]);
  const exportView = () =>
    downloadDocument(
      'view',
      nameOf(analysis),
      fileText(portableView(analysis.info, analysis.view)),
    );
  const items = (): MenuItem[] => {
    const picture = pictureOf(from, analysis);
    return [
      { heading: 'The table, as shown' },
      ...formatItems(true),
      {
        label: 'For a program',
        description: 'As `tracepivot query` writes it: the innermost groups, under raw names.',
        submenu: formatItems(false),
      },
      'separator',
      picture !== null && { heading: 'The chart' },
      picture !== null && { label: 'PNG image', run: () => desk.attempt(exportImage(picture)) },
      'separator',
      { heading: 'The view' },
      { label: 'Export view', run: exportView },
      { label: 'Import view…', run: () => desk.attempt(importView(desk, analysis)) },
      {
        label: 'Copy as SQL',
        description: 'For ClickHouse, over the traces that `tracepivot export --to fleet` wrote.',
        run: () => desk.attempt(copyAsSql(analysis)),
      },
      'separator',
      { heading: 'The board' },
      canExportReport(desk) && {
        label: 'Export report',
        description: 'One page with the board, its notes and the data. It needs nothing installed.',
        run: () => desk.attempt(exportReport(desk, `${stemOf(analysis) ?? 'report'}.html`)),
      },
      {
        label: 'Export board',
        run: () =>
          downloadDocument(
            'board',
            stemOf(analysis) ?? 'trace',
            fileText(portableBoard(desk) ?? {}),
          ),
      },
      { label: 'Import board…', run: () => desk.attempt(importBoard(desk)) },
    ];
  };
  return { label: 'Export', items };
}
