// The entry of dist/api.js. The engine runs on the thread that imports it, a page or a worker.

import { compiledEngine } from '../client/assets.js';
import { browserPlatform } from '../worker/browser-platform.js';
import { resolveSource } from '../worker/input/sources.js';
import type { BrowserSource, Engine, EngineOptions } from './engine.js';
import { openEngine } from './open-engine.js';

export * from '../protocol/public.js';
export * from './engine.js';

function locate(url: string): string {
  return new URL(url, globalThis.document?.baseURI ?? location.href).href;
}

function resolve(source: BrowserSource) {
  const isUrl = typeof source === 'string' || source instanceof URL;
  return resolveSource(isUrl ? { url: String(source) } : source);
}

export function open(
  sources: BrowserSource | BrowserSource[],
  options: EngineOptions = {},
): Promise<Engine<BrowserSource>> {
  const environment = { platform: browserPlatform, engine: compiledEngine, resolve };
  return openEngine(environment, locate, sources, options);
}
