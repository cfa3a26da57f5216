// The menus that choose what a histogram or a heat map counts by, and on which scale.

import { html, type TemplateResult } from 'lit';
import type { ColumnInfo } from '../../protocol/data-set.js';
import type { ViewHandle } from '../../protocol/view-handle.js';
import type { ChartSettings } from '../../protocol/view.js';
import { isAmount } from '../../state/fields.js';
import { showPrompt } from '../dialogs/prompt-dialog.js';
import type { MenuAction, MenuItem } from '../menu.js';
import { renderChoiceButton } from './choice-button.js';

const SCALES: [label: string, scale: ChartSettings['scale']][] = [
  ['Automatic', undefined],
  ['Linear', 'linear'],
  ['Logarithmic', 'log'],
];

export interface DistributionTools {
  handle: ViewHandle;
  chart: ChartSettings;
  columns: ColumnInfo[];
  /** What the engine has charted. */
  valueName: string;
  change(changes: ChartSettings): void;
}

function radio(label: string, checked: boolean, run: () => void): MenuAction {
  return { label, kind: 'radio', checked, run };
}

function valueItems(from: Element, tools: DistributionTools): MenuItem[] {
  const current = tools.chart.of?.formula;
  const askForFormula = () =>
    showPrompt(from, {
      heading: 'Value of the chart',
      label: 'Formula',
      text: current,
      placeholder: 'bytes / duration',
      note: 'It is computed for each row.',
      button: () => 'Chart it',
      run: async (formula) => {
        await tools.handle.checkFormula(formula, 'group');
        tools.change({ of: { formula } });
      },
    });
  return [
    radio('Automatic', current === undefined, () => tools.change({ of: undefined })),
    ...tools.columns
      .filter((column) => isAmount(column) && !column.composed)
      .map(({ label, formula }) =>
        radio(label, formula === current, () => tools.change({ of: { formula } })),
      ),
    'separator',
    { label: 'A formula…', run: askForFormula },
  ];
}

export function renderDistributionTools(tools: DistributionTools): TemplateResult {
  const { chart, valueName } = tools;
  const scaleItems = () =>
    SCALES.map(([label, scale]) =>
      radio(label, scale === chart.scale, () => tools.change({ scale })),
    );
  const scaleName = SCALES.find(([, scale]) => scale === chart.scale)?.[0] ?? '';
  return html`${renderChoiceButton('Value', valueName || 'Automatic', (from) => valueItems(from, tools))}
  ${renderChoiceButton('Buckets', scaleName, scaleItems)}`;
}
