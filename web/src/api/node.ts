// The entry of dist/node/api.js.

import type { Engine, EngineOptions, NodeSource } from './engine.js';
import { locateModule, nodeEnvironment } from './node-environment.js';
import { openEngine } from './open-engine.js';

export * from '../protocol/public.js';
export * from './engine.js';

export function open(
  sources: NodeSource | NodeSource[],
  options: EngineOptions = {},
): Promise<Engine<NodeSource>> {
  return openEngine(nodeEnvironment, locateModule, sources, options);
}
