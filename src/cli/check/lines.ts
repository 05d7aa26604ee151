import { isUtf8 } from 'node:buffer';
import { splitLines } from '../../library/split-lines';

/** A line's text, or why it has none. */
export type Line = string | Error;

export const MAX_LINE_BYTES = 32 * 1024 * 1024;

/** Windows PowerShell's `>` writes UTF-16, which its byte order mark gives away. */
async function* asUtf8(input: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let head: Buffer | undefined = Buffer.alloc(0);
  let decoder: TextDecoder | undefined;
  for await (let chunk of input) {
    if (head) {
      chunk = Buffer.concat([head, chunk]);
      head = chunk.length < 2 ? chunk : undefined;
      if (head) continue;
      const mark = chunk.toString('hex', 0, 2);
      if (mark === 'fffe' || mark === 'feff')
        decoder = new TextDecoder(mark === 'fffe' ? 'utf-16le' : 'utf-16be');
    }
    yield decoder ? Buffer.from(decoder.decode(chunk, { stream: true })) : chunk;
  }
  yield head ?? Buffer.from(decoder?.decode() ?? '');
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
