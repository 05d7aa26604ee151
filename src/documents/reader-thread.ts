import { readDocument } from './read-document';
import type { FilePart } from './reader-port';

const parts: Uint8Array<ArrayBuffer>[] = [];

function bytesOf(base64: string): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

async function read(name: string): Promise<void> {
  const bytes = new Uint8Array(parts.reduce((size, { length }) => size + length, 0));
  let at = 0;
  for (const part of parts.splice(0)) {
    bytes.set(part, at);
    at += part.length;
  }
  postMessage({ reading: await readDocument(name, bytes) });
}

addEventListener('message', ({ data }: MessageEvent<FilePart>) => {
  if ('bytes' in data) parts.push(bytesOf(data.bytes));
  else read(data.name).catch(reportError);
});
