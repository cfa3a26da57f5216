import { html, type TemplateResult } from 'lit';

/** The engine's messages put names and formulas in backticks. */
export function messageText(message: string): TemplateResult {
  const parts = message.split(/`([^`]+)`/);
  return html`${parts.map((part, at) => (at % 2 === 1 ? html`<code>${part}</code>` : part))}`;
}
