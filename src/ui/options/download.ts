const KEEP_URL_MS = 60_000;

/** Saves `sluice-NAME-DATE.EXTENSION` through the browser's own download. */
export function download(name: string, extension: string, parts: BlobPart[]): void {
  const link = document.createElement('a');
  link.download = `sluice-${name}-${new Date().toISOString().slice(0, 10)}.${extension}`;
  link.href = URL.createObjectURL(new Blob(parts, { type: 'application/octet-stream' }));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEEP_URL_MS);
}
