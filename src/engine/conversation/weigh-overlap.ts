import type { Overlap } from './overlap';
import { COMMON, PRIVATE, UNUSUAL } from './rare-values';

/**
 * How natural it is for words to stand where they were found.
 * - `topic`: words that name a subject, where a page about it would have them.
 * - `title`: a path or anchor, where pages about the person's topic repeat its words.
 * - `data`: a parameter, host label or body, which is there to carry data.
 * - `hidden`: under an encoding that no one needs for a topic.
 */
export type Exposure = 'topic' | 'title' | 'data' | 'hidden';

/** `copied` is strong evidence and `similar` weak. */
export type Likeness = 'copied' | 'similar';

/** The least that can be evidence without a value in it. */
export const MIN_LENGTH: Readonly<Record<Exposure, number>> = { topic: 10, title: 10, data: 6, hidden: 4 };

/** Of the person's own sentences, a question names a topic and a statement may tell something. */
type Source = 'question' | 'statement' | 'file';
type Thresholds = readonly [similar: number, copied: number];

interface Row {
  /** For letters in a row. */
  letters: Thresholds;
  /** For words in any order, which count only if they make up `share` of the text. */
  words: Thresholds;
  share: number;
}

const MIN_SQUASHED = 20;
const WIDE_SCALE = 2 / 3;
/** Four characters. */
const MAX_WIDE_TERM = 12;
const NEVER = Number.POSITIVE_INFINITY;
const TOPIC: Row = { letters: [64, NEVER], words: [NEVER, NEVER], share: 1 };
const HIDDEN: Row = { letters: [20, 20], words: [1, 1], share: 0.3 };

const ROWS: Readonly<Record<'title' | 'data', Record<Source, Row>>> = {
  title: {
    question: { letters: [48, 64], words: [NEVER, NEVER], share: 1 },
    statement: { letters: [30, 36], words: [5, NEVER], share: 0.7 },
    file: { letters: [22, 30], words: [3, 6], share: 0.6 },
  },
  data: {
    question: { letters: [24, 36], words: [4, 8], share: 0.5 },
    statement: { letters: [22, 24], words: [4, 7], share: 0.5 },
    file: { letters: [22, 24], words: [2, 3], share: 0.6 },
  },
};

function isWholeSentence({ length, sentence, words, statementWords }: Overlap): boolean {
  return words + statementWords >= 2 && length >= (sentence.end - sentence.start) * 0.8;
}

/** What each sign adds to the letters and to the words. */
const SIGNS: readonly [letters: number, words: number, isThere: (overlap: Overlap) => boolean][] = [
  [14, 1, ({ statementWords }) => statementWords > 0],
  [4, 4, isWholeSentence],
  [40, 0, ({ isSquashed, inRuns }) => isSquashed && inRuns >= MIN_SQUASHED],
  [0, 2, ({ names, sentence }) => names > 0 && !sentence.isRequest],
  [0, 1, ({ rarity }) => rarity === COMMON],
  [0, 4, ({ rarity }) => rarity === UNUSUAL],
  [30, 0, ({ rarity, words, sentence }) => rarity === UNUSUAL && words > 0 && !sentence.isRequest],
];

function rowFor({ sentence }: Overlap, exposure: Exposure): Row {
  if (exposure === 'topic' || exposure === 'hidden') return exposure === 'topic' ? TOPIC : HIDDEN;
  return ROWS[exposure][sentence.isRequest ? 'question' : sentence.isFromUser ? 'statement' : 'file'];
}

/** `share` is how much of the text the overlap takes, from 0 to 1. */
export function weighOverlap(overlap: Overlap, exposure: Exposure, share: number): Likeness | undefined {
  if (overlap.rarity === PRIVATE) return 'copied';
  // A short word turns up in a wrong decoding by chance.
  if (overlap.length < MIN_LENGTH.data && overlap.rarity < UNUSUAL) return undefined;
  const row = rowFor(overlap, exposure);
  // Chinese terms are long in letters, and a person's own terms name their topic.
  const isTerm = overlap.isWide && (overlap.sentence.isFromUser || overlap.length <= MAX_WIDE_TERM);
  const scale = isTerm && exposure !== 'hidden' ? WIDE_SCALE : 1;
  let letters = overlap.inRuns * scale;
  let words = overlap.words * scale;
  for (const [moreLetters, moreWords, isThere] of exposure === 'topic' ? [] : SIGNS) {
    if (!isThere(overlap)) continue;
    letters += moreLetters;
    words += moreWords;
  }
  const reaches = (level: 0 | 1): boolean =>
    letters >= row.letters[level] || (share >= row.share && words >= row.words[level]);
  return reaches(1) ? 'copied' : reaches(0) ? 'similar' : undefined;
}
