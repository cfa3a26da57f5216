// A view in a URL's fragment, which browsers never send to a server: `#view=1.` and then the view's
// JSON in base64url. The digit is the version of this wrapping; the view has a version of its own.

import { TracepivotError } from '../protocol/errors.js';
import type { View } from '../protocol/view.js';
import { parseView } from '../state/view-file.js';

const LINK_VERSION = '1';

/** Each open group is listed with its whole path, so a deep stack would outgrow any address bar. */
const MAX_EXPANSION_LENGTH = 16_000;

export function fragmentOf(view: View): string {
  const isTooLong = JSON.stringify(view.expansion ?? {}).length > MAX_EXPANSION_LENGTH;
  const linked = isTooLong ? { ...view, expansion: { depth: view.expansion?.depth } } : view;
  const bytes = new TextEncoder().encode(JSON.stringify(linked));
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  const safe = base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
  return `#view=${LINK_VERSION}.${safe}`;
}

/** Null if the fragment holds no view. */
export function viewIn(fragment: string): View | null {
  const value = new URLSearchParams(fragment.slice(1)).get('view');
  if (value === null) return null;
  const [version = '', safe = ''] = value.split('.');
  if (/^\d+$/.test(version) && version !== LINK_VERSION) {
    throw new TracepivotError(
      'view',
      'This link is from a newer Tracepivot, so its view is left out.',
    );
  }
  let text = '';
  try {
    const binary = atob(safe.replaceAll('-', '+').replaceAll('_', '/'));
    text = new TextDecoder().decode(Uint8Array.from(binary, (byte) => byte.charCodeAt(0)));
    JSON.parse(text);
  } catch {
    throw new TracepivotError(
      'view',
      'The view in this link is damaged; it may have been cut short.',
    );
  }
  return parseView(text);
}
