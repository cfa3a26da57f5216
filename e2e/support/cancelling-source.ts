/** Sends so many thirds of a file, and cancels the load when it is asked for more. */
export function cancellingAfter(thirds: number, bytes: Uint8Array) {
  const cancel = new AbortController();
  let sent = 0;
  const pull = (stream: ReadableStreamDefaultController<Uint8Array>) => {
    if (sent === thirds) return cancel.abort();
    stream.enqueue(bytes.slice((sent * bytes.length) / 3, (++sent * bytes.length) / 3));
  };
  const source = { name: 'slow', data: new ReadableStream({ pull }, { highWaterMark: 0 }) };
  return { source, signal: cancel.signal };
}
