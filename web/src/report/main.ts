// The script of a page that `tracepivot report` wrote. It opens what the page itself holds.

import { useAssets } from '../client/assets.js';
import {
  MANIFEST_ID,
  PART_ATTRIBUTE,
  type PartId,
  type ReportManifest,
} from '../protocol/report.js';
import '../widget/index.js';

function decode(base64: string): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

function partOf(id: PartId): Blob {
  const pieces = document.querySelectorAll(`[${PART_ATTRIBUTE}="${id}"]`);
  return new Blob(Array.from(pieces, (piece) => new Blob([decode(piece.textContent)])));
}

async function urlOf(id: PartId, type = 'text/javascript'): Promise<URL> {
  const bytes = partOf(id).stream().pipeThrough(new DecompressionStream('gzip'));
  return new URL(URL.createObjectURL(new Blob([await new Response(bytes).blob()], { type })));
}

function sourcesOf(files: ReportManifest['files']) {
  return files.map(({ name, part }) => ({ name, data: partOf(part) }));
}

const manifestText = document.getElementById(MANIFEST_ID)?.textContent ?? '';
const { engine, worker, files, baseline, plugins, importOptions, view } = JSON.parse(
  manifestText,
) as ReportManifest;
useAssets({ engine: await urlOf(engine, 'application/wasm'), worker: await urlOf(worker) });

const widget = document.createElement('trace-pivot');
widget.style.height = '100dvh';
widget.plugins = (await Promise.all(plugins.map((plugin) => urlOf(plugin)))).join(' ');
widget.view = view;
document.body.style.margin = '0';
document.querySelector('main')?.replaceChildren(widget);
const options = { importOptions, baseline: baseline.length > 0 ? sourcesOf(baseline) : undefined };
// The widget shows a failure itself.
await widget.load(sourcesOf(files), options).catch(() => {});
