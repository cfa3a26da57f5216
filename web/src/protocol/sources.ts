import type { Source } from './session.js';

function lastPartOf(url: string): string {
  if (/^(data|blob):/i.test(url)) return '';
  const path = url.replace(/[?#].*/s, '').replace(/\/+$/, '');
  const part = path.slice(path.lastIndexOf('/') + 1);
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

/** What the `file` column and messages call a source. */
export function sourceName(source: Source): string {
  if ('name' in source && source.name) return source.name;
  if ('table' in source) return source.table.id;
  return ('url' in source && lastPartOf(source.url)) || 'data';
}

const CLUTTER = /(^|[/\\])((__MACOSX|\.git)[/\\]|(\._[^/\\]*|\.DS_Store|Thumbs\.db|desktop\.ini)$)/;

/** Whether a path in a folder or an archive is something that a system left there. */
export function isClutter(path: string): boolean {
  return CLUTTER.test(path);
}
