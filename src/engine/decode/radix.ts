import { codeUnits } from '../code-units';
import {
  BASE32,
  BASE64,
  HEX,
  IN_BASE32,
  IN_BASE64,
  IN_HEX,
  IN_ROTATED_HEX,
  IS_ALNUM,
  IS_UPPER,
  MEMBERSHIP,
  probe,
  type Radix,
  unpack,
} from './alphabets';
import { readCompressed } from './bytes';
import type { Decoded } from './decoded';
import { compressionOf } from './inflate';
import { mirrorNames, REVERSED, ROT13, rot13Unit } from './mirror';
import { ANYWHERE, AT_START, textWithin, utf16Text, wholeText } from './readable';

const shared = new Uint8Array(4096);
const roomFor = (length: number): Uint8Array => (length > shared.length ? new Uint8Array(length) : shared);

/** Enough for the header of any compressed stream. */
const HEAD_LENGTH = 40;

/** Reads the part as one whole value, all of it text. */
function readText(radix: Radix, codes: Uint16Array, start: number, end: number, found: Decoded[]): boolean {
  const { values, bits, minLength } = radix;
  if (end - start < minLength || !probe(values, bits, codes, start, end - start, 1, AT_START)) return false;
  // An encoder pads the last character with zeros. A short word that is readable by chance seldom ends so.
  const spare = ((end - start) * bits) % 8;
  const last = values[codes[end - 1] as number] as number;
  if ((end - start) * bits < 96 && (spare >= bits || last & ((1 << spare) - 1))) return false;
  const bytes = roomFor(end - start);
  const whole = wholeText(bytes, unpack(radix, codes, start, end, bytes));
  if (whole !== undefined) found.push({ start, end, names: [radix.name], text: whole });
  return whole !== undefined;
}

/** Reads the part as one whole value that is compressed or in UTF-16. */
function readBinary(radix: Radix, codes: Uint16Array, start: number, end: number, found: Decoded[]): boolean {
  if ((end - start) * radix.bits < 48) return false;
  unpack(radix, codes, start, start + 4, shared);
  const isWide = (shared[0] as number) < 6 || (shared[1] as number) < 6;
  // Gzip's first byte is 0x1f, zlib's ends in 8, and a raw stream's gives a block type of 1 or 2.
  const low = (shared[0] as number) & 15;
  if (!isWide && shared[0] !== 0x1f && low !== 8 && (low & 7) !== 3 && (low & 6) !== 4) return false;
  const head = unpack(radix, codes, start, Math.min(end, start + HEAD_LENGTH), shared);
  if (!compressionOf(shared, head) && !(isWide && utf16Text(shared, head))) return false;
  const bytes = roomFor(end - start);
  const length = unpack(radix, codes, start, end, bytes);
  const wide = utf16Text(bytes, length);
  const reading = wide === undefined ? readCompressed(bytes, length) : { names: [], text: wide };
  if (reading) found.push({ start, end, names: [radix.name, ...reading.names], text: reading.text });
  return reading !== undefined;
}

/** Any stretch of text that `textWithin` accepts holds one of these windows of five or six bytes. */
function hasText(
  { bits, alignments, values }: Radix,
  codes: Uint16Array,
  start: number,
  end: number,
): boolean {
  const stride = alignments === 2 ? 12 : 8;
  const window = Math.ceil(48 / bits);
  for (let at = start; at + window <= end; at += stride) {
    if (probe(values, bits, codes, at, window, 1, ANYWHERE)) return true;
  }
  return false;
}

/** Finds text that starts anywhere in the run, so that noise before it cannot shift it out of sight. */
function readAnywhere(radix: Radix, codes: Uint16Array, start: number, end: number, found: Decoded[]): void {
  if ((end - start) * radix.bits < 96) return;
  for (let from = start; from < start + radix.alignments; from++) {
    if (!hasText(radix, codes, from, end)) continue;
    const bytes = roomFor(end - from);
    const within = textWithin(bytes, unpack(radix, codes, from, end, bytes));
    if (within !== undefined) found.push({ start, end, names: [radix.name], text: within });
  }
}

function readRun(radix: Radix, codes: Uint16Array, start: number, end: number, found: Decoded[]): void {
  if (!readText(radix, codes, start, end, found) && !readBinary(radix, codes, start, end, found)) {
    readAnywhere(radix, codes, start, end, found);
  }
}

/** In base64, a zlib header reads "eJ" or "eN", and a gzip header "H4sI". */
function startsCompressed(codes: Uint16Array, at: number): boolean {
  const second = codes[at + 1] as number;
  if ((second | 4) === 78) return codes[at] === 101;
  return second === 52 && codes[at] === 72 && codes[at + 2] === 115 && codes[at + 3] === 73;
}

const MAX_STARTS = 8;
/** Text this short makes too brief a stretch to be found anywhere, so each shift is tried as a whole value. */
const SHORT_PART = 24;

/** In a path, "/", "-" and "_" may be the payload's own or may set it apart. */
function readBase64Parts(codes: Uint16Array, start: number, end: number, found: Decoded[]): void {
  const longer = found.length > 0 ? found.slice(-4) : found;
  let tails = 0;
  let bareTails = 0;
  for (let from = start, i = start, seen = 0; i <= end; i++) {
    const code = i < end ? (codes[i] as number) : 47;
    if (code !== 47 && code !== 45 && code !== 95) {
      if (i > from) seen |= MEMBERSHIP[code] as number;
      continue;
    }
    if (seen & IS_UPPER) {
      let isRead = false;
      for (let at = from; !isRead && at < from + (i - from > SHORT_PART ? 1 : 4); at++) {
        isRead = readText(BASE64, codes, at, i, found);
      }
      if (isRead) {
        const part = found.at(-1) as Decoded;
        if (longer.some((each) => each !== part && each.start === start && each.text.includes(part.text)))
          found.pop();
      } else if (
        from > start &&
        tails++ < MAX_STARTS &&
        !(i < end && readText(BASE64, codes, from, end, found))
      ) {
        readBinary(BASE64, codes, from, end, found);
      }
    } else if (from > start && codes[from - 1] === 47 && i < end && bareTails++ < MAX_STARTS) {
      // The payload's own "-" may come before its first capital.
      readBinary(BASE64, codes, from, end, found);
    }
    from = i + 1;
    seen = 0;
  }
}

function readBase64(codes: Uint16Array, start: number, end: number, found: Decoded[]): void {
  if (readText(BASE64, codes, start, end, found) || readBinary(BASE64, codes, start, end, found)) return;
  readAnywhere(BASE64, codes, start, end, found);
  readBase64Parts(codes, start, end, found);
  if (end - start < 16) return;
  for (let at = start + 1, tries = 0; at + 1 < end && tries < MAX_STARTS; at++) {
    if (!startsCompressed(codes, at)) continue;
    readBinary(BASE64, codes, at, end, found);
    tries++;
  }
}

const MIN_MIRRORED = 12;

/** Reads a run that holds text once it is reversed or its ROT13 undone. */
function readMirrored(
  radix: Radix,
  mirror: number,
  codes: Uint16Array,
  start: number,
  end: number,
  found: Decoded[],
): void {
  const step = mirror === REVERSED ? -1 : 1;
  const values = mirror === ROT13 ? radix.rotated : radix.values;
  const count = end - start;
  let isText = false;
  // In a path, the payload starts after some slash.
  for (let skipped = 0; !isText && count - skipped >= MIN_MIRRORED; ) {
    const first = step < 0 ? end - 1 - skipped : start + skipped;
    isText = probe(values, radix.bits, codes, first, Math.min(count - skipped, 20), step, AT_START);
    if (radix !== BASE64) break;
    while (skipped < count && codes[step < 0 ? end - ++skipped : start + skipped++] !== 47);
  }
  if (!isText) return;
  const inner: Decoded[] = [];
  const copy = codes.slice(start, end);
  readRun(radix, mirror === REVERSED ? copy.reverse() : copy.map(rot13Unit), 0, count, inner);
  for (const { names, text: decoded } of inner) {
    found.push({ start, end, names: [...mirrorNames(mirror), ...names], text: decoded });
  }
}

function readAllWays(
  radix: Radix,
  codes: Uint16Array,
  start: number,
  end: number,
  mirrors: boolean,
  found: Decoded[],
): void {
  if (radix === BASE64) readBase64(codes, start, end, found);
  else readRun(radix, codes, start, end, found);
  if (!mirrors || end - start < MIN_MIRRORED) return;
  readMirrored(radix, REVERSED, codes, start, end, found);
  if (radix !== HEX) readMirrored(radix, ROT13, codes, start, end, found);
}

/** Finds base64, base64url, base32 and hex that hold text, and with `mirrors` their mirrored forms too. */
export function decodeRadixRuns(text: string, mirrors: boolean, found: Decoded[]): void {
  let from64 = 0;
  let from32 = 0;
  let from16 = 0;
  let fromRotated = 0;
  let rotatedAt = -1;
  let before32 = 0;
  let capitals = 0;
  const codes = codeUnits(text);
  for (let i = 0, end = text.length, before = 0; i <= end; i++) {
    const code = codes[i] as number;
    const flags = code < 128 ? (MEMBERSHIP[code] as number) : 0;
    if (!(flags & IN_HEX)) {
      if (i - from16 >= HEX.minLength) readAllWays(HEX, codes, from16, i, mirrors, found);
      from16 = i + 1;
    }
    if (!(flags & IN_ROTATED_HEX)) {
      if (i - fromRotated >= MIN_MIRRORED && rotatedAt >= fromRotated) {
        readMirrored(HEX, ROT13, codes, fromRotated, i, found);
      }
      fromRotated = i + 1;
    } else if (!(flags & IN_HEX)) rotatedAt = i;
    if (!(flags & IN_BASE32)) {
      // Base32 has one letter case, so it is a word of its own or a long stretch.
      const isWord = !((flags | before32) & IS_ALNUM);
      if (i - from32 >= (isWord ? BASE32.minLength : 32))
        readAllWays(BASE32, codes, from32, i, mirrors, found);
      from32 = i + 1;
      before32 = flags;
    }
    if (!(flags & IN_BASE64)) {
      // Text in base64 always has capitals inside its words.
      if (capitals > 0 && i - from64 >= BASE64.minLength)
        readAllWays(BASE64, codes, from64, i, mirrors, found);
      from64 = i + 1;
      capitals = 0;
    } else if (flags & IS_UPPER && before & IS_ALNUM) capitals++;
    before = flags;
  }
}
