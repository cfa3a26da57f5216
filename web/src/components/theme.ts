// The colours and fonts of the widget, as CSS variables that a host page may override. Every value
// is a plain colour, so a canvas can read it with `getComputedStyle`.

import { css, unsafeCSS } from 'lit';

/** How many top-level groups get a colour of their own. */
export const SERIES_COUNT = 8;

/** The variable that holds the colour of the top-level group of a rank. */
export function seriesVariable(rank: number): string {
  return `--tracepivot-series-${rank >= 0 && rank < SERIES_COUNT ? String(rank) : 'other'}`;
}

const COLORS = {
  background: ['#ffffff', '#14171d'],
  surface: ['#f7f8fa', '#1a1e26'],
  raised: ['#ffffff', '#222732'],
  chip: ['#edf0f5', '#272d39'],
  hover: ['#f2f4f8', '#1f242e'],
  border: ['#d9dde5', '#363e4d'],
  rule: ['#eceef2', '#232833'],
  text: ['#1c2330', '#e4e8ef'],
  muted: ['#5a6478', '#a0aabb'],
  accent: ['#1d4ed8', '#8fb2ff'],
  'on-accent': ['#ffffff', '#0f1624'],
  selection: ['#e8eefe', '#202d49'],
  bar: ['#d2defb', '#2a3e6b'],
  'key-divider': ['#e3b341', '#a8842c'],
  warning: ['#9a4a00', '#f0b060'],
  error: ['#b42318', '#ff9489'],
  increase: ['#b42318', '#ff9489'],
  decrease: ['#066a41', '#62d6a0'],
  tooltip: ['#1c2330', '#394254'],
  'on-tooltip': ['#ffffff', '#ffffff'],
  shadow: ['#1c233029', '#00000080'],
  'series-0': ['#3b6fdb', '#5b8cf0'],
  'series-1': ['#e8833a', '#ee9552'],
  'series-2': ['#2ba58e', '#3dbba3'],
  'series-3': ['#9563d4', '#ab80e4'],
  'series-4': ['#d9537e', '#e77096'],
  'series-5': ['#c4a020', '#d4b43c'],
  'series-6': ['#45a9d6', '#5fbde6'],
  'series-7': ['#7fa33b', '#94b953'],
  'series-other': ['#aab2c0', '#5d677a'],
} satisfies Record<string, [light: string, dark: string]>;

const FONTS = {
  font: "system-ui, -apple-system, 'Segoe UI', sans-serif",
  'code-font': "ui-monospace, 'SF Mono', Menlo, Consolas, monospace",
};

export const COLOR_VARIABLES = Object.keys(COLORS).map((name) => `--tracepivot-${name}`);

// A default on the element itself would hide what the page has set on an ancestor. So the element
// only notes the page's values, and its children fall back on the defaults.
const noted = [...Object.keys(COLORS), ...Object.keys(FONTS)]
  .map((name) => `--tracepivot-given-${name}: var(--tracepivot-${name});`)
  .join('');

function defaults(scheme: 'light' | 'dark') {
  const colors = Object.entries(COLORS).map(([name, [light, dark]]) => [
    name,
    { light, dark }[scheme],
  ]);
  const variables = [...colors, ...Object.entries(FONTS)].map(
    ([name, value]) => `--tracepivot-${name}: var(--tracepivot-given-${name}, ${value});`,
  );
  return unsafeCSS(`color-scheme: ${scheme}; ${variables.join('')}`);
}

/** For the outermost element only; the components inside inherit the variables. */
export const theme = css`
  :host {
    ${unsafeCSS(noted)}
  }
  :host > * {
    ${defaults('light')}
  }
  :host([theme='dark']) > * {
    ${defaults('dark')}
  }
  @media (prefers-color-scheme: dark) {
    :host(:not([theme='light'])) > * {
      ${defaults('dark')}
    }
  }
`;
