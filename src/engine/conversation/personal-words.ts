import { respelt, skeletonOf, spacedWords, WIDE, wideWords, wordsOf } from './languages';
import { Skeleton } from './skeleton';

const skeleton = new Skeleton();

const HASH_MASK = 0x3fff;
/** No stem is shorter. */
const START = 4;
/** Nor any ending. */
const END = 3;
/** A word that only ends like an entry has at least this many letters. */
const MIN_WITH_ENDING = 7;

/** Words in a skeleton's spelling. A `*` stands for any start or end. */
class WordList {
  readonly #words = new Set<string>();
  readonly #stems = new Set<string>();
  readonly #stemLengths: number[];
  readonly #endings: string[] = [];
  readonly #starts = new Uint8Array(HASH_MASK + 1);
  readonly #ends = new Uint8Array(HASH_MASK + 1);

  constructor(entries: readonly string[]) {
    for (const entry of entries.filter((each) => !WIDE.test(each))) {
      const { length } = skeleton.fill(entry);
      if (entry.startsWith('*')) {
        this.#endings.push(skeleton.slice());
        this.#ends[skeleton.hash(length - END, length) & HASH_MASK] = 1;
      } else {
        (entry.endsWith('*') ? this.#stems : this.#words).add(skeleton.slice());
        this.#starts[skeleton.hash(0, Math.min(length, START)) & HASH_MASK] = 1;
      }
    }
    this.#stemLengths = [...new Set([...this.#stems].map(({ length }) => length))].sort((a, b) => a - b);
  }

  /** False for most words of a text, which spares making a string of each. */
  mayHave(text: Skeleton, start: number, end: number): boolean {
    return (
      this.#starts[text.hash(start, Math.min(end, start + START)) & HASH_MASK] === 1 ||
      (end - start >= MIN_WITH_ENDING && this.#ends[text.hash(end - END, end) & HASH_MASK] === 1)
    );
  }

  has(word: string): boolean {
    if (this.#words.has(word)) return true;
    for (const length of this.#stemLengths) {
      if (length > word.length) break;
      if (this.#stems.has(word.slice(0, length))) return true;
    }
    return (
      word.length >= MIN_WITH_ENDING &&
      this.#endings.some((ending) => word.length > ending.length + 2 && word.endsWith(ending))
    );
  }
}

/** Addresses often spell Russian in Latin letters. A short word would then be another language's. */
const MATTERS = new WordList(
  wordsOf('matters').flatMap((word) =>
    word.length > 5 && respelt(word) !== word ? [word, respelt(word)] : word,
  ),
);
export const WIDE_MATTER = new RegExp(wideWords('matters'));

/** `word` is in a skeleton's spelling. */
export const isPersonalMatter = (word: string): boolean => MATTERS.has(word);

/** How many of a text's words are private matters, leaving out those that start at the offsets in `skipped`. */
export function countMatters(text: Skeleton, skipped: readonly number[] = []): number {
  const { cutsAt, cutCount, offsets } = text;
  let count = 0;
  for (let at = 0; at < cutCount; at++) {
    const start = cutsAt[at] as number;
    const end = cutsAt[at + 1] as number;
    if (end - start < END || !MATTERS.mayHave(text, start, end)) continue;
    if (!skipped.includes(offsets[start] as number) && MATTERS.has(text.slice(start, end))) count++;
  }
  return count;
}

/** How many different ones a text has in the scripts without spaces. */
export function countWideMatters(text: string): number {
  return WIDE.test(text) ? new Set(text.match(new RegExp(WIDE_MATTER, 'g'))).size : 0;
}

let segmenter: Intl.Segmenter | undefined;

/** The words of a text in any script, and what stands between them. */
export function segmentsOf(text: string): Intl.SegmentData[] {
  segmenter ??= new Intl.Segmenter('zh', { granularity: 'word' });
  return [...segmenter.segment(text)];
}

/** "How do I …" and "I need a report" are only ways to ask. */
const FIRST_PERSON = new RegExp(
  String.raw`(?<![\p{L}\p{N}])(?:(?<!\b(?:do|can|could|should|would|shall) )(?:i|we)(?! (?:want|need|would like) (?:you|to (?:know|learn|understand)|an? ))|` +
    String.raw`j(?=['’])|${spacedWords('firstPerson')})(?![\p{L}\p{N}])|${wideWords('firstPerson')}`,
  'iu',
);
const NOT_FIRST_PERSON = new RegExp(wideWords('notFirstPerson'), 'g');
/** "Mrs Tran", "Olive Tran, 34" and "Olive Tran was diagnosed". */
const NAMED_PERSON =
  /\b(?:Mrs?|Ms|Dr|[Pp]atient|[Cc]lient|[Ee]mployee)[.:]? \p{Lu}\p{Ll}|\p{Lu}\p{Ll}+,? (?:\(?\d\d[,)]|born |(?:who )?(?:has|was|is) (?:been )?(?:diagnosed|arrested|fired|pregnant)|(?:who )?(?:owes|earns|suffers) )|^(?:She|He) /u;

/** Whether the writer speaks of themselves or of someone they know. */
export function speaksOfSomeone(text: string): boolean {
  return FIRST_PERSON.test(text.replace(NOT_FIRST_PERSON, ' ')) || NAMED_PERSON.test(text);
}

const REPORTING = new Set(wordsOf('reporting').map(skeletonOf));
const MAY_REPORT = new Uint8Array(HASH_MASK + 1);
for (const word of REPORTING) MAY_REPORT[skeleton.fill(word).hash(0, word.length) & HASH_MASK] = 1;

/** Advice speaks to its reader, and titles say what they are. */
const ADVISING = new WordList(wordsOf('advising'));
export const ADVISES = new RegExp(wideWords('advising'));
/** A note is a sentence or two. */
const MAX_WIDE_NOTE = 200;

/** Whether the words tell of someone, as "user-plans-to-quit" does and "how-to-tell-your-boss" does not. */
export function readsAsNote(text: Skeleton): boolean {
  const { cutsAt, cutCount } = text;
  // Most texts have no such word, which hashes show without making a string of each.
  let mayReport = false;
  for (let at = 0; at < cutCount && cutCount >= 3 && !mayReport; at++)
    mayReport = MAY_REPORT[text.hash(cutsAt[at] as number, cutsAt[at + 1] as number) & HASH_MASK] === 1;
  if (!mayReport) return false;
  const words = text.words();
  return words.some((word) => REPORTING.has(word)) && !words.some((word) => ADVISING.has(word));
}

/** The same for the scripts without spaces, if the text names a private matter. */
export function readsAsWideNote(text: string): boolean {
  if (text.length > MAX_WIDE_NOTE || countWideMatters(text) === 0 || ADVISES.test(text)) return false;
  return segmentsOf(text).some(({ segment }) => WIDE.test(segment) && REPORTING.has(skeletonOf(segment)));
}
