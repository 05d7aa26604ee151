import { rot13Unit } from './mirror';
import { READ_STEPS, UNREADABLE } from './readable';

export interface Radix {
  name: string;
  bits: number;
  /** The value of each ASCII character, and the same after ROT13. */
  values: Uint8Array;
  rotated: Uint8Array;
  /** A run can start this many ways, before the pattern of bits repeats. */
  alignments: number;
  /** A part shorter than this is readable by chance too often. */
  minLength: number;
}

function radix(name: string, alignments: number, minLength: number, ...alphabets: string[]): Radix {
  const values = new Uint8Array(128);
  for (const alphabet of alphabets) {
    for (let i = 0; i < alphabet.length; i++) values[alphabet.charCodeAt(i)] = i;
  }
  const rotated = values.map((_value, code) => values[rot13Unit(code)] as number);
  return { name, bits: Math.log2(alphabets[0]?.length ?? 0), values, rotated, alignments, minLength };
}

const UPPER = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ';
const LOWER = UPPER.toLowerCase();
const BASE62 = `${UPPER}${LOWER}0123456789`;

export const BASE64 = radix('base64', 4, 6, `${BASE62}+/`, `${BASE62}-_`);
export const BASE32 = radix('base32', 8, 7, `${UPPER}234567`, `${LOWER}234567`);
export const HEX = radix('hex', 2, 8, '0123456789abcdef', '0123456789ABCDEF');

export const IS_UPPER = 1;
export const IS_ALNUM = 2;
export const IN_BASE64 = 4;
export const IN_BASE32 = 8;
export const IN_HEX = 16;
export const IN_ROTATED_HEX = 32;

/** The flags above, for each ASCII character. */
export const MEMBERSHIP = new Uint8Array(128);
for (const [characters, flag] of [
  [UPPER, IS_UPPER],
  [BASE62, IS_ALNUM],
  [`${BASE62}+/-_`, IN_BASE64],
  [`${UPPER}${LOWER}234567`, IN_BASE32],
  ['0123456789abcdefABCDEF', IN_HEX],
  ['0123456789nopqrsNOPQRS', IN_ROTATED_HEX],
] as const) {
  for (const character of characters) (MEMBERSHIP[character.charCodeAt(0)] as number) |= flag;
}

/** Decodes into `bytes` and returns how many there are. */
export function unpack(
  { bits, values }: Radix,
  codes: Uint16Array,
  start: number,
  end: number,
  bytes: Uint8Array,
): number {
  let length = 0;
  let held = 0;
  let heldBits = 0;
  for (let i = start; i < end; i++) {
    held = (held << bits) | (values[codes[i] as number] as number);
    heldBits += bits;
    if (heldBits >= 8) {
      heldBits -= 8;
      bytes[length++] = held >> heldBits;
    }
  }
  return length;
}

/**
 * Whether `count` characters from `start` on, or backwards if `step` is -1, decode to readable bytes.
 * Noise fails within a byte or two, which is what makes it cheap to try every id in every way.
 */
export function probe(
  values: Uint8Array,
  bits: number,
  codes: Uint16Array,
  start: number,
  count: number,
  step: number,
  firstState: number,
): boolean {
  let state = firstState;
  let held = 0;
  let heldBits = 0;
  for (let i = start, left = count; left > 0; i += step, left--) {
    held = (held << bits) | (values[codes[i] as number] as number);
    heldBits += bits;
    if (heldBits < 8) continue;
    heldBits -= 8;
    state = READ_STEPS[(state << 8) | ((held >> heldBits) & 0xff)] as number;
    if (state === UNREADABLE) return false;
  }
  return true;
}
