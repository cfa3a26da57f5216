// A one-line formula editor with completion. The engine checks the text as it is typed, and a fault
// is underlined where it lies. It sends `tp-input` when the text changes and `tp-checked`, with the
// preview or null, when the engine has answered.

import { css, html, nothing, type PropertyValues } from 'lit';
import { property, query, state } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import type { TracepivotError } from '../protocol/errors.js';
import type { FormulaPreview, FormulaUse, FunctionInfo } from '../protocol/results.js';
import { complete, type Completion, type Completions } from '../state/completion.js';
import { asFailure, isCancellation } from '../state/failures.js';
import { splitAtFault } from '../state/formula-text.js';
import { AnalysisComponent, inputValue } from './component.js';
import { define } from './define.js';
import { messageText } from './message-text.js';
import { placePopover } from './placement.js';
import { panelSurface } from './surfaces.js';

const CHECK_DELAY_MS = 250;

let instanceCount = 0;

export class FormulaInput extends AnalysisComponent {
  static override styles = css`
    tp-formula-input {
      position: relative;
      display: block;
      min-width: 0;
      .editor {
        position: relative;
      }
      input[type='text'],
      .underlay {
        width: 100%;
        font: 12.5px / 26px var(--tracepivot-code-font);
      }
      input[aria-invalid='true'] {
        border-color: var(--tracepivot-error);
        outline-color: var(--tracepivot-error);
      }
      .underlay {
        position: absolute;
        inset: 1px 9px;
        width: auto;
        overflow: hidden;
        color: transparent;
        white-space: pre;
        pointer-events: none;
      }
      u {
        text-decoration: underline wavy var(--tracepivot-error);
        text-decoration-skip-ink: none;
        text-underline-offset: 2px;
      }
      .fault {
        display: flex;
        align-items: center;
        gap: 8px;
        margin-top: 4px;
        font-size: 12px;
        overflow-wrap: anywhere;
        &.early {
          visibility: hidden;
        }
        button {
          height: 22px;
          color: var(--tracepivot-text);
        }
      }
      [role='listbox'] {
        inset: auto;
        width: 340px;
        max-height: 224px;
        margin: 0;
        padding: 4px;
        color: var(--tracepivot-text);
        ${panelSurface}
      }
      [role='option'] {
        display: flex;
        align-items: center;
        justify-content: space-between;
        gap: 16px;
        height: 24px;
        padding: 0 6px;
        border-radius: 4px;
        font-size: 12px;
        cursor: pointer;
        &:hover,
        &[aria-selected='true'] {
          background: var(--tracepivot-selection);
        }
        code {
          flex-shrink: 0;
          max-width: 100%;
        }
      }
    }
  `;

  @property() value = '';
  @property() label = '';
  @property() placeholder = '';
  /** Null for a formula that can only be checked as part of its view. */
  @property() use: FormulaUse | null = null;

  @state() private fault: TracepivotError | null = null;
  @state() private completions: Completions | null = null;
  /** The completion that Enter takes. None at first, so that Enter submits what was typed. */
  @state() private active = -1;
  @query('input') private input!: HTMLInputElement;

  readonly #listId = `completions-${++instanceCount}`;
  #functions: FunctionInfo[] = [];
  #checkTimer: ReturnType<typeof setTimeout> | undefined;

  override focus(): void {
    void this.updateComplete.then(() => this.input.focus());
  }

  /** Shows a fault that the engine found in a view that begins with this formula. */
  showFault(fault: TracepivotError): void {
    this.fault = fault;
    this.completions = null;
    this.focus();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    clearTimeout(this.#checkTimer);
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (!changed.has('value')) return;
    this.fault = null;
    clearTimeout(this.#checkTimer);
    this.#checkTimer = setTimeout(() => void this.#check(), CHECK_DELAY_MS);
  }

  protected override updated(): void {
    const list = this.querySelector<HTMLElement>('[role=listbox]');
    if (list) placePopover(list, this.input.getBoundingClientRect(), 'below');
    list?.children[this.active]?.scrollIntoView({ block: 'nearest' });
    this.#alignUnderlay();
  }

  protected override render() {
    const items = this.completions?.items ?? [];
    const { fault } = this;
    // A name that is still being typed is not a fault yet. The message keeps its room, though: if
    // it took that on blur, it would move the button that is being clicked.
    const isTyping = items.length > 0;
    const location = fault?.location?.formula.startsWith(this.value) ? fault.location : null;
    const [before, wrong, after] = location ? splitAtFault(this.value, location) : ['', '', ''];
    const underlay =
      location && !isTyping ? html`${before}<u>${wrong || ' '}</u>${after}` : nothing;
    const suggestion = location?.suggestion ?? '';
    return html`
      <div class="editor">
        <input
          type="text"
          role="combobox"
          autocomplete="off"
          spellcheck="false"
          placeholder=${this.placeholder}
          aria-label=${this.label}
          aria-autocomplete="list"
          aria-invalid=${fault !== null && !isTyping}
          aria-expanded=${items.length > 0}
          aria-controls=${items.length > 0 ? this.#listId : nothing}
          aria-activedescendant=${items[this.active] ? `${this.#listId}-${this.active}` : nothing}
          .value=${live(this.value)}
          @input=${this.#onInput}
          @keydown=${this.#onKeyDown}
          @focus=${this.#loadFunctions}
          @blur=${() => (this.completions = null)}
          @scroll=${this.#alignUnderlay}
        />
        <div class="underlay" aria-hidden="true">${underlay}</div>
      </div>
      ${items.length > 0 ? this.#renderCompletions(items) : nothing}
      ${
        fault
          ? html`<div class="fault error ${isTyping ? 'early' : ''}" role="alert">
              <span>${messageText(location?.problem ?? fault.message)}</span>
              <button
                type="button"
                ?hidden=${!suggestion}
                @click=${() => this.#replace(before + suggestion, after)}
              >
                Use <code>${suggestion}</code>
              </button>
            </div>`
          : nothing
      }
    `;
  }

  #renderCompletions(items: Completion[]) {
    const option = (item: Completion, at: number) =>
      html`<div
        role="option"
        id="${this.#listId}-${at}"
        aria-selected=${at === this.active}
        @click=${() => this.#accept(item)}
      >
        <code class="clipped">${item.text}</code><span class="muted clipped">${item.detail}</span>
      </div>`;
    return html`<div
      role="listbox"
      id=${this.#listId}
      popover="manual"
      tabindex="-1"
      aria-label="Completions"
      @mousedown=${(event: Event) => event.preventDefault()}
    >
      ${items.map(option)}
    </div>`;
  }

  #alignUnderlay(): void {
    this.querySelector('.underlay')?.scrollTo(this.input.scrollLeft, 0);
  }

  #loadFunctions(): void {
    if (this.#functions.length > 0) return;
    const { analysis, value } = this;
    const adopt = (functions: FunctionInfo[]) => {
      this.#functions = functions;
      // A busy engine may answer after the typing has begun.
      if (this.value !== value && this.input.matches(':focus')) this.#suggest(false);
    };
    analysis.attempt(analysis.session.functions().then(adopt));
  }

  #onInput(event: Event): void {
    this.#setValue(inputValue(event));
    this.#suggest(false);
  }

  #setValue(value: string): void {
    this.value = value;
    this.dispatchEvent(new CustomEvent('tp-input', { detail: value }));
  }

  #suggest(isAsked: boolean): void {
    const before = this.value.slice(0, this.input.selectionStart ?? 0);
    const found = complete(before, this.analysis.columns, this.#functions);
    const word = before.slice(found.start);
    const isWhole = found.items.some(({ text }) => text === word);
    this.completions = isAsked || (word !== '' && !isWhole) ? found : null;
    this.active = isAsked ? 0 : -1;
  }

  #accept({ text }: Completion): void {
    const before = this.value.slice(0, this.completions?.start);
    this.#replace(before + text, this.value.slice(this.input.selectionStart ?? 0));
  }

  /** Makes the text `before + after`, with the caret between them. */
  #replace(before: string, after: string): void {
    this.#setValue(before + after);
    this.completions = null;
    this.input.value = this.value;
    this.input.focus();
    this.input.setSelectionRange(before.length, before.length);
  }

  #onKeyDown(event: KeyboardEvent): void {
    const { key } = event;
    const items = this.completions?.items ?? [];
    const chosen = key === 'Tab' && !event.shiftKey ? items[Math.max(this.active, 0)] : undefined;
    const accepted = key === 'Enter' ? items[this.active] : chosen;
    if (accepted) this.#accept(accepted);
    else if (items.length === 0 && (key === 'ArrowDown' || (key === ' ' && event.ctrlKey))) {
      this.#suggest(true);
    } else if (items.length === 0) return;
    else if (key === 'ArrowDown') this.active = (this.active + 1) % items.length;
    else if (key === 'ArrowUp') this.active = (this.active > 0 ? this.active : items.length) - 1;
    else if (key === 'Escape') this.completions = null;
    else {
      if (['Enter', 'ArrowLeft', 'ArrowRight', 'Home', 'End'].includes(key))
        this.completions = null;
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }

  async #check(): Promise<void> {
    const { value, use } = this;
    if (use === null) return;
    let preview: FormulaPreview | null = null;
    try {
      if (value.trim() !== '') preview = await this.analysis.handle.checkFormula(value, use);
    } catch (thrown) {
      if (value === this.value && !isCancellation(thrown)) this.fault = asFailure(thrown);
    }
    if (value === this.value)
      this.dispatchEvent(new CustomEvent('tp-checked', { detail: preview }));
  }
}

define('tp-formula-input', FormulaInput);
