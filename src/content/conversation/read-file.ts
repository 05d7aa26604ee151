import browser from 'webextension-polyfill';
import { HEAD_BYTES, isDocument } from '../../documents/is-document';
import { type FilePart, READER_PORT } from '../../documents/reader-port';
import { DOCUMENT_LIMITS, type Reading } from '../../documents/reading';
import { call } from '../../protocol/call';
import { openReader } from '../../protocol/content-routes';

const PART_BYTES = 2 ** 20;
/** A character takes up to three bytes. */
const MAX_TEXT_BYTES = DOCUMENT_LIMITS.text * 3;
/** Firefox ends an idle background, and the reader with it. */
const KEEP_AWAKE_MS = 10_000;
/** It can pass for text, and holds none that the model is given as it stands. */
const RTF = '{\\rtf';

/** Documents are read one at a time, which bounds the memory that they take. */
let lastDocument: Promise<unknown> = Promise.resolve();

/** Never rejects. */
export async function readFile(file: File): Promise<Reading> {
  try {
    const head = file.slice(0, HEAD_BYTES);
    if (!isDocument(file.name, atob(await base64Of(head)))) return await readTextFile(file, head);
    if (file.size > DOCUMENT_LIMITS.fileBytes) return { text: '', problem: 'too-large' };
    // The reader may have been closing just then.
    const reading = lastDocument.then(() => askReader(file)).catch(() => askReader(file));
    lastDocument = reading.catch(() => undefined);
    return await reading;
  } catch {
    return { text: '', problem: 'failed' };
  }
}

async function readTextFile(file: File, head: Blob): Promise<Reading> {
  const start = await contentOf(head, 'readAsText');
  const isText = !start.includes('\0') && !start.startsWith(RTF);
  if (!isText) return { text: '', problem: 'not-text' };
  const text = await contentOf(file.slice(0, MAX_TEXT_BYTES), 'readAsText');
  if (file.size > MAX_TEXT_BYTES) return { text, problem: 'too-long' };
  return { text, problem: text.includes('\ufffd') ? 'encoding' : undefined };
}

async function askReader(file: File): Promise<Reading> {
  await call(openReader, {});
  const port = browser.runtime.connect({ name: READER_PORT });
  const send = (part: FilePart): void => port.postMessage(part);
  const answer = new Promise<Reading>((resolve, reject) => {
    port.onMessage.addListener((reading) => resolve(reading as Reading));
    port.onDisconnect.addListener(() => reject(new Error('The reader has gone.')));
  });
  const sendFile = async (): Promise<void> => {
    for (let at = 0; at < file.size; at += PART_BYTES)
      send({ bytes: await base64Of(file.slice(at, at + PART_BYTES)) });
    send({ name: file.name });
  };
  const keepAwake = setInterval(() => call(openReader, {}).catch(() => undefined), KEEP_AWAKE_MS);
  try {
    return (await Promise.all([answer, sendFile()]))[0];
  } finally {
    clearInterval(keepAwake);
    port.disconnect();
  }
}

async function base64Of(blob: Blob): Promise<string> {
  return (await contentOf(blob, 'readAsDataURL')).split(',')[1] ?? '';
}

/** Unlike `Blob.text()`, `FileReader` follows a byte order mark, with which Windows saves UTF-16. */
function contentOf(blob: Blob, method: 'readAsText' | 'readAsDataURL'): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader[method](blob);
  });
}
