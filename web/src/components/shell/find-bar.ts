// Finds the next group or row that holds a text. It sends `tp-close` when the user is done.

import { css, html } from 'lit';
import { state } from 'lit/decorators.js';
import { AnalysisComponent, inputValue } from '../component.js';
import { define } from '../define.js';
import { icons } from '../icons.js';

export class FindBar extends AnalysisComponent {
  static override styles = css`
    tp-find-bar > form {
      display: flex;
      align-items: center;
      gap: 8px;
      padding: 6px 12px;
      border-top: 1px solid var(--tracepivot-border);
      background: var(--tracepivot-surface);
      input {
        flex: 0 1 280px;
      }
    }
  `;

  @state() private isMissing = false;
  #text = '';

  override focus(): void {
    void this.updateComplete.then(() => {
      this.querySelector('input')?.focus();
      this.querySelector('input')?.select();
    });
  }

  protected override render() {
    const close = () => this.dispatchEvent(new Event('tp-close'));
    return html`<form
      role="search"
      @submit=${this.#onSubmit}
      @keydown=${(event: KeyboardEvent) => event.key === 'Escape' && close()}
    >
      ${icons.search}
      <input
        type="text"
        aria-label="Find"
        placeholder="Find"
        spellcheck="false"
        @input=${this.#onInput}
      />
      <button>Next</button>
      <span class="warning spacer" role="status">${this.isMissing ? 'No match' : ''}</span>
      <button type="button" class="quiet" aria-label="Close find" @click=${close}>
        ${icons.close}
      </button>
    </form>`;
  }

  #onInput(event: Event): void {
    this.#text = inputValue(event);
    this.isMissing = false;
  }

  #onSubmit(event: Event): void {
    event.preventDefault();
    if (this.#text === '') return;
    const { analysis } = this;
    analysis.attempt(analysis.findNext(this.#text).then((found) => (this.isMissing = !found)));
  }
}

define('tp-find-bar', FindBar);
