// Writes text to the clipboard, wherever a browser has a way to.

/** Safari takes a write only during the user's gesture, so it starts before the text is there. */
function writeWhenReady(text: Promise<string>): Promise<void> {
  const blob = text.then((ready) => new Blob([ready], { type: 'text/plain' }));
  blob.catch(() => {});
  return navigator.clipboard.write([new ClipboardItem({ 'text/plain': blob })]);
}

/** There is no Clipboard API over plain HTTP, nor in a frame that its host has not allowed it. */
function writeByCommand(text: string): boolean {
  const fill = (event: ClipboardEvent) => {
    event.clipboardData?.setData('text/plain', text);
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener('copy', fill, true);
  try {
    return document.execCommand('copy');
  } finally {
    removeEventListener('copy', fill, true);
  }
}

/** False if the browser refuses. */
export async function copyText(text: Promise<string>): Promise<boolean> {
  try {
    await writeWhenReady(text);
    return true;
  } catch {
    return writeByCommand(await text);
  }
}
