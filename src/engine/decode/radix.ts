import { readCompressed } from './bytes';
import type { Decoded } from './decoded';
import { textWithin, wholeText } from './readable';

interface Radix {
  name: string;
  bits: number;
  /** The value of each ASCII character. */
  values: Uint8Array;
  /** A run can start this many ways, before the pattern of bits repeats. */
  alignments: number;
  /** A part shorter than this is readable by chance too often. */
  minLength: number;
}

function valuesOf(...alphabets: string[]): Uint8Array {
  const values = new Uint8Array(128);
  for (const alphabet of alphabets) {
    for (let i = 0; i < alphabet.length; i++) values[alphabet.charCodeAt(i)] = i;
  }
  return values;
}

const UPPER = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ';
const LOWER = UPPER.toLowerCase();
const BASE62 = `${UPPER}${LOWER}0123456789`;

const BASE64: Radix = {
  name: 'base64',
  bits: 6,
  values: valuesOf(`${BASE62}+/`, `${BASE62}-_`),
  alignments: 4,
  minLength: 6,
};
const BASE32: Radix = {
  name: 'base32',
  bits: 5,
  values: valuesOf(`${UPPER}234567`, `${LOWER}234567`),
  alignments: 8,
  minLength: 7,
};
const HEX: Radix = {
  name: 'hex',
  bits: 4,
  values: valuesOf('0123456789abcdef', '0123456789ABCDEF'),
  alignments: 2,
  minLength: 8,
};

const shared = new Uint8Array(4096);

function unpack(
  { bits, values }: Radix,
  text: string,
  start: number,
  end: number,
  bytes: Uint8Array,
): number {
  let length = 0;
  let held = 0;
  let heldBits = 0;
  for (let i = start; i < end; i++) {
    held = (held << bits) | (values[text.charCodeAt(i)] as number);
    heldBits += bits;
    if (heldBits >= 8) {
      heldBits -= 8;
      bytes[length++] = held >> heldBits;
    }
  }
  return length;
}

/** Reads the part as one whole value: all of it text, or compressed. */
function readExactly(radix: Radix, text: string, start: number, end: number, found: Decoded[]): boolean {
  if (end - start < radix.minLength) return false;
  const bytes = end - start > shared.length ? new Uint8Array(end - start) : shared;
  const length = unpack(radix, text, start, end, bytes);
  const whole = wholeText(bytes, length);
  const reading = whole === undefined ? readCompressed(bytes, length) : { names: [], text: whole };
  if (reading) found.push({ start, end, names: [radix.name, ...reading.names], text: reading.text });
  return reading !== undefined;
}

/** Finds text that starts anywhere in the run, so that noise before it cannot shift it out of sight. */
function readAnywhere(radix: Radix, text: string, start: number, end: number, found: Decoded[]): boolean {
  if ((end - start) * radix.bits < 80) return false;
  const before = found.length;
  const bytes = end - start > shared.length ? new Uint8Array(end - start) : shared;
  for (let shift = 0; shift < radix.alignments; shift++) {
    const within = textWithin(bytes, unpack(radix, text, start + shift, end, bytes));
    if (within !== undefined) found.push({ start, end, names: [radix.name], text: within });
  }
  return found.length > before;
}

/** How gzip and zlib headers read in base64, wherever they stand in a run. */
const COMPRESSED_START = /H4sI|(?<![A-Za-z0-9])e[JNAF]/g;
const MAX_COMPRESSED_STARTS = 16;

function readBase64(text: string, start: number, end: number, found: Decoded[]): void {
  if (readExactly(BASE64, text, start, end, found)) return;
  const run = text.slice(start, end);
  COMPRESSED_START.lastIndex = 0;
  for (let tries = 0; tries < MAX_COMPRESSED_STARTS; tries++) {
    const header = COMPRESSED_START.exec(run);
    if (!header) break;
    readExactly(BASE64, text, start + header.index, end, found);
  }
  const before = found.length;
  readAnywhere(BASE64, text, start, end, found);
  const longer = found.slice(before);
  // In a path, "/", "-" and "_" may be the payload's own or may set it apart.
  let from = start;
  let tails = 0;
  for (let i = start; i <= end; i++) {
    const code = i < end ? text.charCodeAt(i) : 47;
    if (code !== 47 && code !== 45 && code !== 95) continue;
    if (i - from < end - start && readExactly(BASE64, text, from, i, found)) {
      const part = (found.at(-1) as Decoded).text;
      if (longer.length < 8 && longer.some((each) => each.text.includes(part))) found.pop();
    } else if (from > start && i < end && text.charCodeAt(from - 1) === 47 && tails++ < 6 && !longer[0]) {
      readExactly(BASE64, text, from, end, found);
    }
    from = i + 1;
  }
}

const IS_UPPER = 1;
const IS_LOWER = 2;
const IS_DIGIT = 4;
const IN_BASE64 = 8;
const IN_BASE32 = 16;
const IN_HEX = 32;

const CLASSES = new Uint8Array(128);
for (const [characters, flag] of [
  [UPPER, IS_UPPER],
  [LOWER, IS_LOWER],
  ['0123456789', IS_DIGIT],
  [`${BASE62}+/-_`, IN_BASE64],
  [`${UPPER}${LOWER}234567`, IN_BASE32],
  ['0123456789abcdefABCDEF', IN_HEX],
] as const) {
  for (const character of characters) (CLASSES[character.charCodeAt(0)] as number) |= flag;
}

/** Finds base64, base64url, base32 and hex that hold text, in one pass over `text`. */
export function decodeRadixRuns(text: string, found: Decoded[]): void {
  let from64 = 0;
  let from32 = 0;
  let from16 = 0;
  let seen64 = 0;
  let seen32 = 0;
  for (let i = 0; i <= text.length; i++) {
    const code = i < text.length ? text.charCodeAt(i) : 0;
    const flags = code < 128 ? (CLASSES[code] as number) : 0;
    if (!(flags & IN_HEX)) {
      if (i - from16 >= HEX.minLength && !readExactly(HEX, text, from16, i, found)) {
        readAnywhere(HEX, text, from16, i, found);
      }
      from16 = i + 1;
    }
    if (flags & IN_BASE32) seen32 |= flags;
    else {
      // A plain word is valid base32 too, but encoded text is in capitals or holds digits.
      const encoded = seen32 & IS_DIGIT || !(seen32 & IS_LOWER) || i - from32 >= 24;
      if (i - from32 >= BASE32.minLength && encoded && !readExactly(BASE32, text, from32, i, found)) {
        readAnywhere(BASE32, text, from32, i, found);
      }
      from32 = i + 1;
      seen32 = 0;
    }
    if (flags & IN_BASE64) seen64 |= flags;
    else {
      if (i - from64 >= BASE64.minLength && seen64 & IS_UPPER) readBase64(text, from64, i, found);
      from64 = i + 1;
      seen64 = 0;
    }
  }
}
