// The browser's ways of handing files in and out.

/** Long enough for any browser to have started the download. */
const DOWNLOAD_URL_LIFE_MS = 60_000;

/** Resolves with no files if the user cancels. */
export function pickFiles(kind: 'files' | 'folder' | 'view'): Promise<File[]> {
  const input = document.createElement('input');
  input.type = 'file';
  input.multiple = kind === 'files';
  input.webkitdirectory = kind === 'folder';
  if (kind === 'view') input.accept = '.json';
  return new Promise((resolve) => {
    input.addEventListener('change', () => resolve([...(input.files ?? [])]));
    input.addEventListener('cancel', () => resolve([]));
    input.click();
  });
}

export function download(name: string, parts: BlobPart[]): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob(parts, { type: 'application/octet-stream' }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_URL_LIFE_MS);
}

/** Each chunk becomes a blob at once, which the browser may keep on disk instead of in memory. */
export async function downloadStream(
  name: string,
  stream: ReadableStream<Uint8Array>,
  onBytes: (count: number) => void,
  signal: AbortSignal,
): Promise<void> {
  const parts: Blob[] = [];
  let count = 0;
  const write = (chunk: Uint8Array) => {
    parts.push(new Blob([chunk as Uint8Array<ArrayBuffer>]));
    onBytes((count += chunk.length));
  };
  try {
    await stream.pipeTo(new WritableStream({ write }), { signal });
    download(name, parts);
  } catch (thrown) {
    if (!signal.aborted) throw thrown;
  }
}
