import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { getSystemErrorMap } from 'node:util';
import { decodeRuleText } from '../engine/rules/rule-text';

/** The bytes of a file, or of standard input for `-`. */
export async function readBytes(file: string): Promise<Uint8Array> {
  try {
    return await (file === '-' ? buffer(process.stdin) : readFile(file));
  } catch (error) {
    const { errno = 0, message } = error as NodeJS.ErrnoException;
    throw new Error(`cannot read ${file}: ${getSystemErrorMap().get(errno)?.[1] ?? message}`);
  }
}

/** A file's text, in whichever encoding and line ends it was saved with. */
export async function readText(file: string): Promise<string> {
  const text = decodeRuleText(await readBytes(file));
  if (text.includes('\0')) throw new Error(`cannot read ${file}: it is not a text file`);
  return text;
}
