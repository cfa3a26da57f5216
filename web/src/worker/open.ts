import type { SessionOptions } from '../protocol/messages.js';
import { asTracepivotError, EngineSession, type Resolver } from './engine-session.js';
import { loadDataSet } from './load.js';
import type { Platform } from './platform.js';
import { startRuntime } from './runtime.js';

/** Where the engine runs. */
export interface Environment<Input> {
  platform: Platform;
  engine: () => Promise<WebAssembly.Module>;
  resolve: Resolver<Input>;
}

/** Each data set has its own instance of the module, so that closing it gives all memory back. */
export async function openEngineSession<Input>(
  { platform, engine, resolve }: Environment<Input>,
  sources: Input[],
  options: SessionOptions,
): Promise<EngineSession<Input>> {
  try {
    const resolved = sources.map(resolve);
    const runtime = await startRuntime(await engine(), platform, options.memoryBudget);
    return new EngineSession(runtime, await loadDataSet(runtime, resolved, options), resolve);
  } catch (thrown) {
    throw asTracepivotError(thrown);
  }
}
