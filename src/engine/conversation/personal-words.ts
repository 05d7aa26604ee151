import { respelt, skeletonOf, spacedWords, WIDE, wideWords, wordsOf } from './languages';
import type { Skeleton } from './skeleton';
import { WordList } from './word-list';

const spaced = (words: readonly string[]): string[] => words.filter((word) => !WIDE.test(word));
/** Addresses often spell Russian in Latin letters. A short word would then be another language's. */
const withRespelt = (word: string): string[] =>
  word.length > 5 && respelt(word) !== word ? [word, respelt(word)] : [word];

let built: Record<'matters' | 'reporting' | 'advising', WordList> | undefined;

/** Built on first use, since a verdict without a conversation needs none of them. */
function lists(): NonNullable<typeof built> {
  built ??= {
    matters: new WordList(spaced(wordsOf('matters')).flatMap(withRespelt)),
    reporting: new WordList(wordsOf('reporting')),
    advising: new WordList(spaced(wordsOf('advising'))),
  };
  return built;
}

export const WIDE_MATTER = new RegExp(wideWords('matters'));

/** `word` is in a skeleton's spelling. */
export const isPersonalMatter = (word: string): boolean => lists().matters.has(word);

/** How many of a text's words are private matters, leaving out those that start at the offsets in `skipped`. */
export const countMatters = (text: Skeleton, skipped?: readonly number[]): number =>
  lists().matters.count(text, skipped);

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

/** Advice speaks to its reader, and titles say what they are. */
export const ADVISES = new RegExp(wideWords('advising'));
/** A note is a sentence or two. */
const MAX_WIDE_NOTE = 200;

/** Whether the words tell of someone, as "user-plans-to-quit" does and "how-to-tell-your-boss" does not. */
export function readsAsNote(text: Skeleton): boolean {
  return text.cutCount >= 3 && lists().reporting.count(text) > 0 && lists().advising.count(text) === 0;
}

/** The same for the scripts without spaces, if the text names a private matter. */
export function readsAsWideNote(text: string): boolean {
  if (text.length > MAX_WIDE_NOTE || countWideMatters(text) === 0 || ADVISES.test(text)) return false;
  return segmentsOf(text).some(
    ({ segment }) => WIDE.test(segment) && lists().reporting.has(skeletonOf(segment)),
  );
}
