// Another try at files that could not be opened, with a format and options that the user chooses.

import { html } from 'lit';
import { listFormats } from '../../client/index.js';
import type { FormatInfo } from '../../protocol/data-set.js';
import type { Desk } from '../../state/desk.js';
import type { OpenRequest } from '../../state/open-request.js';
import { define } from '../define.js';
import { ImportDialog } from './import-dialog.js';

class ReadAsDialog extends ImportDialog {
  desk!: Desk;
  request!: OpenRequest;
  formats: FormatInfo[] = [];

  protected readonly heading = 'Read as';

  protected override get action() {
    const { desk, request } = this;
    const run = () => desk.attempt(desk.open({ ...request, importOptions: this.chosen }));
    return { label: 'Open', run };
  }

  protected renderBody() {
    return html`${this.renderChoices(this.formats)}
      <p class="muted">The content decides the format, unless you choose one.</p>`;
  }
}

define('tp-read-as-dialog', ReadAsDialog);

export async function showReadAsDialog(
  from: Element,
  desk: Desk,
  request: OpenRequest,
): Promise<void> {
  const formats = await listFormats(request.plugins);
  // Meanwhile the user may have moved on, or asked twice.
  const isOpen = (from.getRootNode() as ShadowRoot).querySelector('tp-read-as-dialog') !== null;
  if (desk.refused !== request || isOpen) return;
  const values = new Map(Object.entries(request.importOptions ?? {}));
  Object.assign(new ReadAsDialog(), { desk, request, formats, values }).show(from);
}
