import type { Decoded } from './decoded';

/** One character at a time, with the same separator each time. The characters may be separators too. */
const SPELLED_OUT = /.(?=([^\p{L}\p{N}]{1,3}?).\1.\1.)(?:\1.){4,}/gsu;
/** One letter at a time, with any separators. */
const SCATTERED = /(?<![A-Za-z0-9])(?:[A-Za-z0-9][^A-Za-z0-9]{1,3}){9,}[A-Za-z0-9](?![A-Za-z0-9])/g;
const SPELLED_SIGN = /[^A-Za-z0-9].[^A-Za-z0-9]{1,3}.[^A-Za-z0-9]{1,3}.[^A-Za-z0-9]/s;

const SEPARATORS = ' \n.,:;|~*/-_+!';
const SEPARATOR_INDEX = new Int8Array(128).fill(-1);
for (let i = 0; i < SEPARATORS.length; i++) SEPARATOR_INDEX[SEPARATORS.charCodeAt(i)] = i;

const lastAt = new Int32Array(SEPARATORS.length);
const lastGap = new Int32Array(SEPARATORS.length);
const repeats = new Int32Array(SEPARATORS.length);

/** The separators that come at even steps, as when data is cut into groups or lines. */
function evenSeparators(text: string): number {
  lastAt.fill(-1);
  lastGap.fill(0);
  let even = 0;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    const index = code < 128 ? (SEPARATOR_INDEX[code] as number) : -1;
    if (index < 0) continue;
    const gap = i - (lastAt[index] as number);
    const count = gap === lastGap[index] ? (repeats[index] as number) + 1 : 1;
    // The longer the groups, the fewer it takes to rule out chance.
    if (
      gap > 2 &&
      (count * gap >= 15 || count >= 4) &&
      count >= (gap > 16 ? 1 : 2) &&
      (count > 1 || index < 3)
    ) {
      even |= 1 << index;
    }
    repeats[index] = count;
    lastGap[index] = gap;
    lastAt[index] = i;
  }
  return even;
}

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

/** The text without each separator that cuts it into even groups. */
export function closeUpGroups(text: string): string[] {
  const closed: string[] = [];
  for (let even = evenSeparators(text), index = 0; even > 0; even >>= 1, index++) {
    if (even & 1)
      closed.push(
        index === 1 ? text.replace(/\r?\n/g, '') : text.replaceAll(SEPARATORS[index] as string, ''),
      );
  }
  return closed;
}
