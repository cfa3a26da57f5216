import { css, html } from 'lit';
import { define } from '../define.js';
import { Dialog } from './dialog.js';

/** Keys are separated by spaces. */
export type ShortcutSheet = Record<string, [keys: string, action: string][]>;

class ShortcutsDialog extends Dialog {
  static override styles = [
    Dialog.styles,
    css`
      tp-shortcuts-dialog {
        --dialog-width: 1040px;
        .sheet {
          display: grid;
          grid-template-columns: repeat(auto-fit, minmax(300px, 1fr));
          align-items: start;
          gap: 16px 28px;
          outline: none;
        }
        td:last-child {
          text-align: right;
          white-space: nowrap;
        }
        kbd {
          margin-left: 3px;
          padding: 1px 5px;
          border-radius: 4px;
          background: var(--tracepivot-chip);
          font-size: 11px;
        }
      }
    `,
  ];

  sheet: ShortcutSheet = {};

  protected readonly heading = 'Keyboard shortcuts';

  protected renderBody() {
    const row = ([keys, action]: [string, string]) =>
      html`<tr>
        <td>${action}</td>
        <td>${keys.split(' ').map((key) => html`<kbd>${key}</kbd>`)}</td>
      </tr>`;
    return html`<div class="sheet" tabindex="-1" data-first>
      ${Object.entries(this.sheet).map(
        ([title, shortcuts]) =>
          html`<div class="field">
            <span>${title}</span>
            <table>
              ${shortcuts.map(row)}
            </table>
          </div>`,
      )}
    </div>`;
  }
}

define('tp-shortcuts-dialog', ShortcutsDialog);

export function showShortcutsDialog(from: Element, sheet: ShortcutSheet): void {
  Object.assign(new ShortcutsDialog(), { sheet }).show(from);
}
