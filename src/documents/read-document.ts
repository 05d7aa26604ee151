import { headOf, isLockedOfficeFile, isPdf } from './is-document';
import { DOCUMENT_LIMITS, DocumentText, type Reading, Unreadable } from './reading';

/** The text of a PDF, Office or OpenDocument file. It may take over `bytes`. Read one file at a time. */
export async function readDocument(name: string, bytes: Uint8Array): Promise<Reading> {
  if (bytes.length > DOCUMENT_LIMITS.fileBytes) return { text: '', problem: 'too-large' };
  const head = headOf(bytes);
  if (isLockedOfficeFile(name, head)) return { text: '', problem: 'encrypted' };
  if (import.meta.env.SSR && !('Iterator' in globalThis) && isPdf(name, head)) await import('./node-20');
  const { read } = await (isPdf(name, head) ? import('./pdf') : import('./office'));
  const found = new DocumentText();
  try {
    await read(bytes, found);
    return { text: found.text };
  } catch (error) {
    return { text: found.text, problem: error instanceof Unreadable ? error.problem : 'damaged' };
  }
}
