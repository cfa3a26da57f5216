// The chip that shows a view's regions, and the dialog that edits them.

import { html, nothing, type TemplateResult } from 'lit';
import { state } from 'lit/decorators.js';
import type { ViewResult } from '../../protocol/results.js';
import type { During } from '../../protocol/view.js';
import { plural } from '../../state/amounts.js';
import type { Analysis } from '../../state/analysis.js';
import { sameJson, withPanel } from '../../state/board-edits.js';
import { inputValue } from '../component.js';
import { define } from '../define.js';
import { Dialog } from '../dialogs/dialog.js';
import { icons } from '../icons.js';

const SCOPES: [on: During['on'], label: string][] = [
  [undefined, 'Anywhere'],
  ['thread', 'On the same thread'],
  ['process', 'In the same process'],
];

/** "3 regions on the same thread (48 ms)". */
export function regionsText({ regions, view }: ViewResult): string {
  const scope = view.during?.on && SCOPES.find(([on]) => on === view.during?.on)?.[1].toLowerCase();
  const length = regions && regions.count > 0 && `(${regions.lengthText})`;
  return [plural(regions?.count ?? 0, 'region'), scope, length].filter(Boolean).join(' ');
}

function isShared({ board, view }: Analysis): boolean {
  return view.during !== undefined && sameJson(view.during, board.document.during);
}

class RegionsDialog extends Dialog {
  analysis!: Analysis;
  @state() during: During = { filter: '' };
  @state() appliesToAll = false;

  protected readonly heading = 'Regions';

  protected override get action() {
    return { label: 'Apply', run: () => this.#apply() };
  }

  protected renderBody() {
    const { during } = this;
    const { info, board } = this.analysis;
    const set = (changes: Partial<During>) => (this.during = { ...this.during, ...changes });
    const tables = info.tables.filter(({ hasDuration }) => hasDuration);
    const table =
      during.table ??
      (tables.some(({ id }) => id === 'slices') ? 'slices' : this.analysis.view.table);
    return html`<p class="muted">
        Only the time inside the regions counts. A region lasts as long as a row that passes this
        filter.
      </p>
      <label class="field">
        <span>Rows of</span>
        <select @change=${(event: Event) => set({ table: inputValue(event) })}>
          ${tables.map(({ id, label }) => html`<option value=${id} ?selected=${id === table}>${label}</option>`)}
        </select>
      </label>
      ${this.renderTextField(
        'For which',
        during.filter,
        (filter) => set({ filter, keep: undefined }),
        {
          placeholder: "name = 'Frame' and duration > 16ms",
          required: true,
        },
      )}
      <label class="field">
        <span>Count what happens</span>
        <select @change=${(event: Event) => set({ on: SCOPES[Number(inputValue(event))]?.[0] })}>
          ${SCOPES.map(([on, label], at) => html`<option value=${at} ?selected=${on === during.on}>${label}</option>`)}
        </select>
      </label>
      ${
        board.panels.length > 1
          ? html`<label class="inline">
              <input
                type="checkbox"
                .checked=${this.appliesToAll}
                @change=${() => (this.appliesToAll = !this.appliesToAll)}
              />
              Apply to all panels that have no regions of their own
            </label>`
          : nothing
      }`;
  }

  /** The regions go to this panel before the others, so that a wrong formula fails in the dialog. */
  async #apply(): Promise<void> {
    const { analysis, appliesToAll } = this;
    const { board } = analysis;
    const wasShared = isShared(analysis);
    const gesture = 'regions';
    await analysis.change((view) => ({ ...view, during: this.during }), { gesture });
    if (!appliesToAll && !wasShared) return;
    const { during } = analysis.view;
    const at = board.panels.findIndex((panel) => panel.analysis === analysis);
    board.change(
      (document) => {
        const view = {
          ...(document.panels[at]?.view ?? analysis.view),
          during: appliesToAll ? undefined : during,
        };
        return { ...withPanel(document, at, { view }), during: appliesToAll ? during : undefined };
      },
      { gesture },
    );
  }
}

define('tp-regions-dialog', RegionsDialog);

export function showRegionsDialog(from: Element, analysis: Analysis): void {
  const during = analysis.view.during ?? { filter: '' };
  Object.assign(new RegionsDialog(), { analysis, during, appliesToAll: isShared(analysis) }).show(
    from,
  );
}

export function renderRegionsChip(
  from: Element,
  analysis: Analysis,
): TemplateResult | typeof nothing {
  const { during } = analysis.view;
  const edit = () => showRegionsDialog(from, analysis);
  if (!during) return nothing;
  const label =
    isShared(analysis) && analysis.board.panels.length > 1 ? 'All panels during' : 'During';
  const remove = () => analysis.edit((view) => ({ ...view, during: undefined }));
  return html`<span class="chip regions" part="chip">
    <button class="quiet condition" title=${during.filter} @click=${edit}>
      <span class="clipped">${label} <b>${regionsText(analysis.result)}</b> ${during.filter}</span>
    </button>
    <button class="quiet" aria-label="Remove the regions" @click=${remove}>${icons.close}</button>
  </span>`;
}
