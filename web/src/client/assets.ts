// Where the worker's script and the engine are, and the engine once it is compiled.

import { TracepivotError } from '../protocol/errors.js';
import { messageOf } from '../protocol/messages.js';

interface Assets {
  worker: URL;
  engine: URL;
}

let embedded: Assets | undefined;
let compiled: Promise<WebAssembly.Module> | undefined;

/** For a page that carries them within itself. */
export function useAssets(assets: Assets): void {
  embedded = assets;
}

// Bundlers recognise these two expressions only as they are written.
export function workerUrl(): URL {
  return embedded?.worker ?? new URL('./worker.js', import.meta.url);
}

function engineUrl(): URL {
  return embedded?.engine ?? new URL('./tracepivot.wasm', import.meta.url);
}

async function download(url: URL): Promise<Response> {
  const response = await fetch(url).catch(() => null);
  if (response?.ok) return response;
  const cause = response ? `the server answered ${response.status}` : 'the request failed';
  throw new TracepivotError('network', `Cannot load the engine from ${url.href}: ${cause}.`);
}

async function compile(): Promise<WebAssembly.Module> {
  const response = await download(engineUrl());
  try {
    return response.headers.get('Content-Type') === 'application/wasm'
      ? await WebAssembly.compileStreaming(response)
      : await WebAssembly.compile(await response.arrayBuffer());
  } catch (thrown) {
    throw new TracepivotError(
      'internal',
      "The engine cannot start. It needs WebAssembly with SIMD, and 'wasm-unsafe-eval' if the " +
        `page has a Content Security Policy. ${messageOf(thrown)}`,
    );
  }
}

/** All of a page's workers share it, along with the code that the browser has optimised. */
export function compiledEngine(): Promise<WebAssembly.Module> {
  compiled ??= compile().catch((thrown: unknown) => {
    compiled = undefined;
    throw thrown;
  });
  return compiled;
}
