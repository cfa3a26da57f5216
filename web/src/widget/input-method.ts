/** Safari ends a composition before its last key, which then has only this code to show for it. */
const COMPOSING_KEY_CODE = 229;

/**
 * While an input method composes text, Enter, Escape and the arrows are its own. As a capturing
 * listener on the widget, this keeps them from all its fields, though not from slotted children.
 */
export function leaveToInputMethod(event: KeyboardEvent): void {
  const isComposing = event.isComposing || event.keyCode === COMPOSING_KEY_CODE;
  if (isComposing && event.target === event.currentTarget) event.stopPropagation();
}
