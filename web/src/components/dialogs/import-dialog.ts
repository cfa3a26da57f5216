// The base of the dialogs that choose how files are read: the format and its options.

import { css, html, type TemplateResult } from 'lit';
import type { FormatInfo, ImportOption } from '../../protocol/data-set.js';
import { inputValue } from '../component.js';
import { Dialog } from './dialog.js';

const FORMAT: ImportOption = {
  name: 'format',
  label: 'Format',
  description: 'In place of detection, for every file',
  choices: [],
};

export abstract class ImportDialog extends Dialog {
  static override styles = [
    Dialog.styles,
    css`
      dialog .import-options {
        display: grid;
        grid-template-columns: repeat(auto-fill, minmax(180px, 1fr));
        gap: 10px;
      }
    `,
  ];

  /** By the option's name. An empty text leaves it to the importer. */
  values = new Map<string, string>();

  protected get chosen(): Record<string, string> {
    return Object.fromEntries([...this.values].filter(([, value]) => value !== ''));
  }

  /** Offers the options of the chosen format, or else of those that were detected. */
  protected renderChoices(formats: FormatInfo[], detected: string[] = []): TemplateResult {
    const format = this.values.get(FORMAT.name);
    const used = new Set(format ? [format] : detected);
    const options = formats.flatMap(({ id, options }) => (used.has(id) ? options : []));
    const distinct = new Map(options.map((option) => [option.name, option]));
    const plain = (id: string) => ({ id, label: id });
    return html`<div class="import-options">
      ${this.#renderOption(FORMAT, formats)}
      ${[...distinct.values()].map((one) => this.#renderOption(one, one.choices.map(plain)))}
    </div>`;
  }

  #renderOption(
    { name, label, description }: ImportOption,
    choices: { id: string; label: string }[],
  ) {
    const value = this.values.get(name) ?? '';
    const set = (text: string) => {
      this.values.set(name, text);
      this.requestUpdate();
    };
    const choice = (item: { id: string; label: string }) =>
      html`<option value=${item.id} .selected=${item.id === value}>${item.label}</option>`;
    return html`<div title=${description}>
      ${
        choices.length === 0
          ? this.renderTextField(label, value, set, { placeholder: 'Automatic' })
          : html`<label class="field">
              <span>${label}</span>
              <select @change=${(event: Event) => set(inputValue(event))}>
                ${[{ id: '', label: 'Automatic' }, ...choices].map(choice)}
              </select>
            </label>`
      }
    </div>`;
  }
}
