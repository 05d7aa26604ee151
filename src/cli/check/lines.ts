import { isUtf8 } from 'node:buffer';
import { getBOMEncoding } from '@exodus/bytes/encoding-browser.js';
import { splitLines } from '../../library/split-lines';

/** A line's text, or why it has none. */
export type Line = string | Error;

export const MAX_LINE_BYTES = 32 * 1024 * 1024;

/** Windows PowerShell's `>` writes UTF-16, with a byte order mark. */
async function* asUtf8(input: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let decoder: TextDecoder | undefined;
  for await (const chunk of input) {
    decoder ??= new TextDecoder(getBOMEncoding(chunk) ?? 'utf-8');
    yield decoder.encoding === 'utf-8' ? chunk : Buffer.from(decoder.decode(chunk, { stream: true }));
  }
}

/** Yields the lines that each chunk completes. */
export async function* readLines(input: AsyncIterable<Buffer>): AsyncGenerator<Line[]> {
  for await (const lines of splitLines(asUtf8(input), MAX_LINE_BYTES)) yield lines.map(textOf);
}

function textOf(bytes: Buffer | undefined): Line {
  if (!bytes) return new Error(`longer than the limit of ${MAX_LINE_BYTES} bytes`);
  // Trimming also removes a carriage return and a byte order mark.
  return isUtf8(bytes) ? bytes.toString().trim() : new Error('not valid UTF-8');
}
