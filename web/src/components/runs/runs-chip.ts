// The chip that says which rows are one run, or the button that asks.

import { html, nothing, type TemplateResult } from 'lit';
import type { Analysis } from '../../state/analysis.js';
import { compareRuns } from '../../state/comparing.js';
import { icons } from '../icons.js';
import { type MenuItem, type MenuSpec, openMenu } from '../menu.js';

function runsMenu(analysis: Analysis): MenuSpec {
  const { view, columns, result } = analysis;
  const item = (label: string, run: string | undefined): MenuItem => ({
    kind: 'radio',
    label,
    checked: view.run?.formula === run,
    run: () => analysis.attempt(compareRuns(analysis, run)),
  });
  const keys = new Set(result.keys.map(({ column }) => column));
  const others = columns.filter(
    ({ name, composed }) => !composed && name !== 'file' && !keys.has(name),
  );
  const items = (): MenuItem[] => [
    item('No runs: add up each side', undefined),
    { heading: 'One run is' },
    columns.some(({ name }) => name === 'file') && item('Each file', 'file'),
    view.during !== undefined && item('Each region', 'region.index'),
    ...others.map(({ label, formula }) => item(`Each value of ${label}`, formula)),
  ];
  return { label: 'Runs', searchable: others.length > 12, items };
}

export function renderRuns(analysis: Analysis): TemplateResult | typeof nothing {
  const { runs, compared, keys } = analysis.result;
  if (!runs && !(compared && keys.length > 0)) return nothing;
  const open = (event: Event) => openMenu(event.currentTarget as Element, runsMenu(analysis));
  const counts =
    runs && [runs.baselineCount, runs.count].filter((count) => count !== null).join(' before, ');
  return html`<div>
    <button
      class=${runs ? 'chip' : nothing}
      part=${runs ? 'chip' : nothing}
      aria-haspopup="menu"
      title=${runs?.key.body ?? 'Say whether a change is real'}
      @click=${open}
    >
      Runs ${runs ? html`<b>${counts}${compared ? ' after' : ''}</b>` : nothing} ${icons.down}
    </button>
  </div>`;
}
