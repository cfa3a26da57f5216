// Another try at files that could not be opened, with a format and options that the user chooses.

import { html } from 'lit';
import type { FormatInfo } from '../../protocol/data-set.js';
import type { OpenRequest, Workspace } from '../../state/workspace.js';
import { define } from '../define.js';
import { ImportDialog } from './import-dialog.js';

class ReadAsDialog extends ImportDialog {
  workspace!: Workspace;
  request!: OpenRequest;
  formats: FormatInfo[] = [];

  protected readonly heading = 'Read as';

  protected override get action() {
    const { workspace, request } = this;
    const run = () => workspace.attempt(workspace.open({ ...request, importOptions: this.chosen }));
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
  workspace: Workspace,
  request: OpenRequest,
): Promise<void> {
  const formats = await workspace.formatsFor(request);
  // Meanwhile the user may have moved on, or asked twice.
  const isOpen = (from.getRootNode() as ShadowRoot).querySelector('tp-read-as-dialog') !== null;
  if (workspace.refused !== request || isOpen) return;
  const values = new Map(Object.entries(request.importOptions ?? {}));
  Object.assign(new ReadAsDialog(), { workspace, request, formats, values }).show(from);
}
