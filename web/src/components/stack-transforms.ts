// The menu items that transform a stack at one of its frames, and what their chips say.

import type { ViewHandle } from '../protocol/view-handle.js';
import type { FullView, StackTransform } from '../protocol/view.js';
import { showPrompt } from './dialogs/prompt-dialog.js';
import type { MenuItem } from './menu.js';

/** How many modules a menu lists for one frame. `[unknown]` may be in hundreds. */
const LONGEST_MODULE_LIST = 3;

export const TRANSFORM_LABELS: Record<StackTransform['kind'], string> = {
  hide_frame: 'Without',
  hide_module: 'Without the module',
  hide_pattern: 'Without all like',
  fold: 'Folded into',
  drop: 'No samples with',
};

function isSame(a: StackTransform, b: StackTransform): boolean {
  return a.kind === b.kind && a.text === b.text;
}

export function withoutTransform({ transforms = [] }: FullView, unwanted: StackTransform) {
  return transforms.filter((transform) => !isSame(transform, unwanted));
}

/** "std::%" for "std::sort": all of the frame's namespace or package. */
function patternFor(frame: string): string {
  const [start = frame] = /^.+?(::|[./_])/.exec(frame) ?? [];
  return `${start.replace(/[%_]/g, '\\$&')}%`;
}

function fileNameOf(module: string): string {
  return /[^/\\]+$/.exec(module)?.[0] ?? module;
}

export async function transformItems(
  from: Element,
  { handle, view }: { handle: Pick<ViewHandle, 'modulesOf'>; view: FullView },
  frame: string,
  change: (changes: Partial<FullView>) => void,
): Promise<MenuItem[]> {
  const add = (transform: StackTransform) =>
    change({ transforms: [...withoutTransform(view, transform), transform] });
  const item = (label: string, kind: StackTransform['kind'], text = frame) => ({
    label,
    run: () => add({ kind, text }),
  });
  // It fails only if the view has gone.
  const modules = await handle.modulesOf(frame).catch(() => []);
  const askForPattern = () =>
    showPrompt(from, {
      heading: 'Leave out frames',
      label: 'Pattern',
      text: patternFor(frame),
      note: '% stands for any text, and _ for one character. Their weight goes to their callers.',
      button: () => 'Leave out',
      run: (text) => add({ kind: 'hide_pattern', text }),
    });
  const moduleItems =
    modules.length > LONGEST_MODULE_LIST
      ? [
          {
            label: 'Leave out a module',
            submenu: modules.map((module) => item(module, 'hide_module', module)),
          },
        ]
      : modules.map((module) => ({
          ...item('Leave out its module', 'hide_module', module),
          hint: fileNameOf(module),
          description: module,
        }));
  return [
    item('Leave out this function', 'hide_frame'),
    ...moduleItems,
    { label: 'Leave out all that match…', run: askForPattern },
    item('Fold what it calls into it', 'fold'),
    item('Drop the samples that have it', 'drop'),
  ];
}
