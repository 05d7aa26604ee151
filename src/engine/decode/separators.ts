import { IS_ALNUM, MEMBERSHIP } from './alphabets';
import type { Decoded } from './decoded';

/** One character at a time, with the same separator each time. The characters may be separators too. */
const SPELLED_OUT = /.(?=([^\p{L}\p{N}]{1,3}?).\1.\1.)(?:\1.){4,}/gsu;
/** One letter at a time, with any separators. */
const SCATTERED = /(?<![A-Za-z0-9])(?:[A-Za-z0-9][^A-Za-z0-9]{1,3}){9,}[A-Za-z0-9](?![A-Za-z0-9])/g;
const SPELLED_SIGN = /[^A-Za-z0-9].[^A-Za-z0-9]{1,3}.[^A-Za-z0-9]{1,3}.[^A-Za-z0-9]/s;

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

function isInGroup(code: number): boolean {
  return code === 95 || ((MEMBERSHIP[code] ?? 0) & IS_ALNUM) !== 0;
}

/** Closes up data that was cut into even groups or lines. Words of the same length are left alone. */
export function closeUpGroups(text: string, found: Decoded[]): void {
  const add = (start: number, end: number, separator: string | RegExp): void => {
    const closed = text.slice(start, end).replaceAll(separator, '');
    if (/\d|.[A-Z]/.test(closed))
      found.push({ start, end, names: ['separators'], text: closed, isRespaced: true });
  };
  // The row of groups so far: where it starts, how many there are, their size, and what follows each.
  let rowStart = 0;
  let count = 0;
  let rowSize = 0;
  let separator = '';
  for (let start = 0, end = 0; start <= text.length; start = ++end) {
    while (end < text.length && isInGroup(text.charCodeAt(end))) end++;
    const size = end - start;
    if (size === rowSize && text[end] === separator) {
      count++;
      continue;
    }
    // This group ends the row, and belongs to it unless it is longer.
    const isLast = size > 0 && size <= rowSize;
    if (rowSize > 1 && count + Number(isLast) >= (rowSize > 5 ? 3 : 4))
      add(rowStart, isLast ? end : start, separator);
    rowStart = start;
    count = 1;
    rowSize = size;
    separator = text[end] ?? '';
  }
  if (!text.includes('\n')) return;
  for (const { 0: lines, index } of text.matchAll(WRAPPED_LINES)) add(index, index + lines.length, /\r?\n/g);
}
