// A setting in the bar above a chart: its name, its value, and a menu of the others.

import { html, type TemplateResult } from 'lit';
import { icons } from '../icons.js';
import { type MenuItem, openMenu } from '../menu.js';

/** A longer list gets a search field. */
const LONGEST_PLAIN_MENU = 16;

export function renderChoiceButton(
  label: string,
  text: string,
  items: (from: Element) => MenuItem[],
): TemplateResult {
  const open = (event: Event) => {
    const from = event.currentTarget as Element;
    const listed = items(from);
    openMenu(from, { label, searchable: listed.length > LONGEST_PLAIN_MENU, items: () => listed });
  };
  return html`<button
    class="quiet choice"
    aria-label="${label} ${text}"
    aria-haspopup="menu"
    @click=${open}
  >
    <span class="word">${label}</span> <b class="clipped">${text}</b> ${icons.down}
  </button>`;
}
