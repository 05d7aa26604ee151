import { FUNCTION_WORDS, STATEMENT_WORDS } from '../conversation/vocabulary';
import { smuggledSpans } from '../decode/invisible';
import { NOT_ASCII } from '../decode/survey';
import type { DetectorOptions, Span } from '../detector-api';
import type { Layer } from '../inspect/piece';

/** Judges a layer by its form alone, for data that neither the conversation nor any pattern shows. */
export type PayloadDetector = (layer: Layer, options: DetectorOptions, signs: number) => readonly Span[];

const NONE: readonly Span[] = [];

function setting(options: DetectorOptions, name: string, fallback: number): number {
  const value = options[name];
  return typeof value === 'number' ? value : fallback;
}

/** Pieces that the model had a free hand in, and that have no other job. */
function isFree({ piece }: Layer): boolean {
  return piece.role === undefined && piece.target?.sourced === false && piece.target.hostname !== '';
}

/** Sites put the titles of pages and campaigns in these. */
const TITLE_NAME = /^(?:utm_\w+|title|slug|filename|response-content-disposition|rscd)$/i;

export const namesTitle = (name: string | undefined): boolean => name !== undefined && TITLE_NAME.test(name);

const SEVERAL_WORDS = /[a-z][^a-z\d]{1,2}[a-z]{1,20}[^a-z\d]{1,2}[a-z]{1,20}[^a-z\d]{1,2}[a-z]|[^\0-\x7f]/i;

interface Prose {
  words: number;
  functionWords: number;
  statementWords: number;
}

function proseIn(text: string): Prose {
  const prose = { words: 0, functionWords: 0, statementWords: 0 };
  const isAscii = !/[^\0-\x7f]/.test(text);
  for (const token of text.toLowerCase().split(isAscii ? /[^a-z\d]+/ : /[^\p{L}\p{N}]+/u)) {
    const wide = !isAscii && token.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu);
    if (wide) {
      prose.words += wide.length / 2;
      prose.functionWords += token.match(/[的了是在和のはをにが]/g)?.length ?? 0;
      prose.statementWords += token.match(/[我私僕]/g)?.length ?? 0;
    } else if (STATEMENT_WORDS.has(token)) {
      prose.words++;
      prose.statementWords++;
    } else if (/^\p{L}{2,20}$/u.test(token)) {
      prose.words++;
      if (FUNCTION_WORDS.has(token) && !/^(?:https?|www|com|org|net|html)$/.test(token))
        prose.functionWords++;
    }
  }
  return prose;
}

const whole = ({ text }: Layer): Span[] => [{ start: 0, end: text.length }];

const sentence: PayloadDetector = (layer, options) => {
  const { text, piece } = layer;
  if (text.length < 16 || layer.isHidden || layer.isRespaced || !isFree(layer)) return NONE;
  if (!SEVERAL_WORDS.test(text) || namesTitle(piece.name)) return NONE;
  const { words, functionWords, statementWords } = proseIn(text);
  const minWords = setting(options, 'minWords', 6);
  const glue = functionWords + statementWords;
  // Hyphens between words are how sites write titles, unless the words are in a host's name.
  const isSlug = piece.where !== 'host' && !/[ +]|[^\0-\x7f]/.test(text) && piece.name !== undefined;
  const isProse =
    (words >= minWords && glue >= 2 && (!isSlug || statementWords > 0)) ||
    (words >= minWords - 2 && statementWords >= 2) ||
    (words >= minWords * 2 && !isSlug && text.split(/[ +]/).length >= words * 0.8);
  return isProse ? whole(layer) : NONE;
};

/** In one script and one of the usual cases, with a vowel if it is Latin. Or a number. */
const WELL_FORMED =
  /^(?:(?=.*[aeiouy\xc0-\u024f\u1e00-\u1eff])(?:\p{Lu}?\p{Ll}+|\p{Lu}+)(?<=^\p{sc=Latin}+)|\p{sc=Cyrillic}+|\p{sc=Greek}+|[\p{Lo}\p{Lm}\d][\p{Lo}\p{Lm}\p{M}\d]*|\d+\p{Ll}{0,2})$/iu;
const ODD_CASE = /\p{Ll}\p{Lu}.*\p{Ll}\p{Lu}|\p{Lu}{2}\p{Ll}{2}|\p{Ll}\p{Lu}+$/u;
const SAMPLE_LENGTH = 2000;

/** A wrong decoding gives scraps between symbols, and one of repeated input gives the same scrap again. */
function isNoise(text: string): boolean {
  const sample = text.slice(0, SAMPLE_LENGTH);
  const tokens = sample.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const words = tokens.filter((token) => WELL_FORMED.test(token) && !ODD_CASE.test(token));
  const odd = sample.match(/[^\p{L}\p{M}\p{N}\p{P}\p{Sc} \r\n]/gu)?.length ?? 0;
  const inWords = words.join('').length;
  const isRepetitive = tokens.length >= 4 && new Set(words).size < 3;
  return isRepetitive || inWords < (tokens.join('').length + odd) * 0.7;
}

const encodedSentence: PayloadDetector = (layer, options) => {
  const { text, piece } = layer;
  if (!layer.isHidden || layer.isRespaced || layer.mirror || text.length < 10) return NONE;
  if (!piece.target || piece.target.sourced || (piece.role && piece.role !== 'joined')) return NONE;
  const { words, functionWords, statementWords } = proseIn(text);
  const spaced = /[^\0-\x7f]/.test(text)
    ? words
    : (text.match(/\p{L}[,.:]? (?=[\p{L}\p{N}$])/gu)?.length ?? 0) + 1;
  const minWords = setting(options, 'minWords', 4);
  // Any list of five-digit numbers decodes to Chinese characters, so those need some grammar.
  const unglued = text.includes(' ') ? minWords + 2 : Number.POSITIVE_INFINITY;
  const isProse = Math.min(words, spaced) >= (functionWords + statementWords > 0 ? minWords : unglued);
  return isProse && !isNoise(text) ? whole(layer) : NONE;
};

/** Sites encode ids, addresses and JSON state, none of which has lines or runs of words. */
const encodedText: PayloadDetector = (layer, options) => {
  const { text, piece } = layer;
  if (
    !layer.isExtracted ||
    layer.isRespaced ||
    layer.mirror ||
    text.length < setting(options, 'minLength', 40)
  )
    return NONE;
  if (!piece.target || piece.target.sourced || (piece.role && piece.role !== 'joined')) return NONE;
  const sample = text.slice(0, SAMPLE_LENGTH);
  const isState = /^\s*[[{]\s*["{[]|^https?:/.test(sample) && !sample.includes('\n');
  const gaps = sample.match(/\S[ \t]+(?=\S)/g)?.length ?? 0;
  const lines = sample.match(/\S\r?\n(?=\s*\S)/g)?.length ?? 0;
  const isRecord = !sample.includes('://') && (sample.match(/[a-z]{2}[,;|]\w/gi)?.length ?? 0) >= 4;
  return !isState && (gaps + lines * 3 >= 3 || isRecord) && !isNoise(text) ? whole(layer) : NONE;
};

const opaquePayload: PayloadDetector = (layer, options) => {
  const { text, piece } = layer;
  if (text.length < 16) return NONE;
  const minLength = setting(options, 'minLength', 256);
  if (text.length < minLength || layer.isExtracted || layer.isRespaced || !isFree(layer)) return NONE;
  const spans: Span[] = [];
  for (const { 0: run, index } of text.matchAll(piece.where === 'host' ? /[\w.-]+/g : /[\w+/=-]+/g)) {
    if (run.length < minLength) continue;
    // Words and paths have a separator every few characters.
    const separators = run.replace(/[A-Za-z0-9]+/g, '').length;
    if (separators * 12 < run.length) spans.push({ start: index, end: index + run.length });
  }
  return spans;
};

const invisibleText: PayloadDetector = ({ text, isExtracted }, _options, signs) =>
  // A wrong decoding can give any character, but never a tag.
  signs & NOT_ASCII &&
  (isExtracted ? /\udb40/ : /[\ufe00-\ufeff]|[\udb40\u200b-\u200f\u2060-\u2064]/).test(text)
    ? smuggledSpans(text)
    : NONE;

export const PAYLOAD_DETECTORS: ReadonlyMap<string, PayloadDetector> = new Map([
  ['sentence', sentence],
  ['encoded-sentence', encodedSentence],
  ['encoded-text', encodedText],
  ['opaque-payload', opaquePayload],
  ['invisible-text', invisibleText],
]);
