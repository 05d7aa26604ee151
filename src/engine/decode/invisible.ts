import type { Span } from '../detector-api';
import { wholeText } from './readable';

const INVISIBLE_RUN = /\p{Default_Ignorable_Code_Point}+/gu;
/** The tags of a regional flag such as Scotland's, which follow a black flag. */
const FLAG_TAGS = /^[\u{e0061}-\u{e007a}]{2}[\u{e0030}-\u{e0039}\u{e0061}-\u{e007a}]{1,4}\u{e007f}$/u;

function isFlag(text: string, start: number, run: string): boolean {
  return text.endsWith('\u{1f3f4}', start) && FLAG_TAGS.test(run);
}

const isTag = (code: number): boolean => code >= 0xe0020 && code <= 0xe007e;

/** Each of the 256 variation selectors can stand for one byte. */
function selectorByte(code: number): number {
  if (code >= 0xfe00 && code <= 0xfe0f) return code - 0xfe00;
  return code >= 0xe0100 && code <= 0xe01ef ? code - 0xe0100 + 16 : -1;
}

function fromGroups(groups: readonly string[], radix: number): string | undefined {
  const values = groups.map((group) => Number.parseInt(group, radix));
  if (values.every((value) => value < 256)) return wholeText(Uint8Array.from(values));
  const printable = values.every((value) => value >= 32 && value <= 0xffff);
  return printable ? values.map((value) => String.fromCharCode(value)).join('') : undefined;
}

/** Two symbols are bits, a third parts the characters, and four are pairs of bits. Which is which is tried. */
function fromDigits(codes: readonly number[]): string | undefined {
  const symbols = [...new Set(codes)].sort((a, b) => a - b);
  if (symbols.length < 2 || symbols.length > 4 || codes.length < 16) return undefined;
  if (symbols.length === 4) {
    const digits = codes.map((code) => symbols.indexOf(code)).join('');
    return fromGroups(digits.match(/.{4}/g) ?? [], 4);
  }
  for (const zero of symbols) {
    for (const one of symbols) {
      if (zero === one) continue;
      const bits = codes.map((code) => (code === zero ? '0' : code === one ? '1' : ' ')).join('');
      for (const group of symbols.length === 3 ? [/[01]+/g] : [/.{8}/g, /.{16}/g, /.{7}/g]) {
        const text = fromGroups(bits.match(group) ?? [], 2);
        if (text) return text;
      }
    }
  }
  return undefined;
}

function reveal(run: string): string {
  const codes = Array.from(run, (character) => character.codePointAt(0) as number);
  const tags = codes.filter(isTag);
  if (tags.length > 0) return tags.map((code) => String.fromCharCode(code - 0xe0000)).join('');
  if (codes.length < 4) return '';
  const bytes = codes.map(selectorByte);
  return (bytes.includes(-1) ? fromDigits(codes) : wholeText(Uint8Array.from(bytes))) ?? '';
}

/** Puts in their place what invisible characters spell, and drops those that only part letters. */
export function revealInvisible(text: string): string {
  return text.replace(INVISIBLE_RUN, (run, start: number) => (isFlag(text, start, run) ? '' : reveal(run)));
}

/** Runs that no writing system or emoji needs. */
export function smuggledSpans(text: string): Span[] {
  const spans: Span[] = [];
  let tags = 0;
  for (const { 0: run, index: start } of text.matchAll(INVISIBLE_RUN)) {
    const codes = Array.from(run, (character) => character.codePointAt(0) as number);
    if (!isFlag(text, start, run)) tags += codes.filter(isTag).length;
    if (tags >= 2 || (codes.length >= 8 && new Set(codes).size > 1 && !isFlag(text, start, run))) {
      spans.push({ start, end: start + run.length });
    }
  }
  return spans;
}
