// A pop-up menu with submenus and, for long lists, a search field. It follows the ARIA menu
// pattern, and exists only while it is open.

import { css, html, nothing, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { plural } from '../state/amounts.js';
import { Component, focusedElement, inputValue, restoreFocus } from './component.js';
import { define } from './define.js';
import { icons } from './icons.js';
import { placePopover } from './placement.js';
import { styled } from './styled.js';
import { panelSurface } from './surfaces.js';

const MAX_SHOWN = 200;

export interface MenuAction {
  label: string;
  /** Shown at the right: a shortcut, or the current value of a submenu. */
  hint?: string;
  description?: string;
  kind?: 'checkbox' | 'radio';
  checked?: boolean;
  indent?: number;
  run?: () => void;
  /** Like `run`, but the menu stays open, and shows its items anew once this has settled. */
  toggle?: () => Promise<unknown>;
  submenu?: MenuItem[];
}

/** False stands for an item that does not apply. */
export type MenuItem = MenuAction | { heading: string } | 'separator' | false;

export interface MenuSpec {
  label: string;
  items: () => MenuItem[];
  searchable?: boolean;
}

function isAction(item: MenuItem | undefined): item is MenuAction {
  return typeof item === 'object' && 'label' in item;
}

/** Without the items that do not apply, and the separators that then separate nothing. */
function tidy(items: MenuItem[]): MenuItem[] {
  const present = items.filter((item) => item !== false);
  const first = present.findIndex((item) => item !== 'separator');
  return present.filter(
    (item, at) =>
      item !== 'separator' || (at > first && (present[at + 1] ?? 'separator') !== 'separator'),
  );
}

export class Menu extends Component {
  static override styles = css`
    tp-menu {
      inset: auto;
      min-width: 190px;
      max-width: min(380px, 100vw - 12px);
      max-height: min(560px, 100vh - 12px);
      margin: 0;
      padding: 4px;
      color: var(--tracepivot-text);
      ${panelSurface}
      font-weight: 400;
      &:popover-open {
        display: flex;
        flex-direction: column;
      }
      > input {
        flex: none;
        min-width: 280px;
        margin: 2px 2px 4px;
      }
      > [role='menu'] {
        overflow-y: auto;
      }
      .item {
        display: flex;
        align-items: center;
        gap: 7px;
        height: 27px;
        padding: 0 8px 0 calc(8px + 18px * var(--indent));
        border-radius: 5px;
        outline: none;
        cursor: pointer;
        &:focus,
        &[aria-expanded='true'] {
          background: var(--tracepivot-selection);
        }
        &:focus-visible {
          outline: 1px solid var(--tracepivot-accent);
        }
      }
      .hint {
        flex-shrink: 4;
        margin-left: auto;
        padding-left: 16px;
        font-size: 12px;
      }
      .mark {
        display: grid;
        flex: none;
        place-content: center;
        width: 14px;
        height: 14px;
        border: 1px solid var(--tracepivot-muted);
        border-radius: 3px;
        color: transparent;
        &.radio {
          border-radius: 50%;
        }
      }
      [aria-checked='true'] > .checkbox {
        border-color: transparent;
        background: var(--tracepivot-accent);
        color: var(--tracepivot-on-accent);
      }
      [aria-checked='true'] > .radio {
        border: 4px solid var(--tracepivot-accent);
      }
      .heading {
        padding: 6px 8px 3px;
      }
      p {
        margin: 6px 8px;
      }
      hr {
        margin: 4px;
        border: 0;
        border-top: 1px solid var(--tracepivot-border);
      }
    }
  `;

  @property({ attribute: false }) spec!: MenuSpec;
  @property({ attribute: false }) box!: DOMRect;
  /** The menu whose item opened this one. */
  parentMenu: Menu | null = null;

  @state() private query = '';
  @state() private openItem: string | null = null;
  #submenu: Menu | null = null;
  #opener: HTMLElement | null = null;

  override connectedCallback(): void {
    super.connectedCallback();
    this.#opener = focusedElement(this);
    this.popover = this.parentMenu ? 'manual' : 'auto';
    this.setAttribute('part', 'menu');
    this.addEventListener('keydown', this.#onKeyDown);
    this.addEventListener('contextmenu', (event) => event.preventDefault());
    this.addEventListener('toggle', () => {
      if (!this.matches(':popover-open')) this.close();
    });
  }

  close(): void {
    if (!this.isConnected) return;
    const root = this.getRootNode() as ShadowRoot;
    const hadFocus = !root.activeElement || this.contains(root.activeElement);
    this.remove();
    if (this.parentMenu) this.parentMenu.openItem = null;
    if (hadFocus) restoreFocus(root, this.#opener);
  }

  protected override firstUpdated(): void {
    placePopover(this, this.box, this.parentMenu ? 'beside' : 'below');
    if (!this.parentMenu) this.#stops()[0]?.focus();
  }

  protected override render() {
    const query = this.query.trim().toLowerCase();
    const matches = (item: MenuItem) =>
      isAction(item) && `${item.label}\n${item.hint ?? ''}`.toLowerCase().includes(query);
    const items = query ? this.spec.items().filter(matches) : tidy(this.spec.items());
    const rest = items.length - MAX_SHOWN;
    return html`
      ${this.spec.searchable ? this.#renderSearch() : nothing}
      <div role="menu" aria-label=${this.spec.label} ?hidden=${items.length === 0}>
        ${items.slice(0, MAX_SHOWN).map((item, at) => this.#renderItem(item, at === 0))}
      </div>
      ${items.length === 0 ? html`<p class="muted">Nothing matches.</p>` : nothing}
      ${rest > 0 ? html`<p class="muted">Search to see ${plural(rest, 'other')}.</p>` : nothing}
    `;
  }

  #renderSearch(): TemplateResult {
    return html`<input
      type="text"
      placeholder="Search"
      aria-label="Search"
      spellcheck="false"
      @input=${(event: Event) => (this.query = inputValue(event))}
    />`;
  }

  #renderItem(item: MenuItem, isFirst: boolean) {
    if (item === false) return nothing;
    if (item === 'separator') return html`<hr />`;
    if (!isAction(item)) return html`<div class="heading" role="none">${item.heading}</div>`;
    const tick = item.kind === 'checkbox' ? icons.check : nothing;
    return html`<div
      class="item"
      role=${`menuitem${item.kind ?? ''}`}
      tabindex=${isFirst || this.spec.searchable ? 0 : -1}
      title=${item.description || nothing}
      aria-description=${item.hint || nothing}
      aria-checked=${item.kind ? String(item.checked ?? false) : nothing}
      aria-haspopup=${item.submenu ? 'menu' : nothing}
      aria-expanded=${item.submenu ? String(this.openItem === item.label) : nothing}
      ${styled({ '--indent': String(item.indent ?? 0) })}
      @click=${(event: Event) => this.#choose(item, event.currentTarget as HTMLElement)}
      @pointermove=${(event: Event) => this.#hover(item, event.currentTarget as HTMLElement)}
    >
      ${item.kind ? html`<span class="mark ${item.kind}">${tick}</span>` : nothing}
      <span class="clipped">${item.label}</span>
      <span class="hint muted clipped" aria-hidden="true">${item.hint}</span>
      ${item.submenu ? icons.right : nothing}
    </div>`;
  }

  /** What the arrow keys move between. */
  #stops(): HTMLElement[] {
    return [...this.querySelectorAll<HTMLElement>(':scope > input, :scope > div > .item')];
  }

  #hover(item: MenuAction, element: HTMLElement): void {
    if (this.openItem === item.label) return;
    if (!this.spec.searchable) element.focus({ preventScroll: true });
    this.#showSubmenu(item, element);
  }

  #showSubmenu({ label, submenu }: MenuAction, element: HTMLElement): void {
    this.#submenu?.close();
    this.#submenu = null;
    if (!submenu) return;
    this.#submenu = createMenu({ label, items: () => submenu }, element.getBoundingClientRect());
    this.#submenu.parentMenu = this;
    this.openItem = label;
    this.append(this.#submenu);
  }

  #choose(item: MenuAction, element: HTMLElement): void {
    if (item.submenu) {
      this.#showSubmenu(item, element);
      const submenu = this.#submenu;
      if (submenu) void submenu.updateComplete.then(() => submenu.#stops()[0]?.focus());
    } else if (item.toggle) {
      void item.toggle().then(() => this.requestUpdate());
    } else {
      this.#closeAll();
      item.run?.();
    }
  }

  #closeAll(): void {
    if (this.parentMenu) this.parentMenu.#closeAll();
    else this.close();
  }

  readonly #onKeyDown = (event: KeyboardEvent): void => {
    // Nothing typed in a menu is a shortcut of the widget, or a key for the menu above it.
    event.stopPropagation();
    if (this.#handleKey(event)) event.preventDefault();
  };

  #handleKey({ key, target, ctrlKey, metaKey }: KeyboardEvent): boolean {
    const stops = this.#stops();
    const at = stops.indexOf(target as HTMLElement);
    const isTyping = target instanceof HTMLInputElement;
    if (key === 'Escape' || (key === 'ArrowLeft' && this.parentMenu)) this.close();
    else if (key === 'Tab') this.#closeAll();
    else if (key === 'ArrowDown') stops[(at + 1) % stops.length]?.focus();
    else if (key === 'ArrowUp') stops.at(at - 1)?.focus();
    else if (key === 'Enter') stops[isTyping ? 1 : at]?.click();
    else if (isTyping || ctrlKey || metaKey) return false;
    else if (key === ' ' || (key === 'ArrowRight' && stops[at]?.ariaHasPopup)) stops[at]?.click();
    else if (key === 'Home' || key === 'End') stops.at(key === 'Home' ? 0 : -1)?.focus();
    else if (this.spec.searchable) {
      stops[0]?.focus();
      return false;
    } else {
      const initial = (stop: HTMLElement) => stop.innerText.trim().charAt(0).toLowerCase();
      [...stops.slice(at + 1), ...stops].find((stop) => initial(stop) === key)?.focus();
    }
    return true;
  }
}

define('tp-menu', Menu);

function createMenu(spec: MenuSpec, box: DOMRect): Menu {
  return Object.assign(new Menu(), { spec, box });
}

/** Opens a menu below an element, or at another place in that element's widget. */
export function openMenu(from: Element, spec: MenuSpec, box = from.getBoundingClientRect()): void {
  const root = from.getRootNode() as ShadowRoot;
  root.querySelector<Menu>('tp-menu')?.close();
  root.append(createMenu(spec, box));
}

/** A click listener that opens a menu below its button. */
export function menuOpener(spec: MenuSpec): (event: Event) => void {
  return (event) => openMenu(event.currentTarget as Element, spec);
}
