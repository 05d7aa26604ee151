import type { Span } from '../../engine/detector-api';

const SEPARATOR = /[^\p{L}\p{N}\p{M}]/gu;
/** In these scripts a word runs into the next, or into its particles. */
const UNSPACED =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const BETWEEN_WORDS = new RegExp(`(?:${SEPARATOR.source}|${UNSPACED.source})+`, 'u');

export interface Word extends Span {
  /** Without case or accents. */
  text: string;
}

const folded = (text: string): string =>
  text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .toLowerCase();

export function wordsIn(text: string): Word[] {
  // The segmenter would keep `a_b` and `a.b` whole, which in a URL are two words.
  const spaced = text.replace(SEPARATOR, (sign) => ' '.repeat(sign.length));
  return [...new Intl.Segmenter(undefined, { granularity: 'word' }).segment(spaced)]
    .filter(({ segment }) => segment.trim() !== '')
    .map(({ segment, index }) => ({ text: folded(segment), start: index, end: index + segment.length }));
}

/** Returns a test for whether a word stands in one of these texts, in any script. */
export function wordTest(texts: readonly string[]): (word: Word) => boolean {
  const all = folded(texts.join('\n'));
  const words = new Set(all.split(BETWEEN_WORDS));
  return ({ text }) => (UNSPACED.test(text) ? all.includes(text) : words.has(text));
}
