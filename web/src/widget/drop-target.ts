import type { ReactiveControllerHost } from 'lit';
import type { Source } from '../protocol/session.js';
import { carriesFiles, droppedSources } from '../state/dropped-files.js';

/** Takes the files that are dropped on one element. Drops elsewhere are the host page's. */
export class DropTarget {
  isOver = false;

  constructor(
    host: ReactiveControllerHost & HTMLElement,
    isEnabled: () => boolean,
    onSources: (sources: Promise<Source[]>) => void,
  ) {
    const onDrag = (event: DragEvent) => {
      if (!event.dataTransfer || !carriesFiles(event) || !isEnabled()) return;
      event.preventDefault();
      this.isOver = event.type === 'dragenter' || event.type === 'dragover';
      host.requestUpdate();
      if (event.type === 'drop') onSources(droppedSources(event.dataTransfer));
    };
    for (const type of ['dragenter', 'dragover', 'dragleave', 'drop'] as const) {
      host.addEventListener(type, onDrag);
    }
  }
}
