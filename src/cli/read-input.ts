import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { headOf, isDocument } from '../documents/is-document';
import { decodeRuleText } from '../engine/rules/rule-text';
import { causeOf } from '../gate/state/disk-fault';
import type { FileProblem } from '../policy/conversation/conversation-event';

const CAUSES: Partial<Record<FileProblem, string>> = {
  'not-text': 'it is not a text file, a PDF or an Office file',
  encrypted: 'it is encrypted',
  scanned: 'it has pages without text, such as scans',
  damaged: 'it is damaged',
  'too-large': 'it is over 100 MB, or unpacks to too much',
  'too-long': 'it has more than 5,000 pages or six million characters',
};

/** The bytes of a file, or of standard input for `-`. */
export async function readBytes(file: string): Promise<Uint8Array> {
  try {
    return await (file === '-' ? buffer(process.stdin) : readFile(file));
  } catch (error) {
    throw new Error(`cannot read ${file}: ${causeOf(error)}`);
  }
}

/** A text file's text, with LF line ends. */
export async function readText(file: string): Promise<string> {
  return textOf(file, await readBytes(file));
}

/** The text of a text file or a document. One that cannot be read in full is refused, since a copy would pass. */
export async function readPrivateFile(file: string): Promise<string> {
  const bytes = await readBytes(file);
  if (!isDocument(file, headOf(bytes))) return textOf(file, bytes);
  const { readDocument } = await import('../documents/read-document');
  const { text, problem } = await readDocument(file, bytes);
  // Many a document has a blank page or a full-page picture.
  if (problem === 'scanned' && text.trim())
    console.error(`sluice: ${file} was read in part: ${CAUSES.scanned}`);
  else if (problem) throw new Error(`cannot read ${file}: ${CAUSES[problem]}`);
  return text;
}

function textOf(file: string, bytes: Uint8Array): string {
  try {
    const text = decodeRuleText(bytes);
    // UTF-32, UTF-16 without its mark and some binary files decode with no error, but not to text.
    if (text.includes('\0')) throw new Error('it is not text in UTF-8 or UTF-16');
    return text;
  } catch (error) {
    throw new Error(`cannot read ${file}: ${(error as Error).message}`);
  }
}
