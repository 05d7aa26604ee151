import type { Span } from '../detector-api';

/** Escapes of plain letters and digits, which serve only to hide them. */
const ESCAPED_LETTERS: Readonly<Record<string, RegExp>> = {
  percent: /(?:%(?:3\d|[46][1-9a-f]|[57][\da])){3}/i,
  'HTML escapes': /(?:&#\w{2,7};){3}/,
  'JSON escapes': /(?:\\(?:u00|x)[3-7][\da-f]){3}/i,
};
/** An escape with a slash in it. */
export const CUT_ESCAPE = /%[\da-f]?\/|\/%[89ab]|(?:&#?|%26(?:%23)?|%5Cu)\w{0,5}\/|%5C\//i;

/** Emoji and some scripts have invisible characters too, but not between two letters or digits. */
const PARTED_LETTERS =
  /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{sc=Han}\d]\p{DI}+[\p{L}\d]|\p{DI}{4}|[\u{e0020}-\u{e007e}]/u;

/** Whether the text has this kind of escape where only a disguise needs it. */
export function hidesLetters(escapeName: string, text: string): boolean {
  if (escapeName === 'invisible characters') return PARTED_LETTERS.test(text);
  return ESCAPED_LETTERS[escapeName]?.test(text) ?? escapeName !== 'punycode';
}

/** From the first word in which two texts differ to the last, in the first text. */
export function changedSpan(before: string, after: string): Span {
  let start = 0;
  while (start < before.length && before[start] === after[start]) start++;
  let end = before.length;
  for (let other = after.length; end > start && before[end - 1] === after[other - 1]; other--) end--;
  while (start > 0 && /\S/.test(before[start - 1] as string)) start--;
  while (end < before.length && /\S/.test(before[end] as string)) end++;
  return { start, end };
}
