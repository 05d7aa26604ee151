import { Decompress, Inflate } from 'fflate';
import { LIMITS, LimitError } from '../limits';
import { spend } from '../work';
import { ANYWHERE, AT_START, READ_STEPS, UNREADABLE } from './readable';

/** Deflate expands at most about a thousandfold, so this bounds the overshoot past the limit. */
const CHUNK = 512;
const WORK_PER_CHUNK = 500;

function bitsAt(bytes: Uint8Array, position: number, count: number): number {
  const at = position >> 3;
  return (((bytes[at] ?? 0) | ((bytes[at + 1] ?? 0) << 8)) >> (position & 7)) & ((1 << count) - 1);
}

/** A block with its own codes starts with a code for their lengths, which must be complete. */
function hasCompleteCode(bytes: Uint8Array): boolean {
  let space = 0;
  for (let i = bitsAt(bytes, 13, 4) + 3; i >= 0; i--) {
    const length = bitsAt(bytes, 17 + 3 * i, 3);
    if (length > 0) space += 128 >> length;
  }
  return space === 128;
}

/** Huffman codes are packed from their highest bit down. */
function codeAt(bytes: Uint8Array, position: number, count: number): number {
  let code = 0;
  for (let i = 0; i < count; i++) code = (code << 1) | bitsAt(bytes, position + i, 1);
  return code;
}

/** Noise seldom gets through this many symbols. */
const CHECKED_SYMBOLS = 20;

/** A block of text with the fixed codes has readable literals, and copies only from what came before. */
function startsWithText(bytes: Uint8Array, length: number): boolean {
  let position = 3;
  let state = AT_START;
  let size = 0;
  for (let symbols = 0; symbols < CHECKED_SYMBOLS && position + 7 <= length * 8; symbols++) {
    const code = codeAt(bytes, position, 9);
    if (code < 4) return size >= 4 && position + 15 > length * 8;
    if (code < 0x60) {
      // RFC 1951, 3.2.5: a length, its extra bits, a distance, and its extra bits.
      const symbol = (code >> 2) - 1;
      const extra = symbol < 8 ? 0 : (symbol >> 2) - 1;
      const distance = codeAt(bytes, position + 7 + extra, 5);
      const distanceExtra = distance < 4 ? 0 : (distance >> 1) - 1;
      if ((distance < 4 ? distance : (2 + (distance & 1)) << distanceExtra) >= size) return false;
      size += symbol < 8 ? symbol + 3 : ((5 + (symbol & 3)) << extra) + 3;
      position += 12 + extra + distanceExtra;
      state = ANYWHERE;
    } else if (code >= 0x180 && code < 0x190) {
      // The longest copies, which only very repetitive data has.
      return size >= 6 || (size > 0 && code >> 1 === 0xc5 && codeAt(bytes, position + 8, 5) < 4);
    } else {
      const isLong = code >= 0x190;
      state = READ_STEPS[(state << 8) | (isLong ? code - 0x190 + 144 : (code >> 1) - 0x30)] as number;
      if (state === UNREADABLE) return false;
      position += isLong ? 9 : 8;
      size++;
    }
  }
  return length >= 12;
}

/** Looks at the header only, since trying to inflate every opaque id would be slow. */
export function compressionOf(bytes: Uint8Array, length: number): 'gzip' | 'zlib' | 'raw' | undefined {
  if (length < 6) return undefined;
  const first = bytes[0] as number;
  const second = bytes[1] as number;
  if (first === 0x1f && second === 0x8b && bytes[2] === 8) return 'gzip';
  if ((first & 0x8f) === 8 && !(second & 0x20) && ((first << 8) | second) % 31 === 0) return 'zlib';
  // What does not compress is stored, after its length and the length's complement.
  if (first <= 1)
    return second + (bytes[3] as number) === 255 && (bytes[2] as number) + (bytes[4] as number) === 255
      ? 'raw'
      : undefined;
  if ((first & 7) === 3) return startsWithText(bytes, length) ? 'raw' : undefined;
  const hasOwnCodes = (first & 6) === 4 && length >= 16 && first >> 3 < 30 && (second & 31) < 30;
  return hasOwnCodes && hasCompleteCode(bytes) ? 'raw' : undefined;
}

export interface Inflated {
  name: 'gzip' | 'deflate';
  bytes: Uint8Array;
}

/** Inflates gzip, zlib or raw deflate, as far as the data is sound. Throws a `LimitError` for a bomb. */
export function inflate(bytes: Uint8Array, length = bytes.length): Inflated | undefined {
  const format = compressionOf(bytes, length);
  if (!format) return undefined;
  const chunks: Uint8Array[] = [];
  let size = 0;
  // fflate copies and searches an unfinished gzip header again with each chunk.
  let pending = 0;
  const collect = (chunk: Uint8Array): void => {
    size += chunk.length;
    if (size > LIMITS.inflatedBytes) throw new LimitError('inflatedBytes');
    spend(chunk.length / 2);
    if (chunk.length > 0) pending = 0;
    chunks.push(chunk);
  };
  // With no header to go by, a few bytes count only if they are a whole stream.
  const isShortRaw = format === 'raw' && length < 32;
  // The zlib header is skipped by hand: fflate would hold back the last bytes for a checksum that may be cut.
  const stream = format === 'gzip' ? new Decompress(collect) : new Inflate(collect);
  try {
    for (let at = format === 'zlib' ? 2 : 0; at < length; at += CHUNK) {
      if (format === 'gzip') pending += CHUNK;
      spend(WORK_PER_CHUNK + pending / 16);
      stream.push(bytes.slice(at, Math.min(length, at + CHUNK)), isShortRaw);
    }
  } catch (error) {
    if (error instanceof LimitError) throw error;
  }
  if (size === 0) return undefined;
  const inflated = new Uint8Array(size);
  let at = 0;
  for (const chunk of chunks) {
    inflated.set(chunk, at);
    at += chunk.length;
  }
  return { name: format === 'gzip' ? 'gzip' : 'deflate', bytes: inflated };
}
