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

/** A text file's text, with LF line ends. */
export async function readText(file: string): Promise<string> {
  return textOf(file, await readBytes(file));
}

function textOf(file: string, bytes: Uint8Array): string {
  try {
    const text = decodeRuleText(bytes);
    if (text.includes('\0')) throw new Error('it is not a text file');
    return text;
  } catch (error) {
    throw new Error(`cannot read ${file}: ${(error as Error).message}`);
  }
}
