import { codeUnits } from '../code-units';

/** What one pass over a text says may be in it. Most texts have no sign, and so meet no decoder. */
export const ESCAPES = 1;
/** A word that could be base64, base32 or hex. */
export const OPAQUE = 2;
/** A word of that sort, long enough to try mirrored too. */
export const LONG_OPAQUE = 4;
export const NUMBERS = 8;
export const SINGLE_LETTERS = 16;
export const EVEN_GROUPS = 32;
/** Two opaque words with only a slash or a dot between them. */
export const CUT_UP = 64;
export const COLON = 128;
export const NOT_ASCII = 256;
const DIGITS_SHIFT = 16;

/** The most digits in a row, where spaces, dots, hyphens and brackets do not end the row. Hashes have none. */
export const digitsIn = (survey: number): number => survey >>> DIGITS_SHIFT;

const LOWER = 1;
const UPPER = 2;
const DIGIT = 4;
const BEYOND_HEX = 8;

const KINDS = Uint8Array.from({ length: 128 }, (_unused, code) => {
  const character = String.fromCharCode(code);
  const beyond = /[g-z]/i.test(character) ? BEYOND_HEX : 0;
  if (/[a-z]/.test(character)) return LOWER | beyond;
  return /[A-Z]/.test(character) ? UPPER | beyond : /\d/.test(character) ? DIGIT : 0;
});
const SIGNS = Uint8Array.from({ length: 128 }, (_unused, code) =>
  '%&\\'.includes(String.fromCharCode(code)) ? ESCAPES : code === 58 ? COLON : code === 10 ? EVEN_GROUPS : 0,
);

/** Returns the signs above as bits, with the count that `digitsIn` reads. */
export function survey(text: string): number {
  const { length } = text;
  const codes = codeUnits(text);
  let signs = 0;
  let digits = 0;
  let mostDigits = 0;
  let numbers = 0;
  let sameLength = 0;
  let lastLength = 0;
  let opaqueEnd = -2;
  for (let i = 0; i < length; ) {
    let code = codes[i] as number;
    const first = code < 128 ? (KINDS[code] as number) : 0;
    if (first === 0) {
      signs |= code < 128 ? (SIGNS[code] as number) : ESCAPES | NOT_ASCII;
      // Punycode's "xn--"
      if (code === 45 && lastLength === 2 && codes[i - 1] === 45) signs |= ESCAPES;
      if (code !== 32 && code !== 45 && code !== 46 && code !== 40 && code !== 41) digits = 0;
      i++;
      continue;
    }
    const start = i;
    // Leaves out the first character, whose capital is ordinary.
    let rest = 0;
    let rows = 0;
    let longestRow = 0;
    for (let kind = first; kind !== 0; rest |= kind) {
      // Without branches, which an id's mix of letters and digits would mispredict half the time.
      const isDigit = (kind >> 2) & 1;
      rows += isDigit & ((digits - 1) >>> 31);
      digits = (digits + 1) & -isDigit;
      longestRow = Math.max(longestRow, digits);
      code = codes[++i] as number;
      kind = code < 128 ? (KINDS[code] as number) : 0;
    }
    const size = i - start;
    const all = first | rest;
    const isHash = rows > 2 && (all & (LOWER | UPPER | BEYOND_HEX)) === LOWER;
    if (longestRow > mostDigits && !isHash) mostDigits = longestRow;
    const isNumber = all === DIGIT;
    const isMixed = (rest & UPPER) !== 0 || (!isNumber && (all & DIGIT) !== 0);
    // In hex or as a code, no letter or digit starts with 0, 1 or 2, as dates and times do.
    const isHigh = (codes[start] as number) > 50;
    if (size >= (isMixed ? 4 : isNumber && isHigh ? 8 : 16)) signs |= OPAQUE;
    if (size >= (isMixed ? 12 : 20)) signs |= LONG_OPAQUE;
    if ((isMixed && size >= 2) || (isNumber && size >= 4)) {
      // Long parts of hex can be read by themselves, and whoever cuts data up leaves the short part for last.
      const follows = opaqueEnd === start - 1 && (rest & UPPER || (size <= lastLength && lastLength < 24));
      if (follows && ((codes[opaqueEnd] as number) | 1) === 47) signs |= CUT_UP;
      opaqueEnd = i;
    }
    const isCode = isNumber && (size > 2 || (size === 2 && isHigh));
    // "0x41" and "u0041" count too.
    numbers =
      isCode || (size <= 6 && all & DIGIT && all & BEYOND_HEX && size === lastLength) ? numbers + 1 : 0;
    if (numbers >= 4 || (isNumber && size >= 12)) signs |= NUMBERS;
    sameLength = size === lastLength ? sameLength + 1 : 1;
    lastLength = size;
    if (size === 1 && sameLength >= 4) signs |= SINGLE_LETTERS;
    else if (size > 1 && (isMixed || isNumber) && sameLength >= (size > 5 ? 2 : 4)) signs |= EVEN_GROUPS;
  }
  return signs | (Math.min(mostDigits, 0x7fff) << DIGITS_SHIFT);
}
