// What was read: the files, what was skipped or repaired, and the choices for reading them again.

import { css, html, nothing } from 'lit';
import type { DataSetInfo, Diagnostic } from '../../protocol/data-set.js';
import { countText, plural, sizeText } from '../../state/amounts.js';
import type { Desk } from '../../state/desk.js';
import { reopen } from '../../state/read-again.js';
import { define } from '../define.js';
import { messageText } from '../message-text.js';
import { ImportDialog } from './import-dialog.js';

const MAX_LISTED = 100;
const SEVERITY_ORDER = ['error', 'warning', 'note'];

function renderTable<T>(label: string, items: T[], row: (item: T) => unknown) {
  if (items.length === 0) return nothing;
  const rest = items.length - MAX_LISTED;
  return html`<div class="field">
    <span>${label}</span>
    <div class="list" tabindex="0" role="group" aria-label=${label}>
      <table>
        ${items.slice(0, MAX_LISTED).map(row)}
      </table>
      ${rest > 0 ? html`<p class="muted">And ${plural(rest, 'other')}.</p>` : nothing}
    </div>
  </div>`;
}

function renderDataSet(info: DataSetInfo, filesLabel: string, diagnosticsLabel: string) {
  const formatOf = (id: string) => info.formats.find((format) => format.id === id)?.label ?? id;
  const rank = ({ severity }: Diagnostic) => SEVERITY_ORDER.indexOf(severity);
  const where = ({ file, firstOffset }: Diagnostic) =>
    [
      info.files.length > 1 && file,
      firstOffset !== null && `first at byte ${countText(firstOffset)}`,
    ]
      .filter(Boolean)
      .join(', ');
  return html`
    ${renderTable(
      filesLabel,
      info.files,
      ({ name, size, format }) =>
        html`<tr>
          <td>${name}</td>
          <td class="number muted">${formatOf(format) || 'Not read'}</td>
          <td class="number">${sizeText(size)}</td>
        </tr>`,
    )}
    ${renderTable(
      diagnosticsLabel,
      info.diagnostics.toSorted((a, b) => rank(a) - rank(b)),
      (item) =>
        html`<tr>
          <td class="number ${item.severity}">${countText(item.count)} ×</td>
          <td>${messageText(item.message)} <span class="muted">${where(item)}</span></td>
        </tr>`,
    )}
  `;
}

class FilesDialog extends ImportDialog {
  static override styles = [
    ...ImportDialog.styles,
    css`
      tp-files-dialog {
        --dialog-width: 640px;
        .list {
          max-height: 220px;
          overflow-y: auto;
        }
        td.number {
          width: 1%;
        }
      }
    `,
  ];

  desk!: Desk;
  info!: DataSetInfo;

  protected readonly heading = 'Files';

  /** A host's own table has no format, and a stream cannot be read twice. */
  get #canReadAgain(): boolean {
    return this.desk.canReopen && this.info.files.some(({ format }) => format !== '');
  }

  protected override get action() {
    const run = () => this.desk.attempt(reopen(this.desk, this.chosen));
    return this.#canReadAgain ? { label: 'Read again', run } : null;
  }

  protected renderBody() {
    const { baseline } = this.desk;
    const { files, formats } = this.info;
    const detected = files.map(({ format }) => format);
    return html`
      ${renderDataSet(this.info, plural(files.length, 'file'), 'Diagnostics')}
      ${baseline ? renderDataSet(baseline, 'Baseline', 'Diagnostics of the baseline') : nothing}
      ${this.#canReadAgain ? this.renderChoices(formats, detected) : nothing}
    `;
  }
}

define('tp-files-dialog', FilesDialog);

export function showFilesDialog(from: Element, desk: Desk): void {
  const info = desk.analysis?.info;
  const values = new Map(Object.entries(desk.importOptions));
  if (info) Object.assign(new FilesDialog(), { desk, info, values }).show(from);
}
