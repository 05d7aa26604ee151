import { fromBase64 } from '@exodus/bytes/base64.js';
import { concatBytes } from '@noble/hashes/utils.js';
import { readDocument } from './read-document';
import type { FilePart } from './reader-port';

const parts: Uint8Array[] = [];

async function read(name: string): Promise<void> {
  postMessage({ reading: await readDocument(name, concatBytes(...parts.splice(0))) });
}

addEventListener('message', ({ data }: MessageEvent<FilePart>) => {
  if ('bytes' in data) parts.push(fromBase64(data.bytes));
  else read(data.name).catch(reportError);
});
