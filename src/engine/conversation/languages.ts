import type { Language } from './language-schema';
import { Skeleton } from './skeleton';

/** scripts/build/rules-plugin.ts checks these files and turns them into data. */
export const LANGUAGES: readonly Language[] = Object.values(
  import.meta.glob<Language>('../../../rules/languages/*.yaml', {
    eager: true,
    query: '?language',
    import: 'default',
  }),
);

type List = { [Key in keyof Language]: Language[Key] extends string[] ? Key : never }[keyof Language];

/** Chinese, Japanese and Korean, in which words run into each other or into their particles. */
export const WIDE = /[\u3040-\ud7a3]/;

const skeleton = new Skeleton();
const SPELLING: Readonly<Record<string, string>> = Object.assign(
  {},
  ...LANGUAGES.map((each) => each.spelling),
);

export const skeletonOf = (word: string): string => skeleton.fill(word).slice();

/** A word as an address may have it: "mueller" for "Müller", and "olga" for "Ольга". */
export const respelt = (word: string): string =>
  word.toLowerCase().replace(/[^\0-\x7f]/g, (letter) => SPELLING[letter] ?? letter);

export const wordsOf = (list: List): string[] => LANGUAGES.flatMap((language) => language[list]);

/** In a skeleton's spelling. */
export const setOf = (list: List): ReadonlySet<string> => new Set(wordsOf(list).map(skeletonOf));

/** A pattern for the list's wide words, the longest first. */
export const wideWords = (list: List): string =>
  wordsOf(list)
    .filter((word) => WIDE.test(word))
    .sort((a, b) => b.length - a.length)
    .join('|');

/** A pattern for its other words. */
export const spacedWords = (list: List): string =>
  wordsOf(list)
    .filter((word) => !WIDE.test(word))
    .join('|')
    .replaceAll('*', '[^\\s\\d]{0,6}');
