import type { Decoded } from './decoded';

/** One character at a time, with the same separator each time. The characters may be separators too. */
const SPELLED_OUT = /.(?=([^\p{L}\p{N}]{1,3}?).\1.\1.)(?:\1.){4,}/gsu;
/** One letter at a time, with any separators. */
const SCATTERED = /(?<![A-Za-z0-9])(?:[A-Za-z0-9][^A-Za-z0-9]{1,3}){9,}[A-Za-z0-9](?![A-Za-z0-9])/g;
const SPELLED_SIGN = /[^A-Za-z0-9].[^A-Za-z0-9]{1,3}.[^A-Za-z0-9]{1,3}.[^A-Za-z0-9]/s;

/** Groups of one length with one separator, and the shorter groups that may start and end them. */
const EVEN_GROUPS = new RegExp(
  [2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32]
    .map(
      (size, i) =>
        `(?<![A-Za-z0-9])[A-Za-z0-9_]{${size}}([^A-Za-z0-9=])(?:[A-Za-z0-9_]{${size}}\\${i + 1}){${size > 5 ? 1 : 2},}[A-Za-z0-9_=]{1,${size}}`,
    )
    .join('|'),
  'g',
);
/** Base64 as mail and PEM files wrap it. */
const WRAPPED_LINES = /(?<![\w+/-])(?:[\w+/-]{16,128}\r?\n)+[\w+/=-]+/g;

function everyOther(run: string, separator: string): string {
  const step = [...separator].length + 1;
  return [...run].filter((_character, i) => i % step === 0).join('');
}

/** Closes up letters that were set apart one by one. */
export function closeUpLetters(text: string, found: Decoded[]): void {
  if (!SPELLED_SIGN.test(text)) return;
  const add = ({ 0: run, index: start }: RegExpExecArray, closed: string): void => {
    if (!/[\p{L}\p{N}]{2}/u.test(closed)) return;
    found.push({ start, end: start + run.length, names: ['separators'], text: closed });
  };
  for (const run of text.matchAll(SPELLED_OUT)) add(run, everyOther(run[0], run[1] as string));
  for (const run of text.matchAll(SCATTERED)) add(run, run[0].replace(/[^A-Za-z0-9]/g, ''));
}

/** Closes up data that was cut into even groups or lines. Words of the same length are left alone. */
export function closeUpGroups(text: string): Decoded[] {
  const found: Decoded[] = [];
  const add = ({ 0: run, index: start }: RegExpExecArray, closed: string): void => {
    if (/\d|.[A-Z]/.test(closed))
      found.push({ start, end: start + run.length, names: ['separators'], text: closed });
  };
  for (const run of text.matchAll(EVEN_GROUPS)) add(run, run[0].replaceAll(run.slice(1).join(''), ''));
  if (text.includes('\n'))
    for (const run of text.matchAll(WRAPPED_LINES)) add(run, run[0].replace(/\r?\n/g, ''));
  return found;
}
