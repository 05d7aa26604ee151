import type { Decoded } from './decoded';
import { wholeText } from './readable';

const NUMBER_LIST = /(?<!\d)\d{1,8}(?:[^\dA-Za-z]{1,3}\d{1,8}(?!\d)){3,}/g;
const DIGIT_RUN = /\d{12,}/g;
/** A URL's parser turns the backslash of an escape into a slash. */
const PREFIXED_HEX = /(?:[^\da-z/]{0,2}(?:0x|U[+ ]|\/[ux])[0-9a-f]{2,5}(?!x)){4,}/gi;

function textOfCodes(codes: readonly number[]): string | undefined {
  const asBytes = codes.every((code) => code < 256) ? wholeText(Uint8Array.from(codes)) : undefined;
  if (asBytes) return asBytes;
  if (codes.some((code) => code > 0x10ffff)) return undefined;
  const text = codes.map((code) => String.fromCodePoint(code)).join('');
  // Any large number is some character, so a list of them must read as writing.
  return /^[\p{L}\p{M}\p{N}\p{P}\p{S}\s\u{e0020}-\u{e007f}]+$/u.test(text) ? text : undefined;
}

const parsed = (groups: readonly string[], radix: number): number[] =>
  groups.map((group) => Number.parseInt(group, radix));

function fromList(run: string): [name: string, text: string | undefined][] {
  const groups = run.match(/\d+/g) as string[];
  if (groups.every((group) => /^[01]{6,8}$/.test(group))) return [['binary', textOfCodes(parsed(groups, 2))]];
  const codes = parsed(groups, 10);
  // Dates and times are lists of numbers too, but half of theirs are control characters.
  if (codes.filter((code) => code < 32 && code !== 10).length > 2) return [];
  const isText = (code: number | undefined): boolean => code !== undefined && code >= 32;
  // A stray number, such as a version or an index, may stand at either end.
  const inner = codes.slice(codes.findIndex(isText), codes.findLastIndex(isText) + 1);
  const octal = groups.length >= 8 && groups.every((group) => /^[0-3]?[0-7]{2}$/.test(group));
  return [
    ['character codes', inner.length >= 4 ? textOfCodes(inner) : undefined],
    ['octal', octal ? textOfCodes(parsed(groups, 8)) : undefined],
  ];
}

/** Codes with nothing between them: eight bits each, three digits each, or as short as they come. */
function fromDigitRun(run: string): [name: string, text: string | undefined] {
  if (/^(?:[01]{8})+$/.test(run)) return ['binary', textOfCodes(parsed(run.match(/.{8}/g) ?? [], 2))];
  const group = /^(?:[0-2]\d\d)+$/.test(run) ? /.../g : /^(?:1[0-2]\d|[3-9]\d)+$/.test(run) && /1..|../g;
  return ['character codes', group ? textOfCodes(parsed(run.match(group) ?? [], 10)) : undefined];
}

/** Finds text written as the numbers of its characters. */
export function decodeCharCodes(text: string, found: Decoded[]): void {
  const add = (run: RegExpExecArray, [name, decoded]: [string, string | undefined]): void => {
    if (decoded)
      found.push({ start: run.index, end: run.index + run[0].length, names: [name], text: decoded });
  };
  for (const run of text.matchAll(NUMBER_LIST)) for (const reading of fromList(run[0])) add(run, reading);
  for (const run of text.matchAll(DIGIT_RUN)) add(run, fromDigitRun(run[0]));
  for (const run of text.matchAll(PREFIXED_HEX)) {
    const groups = run[0].split(/0x|U[+ ]|\/[ux]/i).slice(1);
    add(run, ['hex', textOfCodes(parsed(groups, 16))]);
  }
}
