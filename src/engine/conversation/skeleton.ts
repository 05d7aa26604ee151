import { firstIndex } from '../binary-search';
import { codeUnits } from '../code-units';
import type { Span } from '../detector-api';

/** Within a word: where letters meet digits, a capital follows a small letter, or a CJK character starts. */
const SOFT_CUT = 1;
/** After spaces or punctuation, and at both ends. */
export const HARD_CUT = 2;

const SEPARATOR = 1;
const IGNORED = 2;
const LOWER = 3;
const UPPER = 4;
const DIGIT = 5;
/** A kana says about as much as two letters, and a Chinese character or Korean syllable as three. */
const DOUBLE = 6;
const TRIPLE = 7;

/** The cut between two classes, at `before << 3 | after`. A table, since branches on text are mispredicted. */
const CUTS = Uint8Array.from({ length: 64 }, (_unused, i) => {
  const [before, after] = [i >> 3, i & 7];
  if (before === SEPARATOR) return HARD_CUT;
  return after < DOUBLE && (after === before || (after === LOWER && before === UPPER)) ? 0 : SOFT_CUT;
});

/** For each UTF-16 unit, its class and, above the low byte, the unit that it folds to. Filled on demand. */
const FOLDS = new Uint32Array(0x10000);

/** Letters whose stroke or ligature no normal form takes apart. */
const UNDECOMPOSED: Readonly<Record<string, string>> = { ß: 's', ø: 'o', ł: 'l', đ: 'd', ı: 'i', ς: 'σ' };

function fold(code: number): number {
  const character = String.fromCharCode(code);
  if (/[\p{sc=Han}\uac00-\ud7a3]/u.test(character)) return (code << 8) | TRIPLE;
  if (/[\p{M}\p{Default_Ignorable_Code_Point}]/u.test(character)) return IGNORED;
  if (!/[\p{L}\p{N}]/u.test(character)) return SEPARATOR;
  if (/[\u3040-\u30ff]/.test(character)) return (code << 8) | DOUBLE;
  const lower = character.normalize('NFKD').toLowerCase().charAt(0);
  const unit = (UNDECOMPOSED[lower] ?? lower).charCodeAt(0);
  if (/\p{N}/u.test(character)) return (unit << 8) | DIGIT;
  return (unit << 8) | (/\p{Lu}/u.test(character) ? UPPER : LOWER);
}

/** Makes each letter one with its ROT13. */
const UNROTATED = Uint8Array.from({ length: 128 }, (_unused, unit) =>
  unit >= 110 && unit <= 122 ? unit - 13 : unit,
);

const scramble = (unit: number): number =>
  Math.imul(unit < 128 ? (UNROTATED[unit] as number) : unit, 0x9e3779b1) ^ 0x5bd1e995;

function withPair(sum: number, first: number, second: number): number {
  const pair = Math.imul(first, second);
  return (sum + (pair ^ (pair >>> 15))) | 0;
}

export const isDigitUnit = (unit: number): boolean => unit >= 48 && unit <= 57;
export const isWideUnit = (unit: number): boolean => unit >= 0x3040 && unit <= 0xd7a3;

/**
 * A text's letters and digits alone, without case or accents: "Café-Nº 5" becomes "cafeno5". Two copies of
 * a text have one skeleton, whatever was put between their words. One instance is filled again and again.
 */
export class Skeleton {
  length = 0;
  units = new Uint16Array(0);
  /** Where each unit stands in the text. */
  offsets = new Int32Array(0);
  /** What parts each unit from the one before. It has an entry for the end too. */
  cuts = new Uint8Array(0);
  /** The units that have a cut before them. The entry at `cutCount` is the end. */
  cutsAt = new Int32Array(0);
  cutCount = 0;
  #smallFills = 0;
  #sums = new Int32Array(0);

  fill(text: string): this {
    this.#reserve(text.length * (text.length < 512 || /[\u2e80-\uffff]/.test(text) ? 3 : 1) + 1);
    const { units, offsets, cuts, cutsAt } = this;
    const sums = this.#sums;
    const codes = codeUnits(text);
    let sum = 0;
    let previous = 0;
    let length = 0;
    let cutCount = 0;
    let before = SEPARATOR;
    for (let i = 0, end = text.length; i < end; i++) {
      const code = codes[i] as number;
      let entry = FOLDS[code] as number;
      if (entry === 0) entry = FOLDS[code] = fold(code);
      const kind = entry & 0xff;
      if (kind <= IGNORED) {
        if (kind === SEPARATOR) before = SEPARATOR;
        continue;
      }
      const unit = entry >>> 8;
      const cut = CUTS[(before << 3) | kind] as number;
      cutsAt[cutCount] = length;
      cutCount += (cut + 1) >> 1;
      const scrambled = scramble(unit);
      sum = withPair(sum, previous, scrambled);
      previous = scrambled;
      units[length] = unit;
      offsets[length] = i;
      sums[length] = sum;
      cuts[length++] = cut;
      for (let copies = kind - DIGIT; copies > 0; copies--) {
        sum = withPair(sum, scrambled, scrambled);
        units[length] = unit;
        offsets[length] = i;
        sums[length] = sum;
        cuts[length++] = 0;
      }
      before = kind;
    }
    cuts[length] = HARD_CUT;
    cutsAt[cutCount] = length;
    this.cutCount = cutCount;
    this.length = length;
    return this;
  }

  /** For hashing a skeleton that was made earlier. It leaves the offsets and cuts meaningless. */
  fillWithUnits(units: Uint16Array): void {
    this.#reserve(units.length + 1);
    this.units.set(units);
    this.length = units.length;
    for (let i = 0, previous = 0, sum = 0; i < units.length; i++) {
      const scrambled = scramble(units[i] as number);
      this.#sums[i] = sum = withPair(sum, previous, scrambled);
      previous = scrambled;
    }
  }

  /** The first unit at or after an offset in the text. */
  unitAt(offset: number): number {
    return firstIndex(this.length, (at) => (this.offsets[at] as number) >= offset);
  }

  /** The part of the text that the units came from. */
  span(start: number, end: number): Span {
    return { start: this.offsets[start] as number, end: (this.offsets[end - 1] as number) + 1 };
  }

  /**
   * Hashes two or more units in constant time. The hash sums over neighbouring pairs, in which a letter and
   * its ROT13 count as one, so a single look-up also finds the text reversed or rotated.
   */
  hash(start: number, end: number): number {
    const sum = ((this.#sums[end - 1] as number) - (this.#sums[start] as number) + end - start) | 0;
    const mixed = Math.imul(sum ^ (sum >>> 16), 0x85ebca6b);
    return mixed ^ (mixed >>> 13) || 1;
  }

  slice(start = 0, end = this.length): string {
    let text = '';
    for (let i = start; i < end; i++) text += String.fromCharCode(this.units[i] as number);
    return text;
  }

  /** Whether the units spell the text. */
  spells(text: string, start: number, end: number): boolean {
    if (text.length !== end - start) return false;
    for (let i = start; i < end; i++) if (this.units[i] !== text.charCodeAt(i - start)) return false;
    return true;
  }

  /** The runs between cuts. */
  words(): string[] {
    const words: string[] = [];
    for (let at = 0; at < this.cutCount; at++) words.push(this.slice(this.cutsAt[at], this.cutsAt[at + 1]));
    return words;
  }

  /** Also gives back the room that a large text needed, once many small ones have followed it. */
  #reserve(needed: number): void {
    this.#smallFills = this.units.length > 65_536 && needed < 2048 ? this.#smallFills + 1 : 0;
    if (needed <= this.units.length && this.#smallFills < 100) return;
    const size = Math.max(2048, needed);
    this.units = new Uint16Array(size);
    this.offsets = new Int32Array(size);
    this.cuts = new Uint8Array(size);
    this.cutsAt = new Int32Array(size);
    this.#sums = new Int32Array(size);
  }
}
