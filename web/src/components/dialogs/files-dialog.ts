// What was read: the files, what was skipped or repaired, and the choices for reading them again.

import { css, html, nothing } from 'lit';
import type { DataSetInfo, Diagnostic, ImportOption } from '../../protocol/data-set.js';
import { countText, plural, sizeText } from '../../state/amounts.js';
import type { Workspace } from '../../state/workspace.js';
import { inputValue } from '../component.js';
import { define } from '../define.js';
import { messageText } from '../message-text.js';
import { Dialog } from './dialog.js';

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
  const formatOf = (id: string) => info.formats.find((format) => format.id === id)?.label;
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
          <td class="number muted">${formatOf(format) ?? 'Not read'}</td>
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

class FilesDialog extends Dialog {
  static override styles = [
    Dialog.styles,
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
        .options {
          display: grid;
          grid-template-columns: repeat(auto-fill, minmax(180px, 1fr));
          gap: 10px;
        }
      }
    `,
  ];

  workspace!: Workspace;
  info!: DataSetInfo;
  values = new Map<string, string>();

  protected readonly heading = 'Files';

  get #options(): ImportOption[] {
    const used = new Set(this.info.files.map(({ format }) => format));
    const options = this.info.formats.flatMap(({ id, options }) => (used.has(id) ? options : []));
    const distinct = new Map(options.map((option) => [option.name, option]));
    return this.workspace.canReopen ? [...distinct.values()] : [];
  }

  protected override get action() {
    const run = () => {
      const chosen = Object.fromEntries([...this.values].filter(([, value]) => value !== ''));
      this.workspace.attempt(this.workspace.reopen(chosen));
    };
    return this.#options.length > 0 ? { label: 'Read again', run } : null;
  }

  protected renderBody() {
    const { baseline } = this.workspace;
    const options = this.#options;
    return html`
      ${renderDataSet(this.info, plural(this.info.files.length, 'file'), 'Diagnostics')}
      ${baseline ? renderDataSet(baseline, 'Baseline', 'Diagnostics of the baseline') : nothing}
      <div class="options" ?hidden=${options.length === 0}>
        ${options.map((option) => this.#renderOption(option))}
      </div>
    `;
  }

  #renderOption({ name, label, description, choices }: ImportOption) {
    const value = this.values.get(name) ?? '';
    const set = (text: string) => this.values.set(name, text);
    const choice = (text: string) =>
      html`<option value=${text} ?selected=${text === value}>${text || 'Automatic'}</option>`;
    return html`<div title=${description}>
      ${
        choices.length === 0
          ? this.renderTextField(label, value, set, { placeholder: 'Automatic' })
          : html`<label class="field">
              <span>${label}</span>
              <select @change=${(event: Event) => set(inputValue(event))}>
                ${['', ...choices].map(choice)}
              </select>
            </label>`
      }
    </div>`;
  }
}

define('tp-files-dialog', FilesDialog);

export function showFilesDialog(from: Element, workspace: Workspace): void {
  const info = workspace.analysis?.info;
  const values = new Map(Object.entries(workspace.importOptions));
  if (info) Object.assign(new FilesDialog(), { workspace, info, values }).show(from);
}
