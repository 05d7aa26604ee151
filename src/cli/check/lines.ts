import { isUtf8 } from 'node:buffer';

/** A line's text, or why it has none. */
export type Line = string | Error;

export const MAX_LINE_BYTES = 32 * 1024 * 1024;
const LINE_FEED = 0x0a;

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

/**
 * Yields the lines that each chunk completes. It does not use `readline`, which also breaks at characters that
 * JSON leaves unescaped, replaces bad bytes silently, and holds a line of any length.
 */
export async function* readLines(input: AsyncIterable<Buffer>): AsyncGenerator<Line[]> {
  let pieces: Buffer[] = [];
  let length = 0;
  const add = (piece: Buffer): void => {
    length += piece.length;
    if (length > MAX_LINE_BYTES) pieces = [];
    else pieces.push(piece);
  };
  const finish = (): Line => {
    const bytes = pieces.length === 1 ? (pieces[0] as Buffer) : Buffer.concat(pieces);
    const tooLong = length > MAX_LINE_BYTES;
    pieces = [];
    length = 0;
    if (tooLong) return new Error(`longer than the limit of ${MAX_LINE_BYTES} bytes`);
    // Trimming also removes a carriage return and a byte order mark.
    return isUtf8(bytes) ? bytes.toString().trim() : new Error('not valid UTF-8');
  };
  for await (const chunk of asUtf8(input)) {
    const lines: Line[] = [];
    let start = 0;
    for (let end = chunk.indexOf(LINE_FEED); end >= 0; end = chunk.indexOf(LINE_FEED, start)) {
      add(chunk.subarray(start, end));
      lines.push(finish());
      start = end + 1;
    }
    add(chunk.subarray(start));
    yield lines;
  }
  if (length > 0) yield [finish()];
}
