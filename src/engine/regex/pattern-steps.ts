import { LIMITS } from '../limits';

const STEPS_PER_CHARACTER = 8;
/** What even the shortest pattern costs. */
const STEPS_PER_PATTERN = 150;
/** No later character has letter case. */
const LAST_CASED = 0x1e943;

/** Quoted text, an escape, a class, a counted repeat, the opening of a group, or one character. */
const TOKEN =
  /\\Q.*?(?:\\E|$)|\\[pPx]\{[^}]{0,40}\}|\\[pP].|\\.|\[\^?\]?(?:\[:\^?[a-z]{1,6}:\]|\\.|[^\]\\])*\]?|\{\d+(?:,\d*)?\}|\(\?[a-zA-Z-]*:?|./gs;

interface Size {
  steps: number;
  /** Parts that may be left out. RE2's work grows with the square of their number. */
  optional: number;
}

/** RE2 spells a class out in UTF-8, which is long for a Unicode category and not short for "any character". */
function stepsOf(token: string, ignoresCase: boolean): number {
  if (token.startsWith('\\Q')) return token.length;
  if (token.length === 1) return token === '.' ? 12 : 1;
  let steps = /^\[\^|\\[SWD]/.test(token) ? 12 : ignoresCase && token[0] === '[' ? 6 : 1;
  steps += 12 * (token.match(/[^\0-\x7f]|\\x\{/g)?.length ?? 0) + (token.length >> 3);
  for (const [name] of token.matchAll(/\\[pP](?:\{[^}]{0,40}\}|.)/g))
    steps += /^..(?:L|\{\^?L[lou]?\})$/.test(name) ? 2000 : 400;
  // To ignore case, re2js looks at each character of a range.
  for (const [, hex, last = ''] of ignoresCase
    ? token.matchAll(/-(?:\\x\{([\da-f]{1,6})\}|([^\0-\x7f]))/giu)
    : [])
    steps += Math.min(hex ? Number.parseInt(hex, 16) : (last.codePointAt(0) ?? 0), LAST_CASED) / 25;
  return steps;
}

/** About how much work RE2 has compiling a pattern, where a plain character is one step. */
export function compileSteps(pattern: string): number {
  const ignoresCase = /\(\?[msU]*i/.test(pattern);
  const outer: Size[] = [];
  let group: Size = { steps: 0, optional: 0 };
  let last: Size = { steps: 0, optional: 0 };
  const add = ({ steps, optional }: Size, times = 1): void => {
    group.steps += steps * times;
    group.optional += optional * times;
  };
  for (const token of pattern.match(TOKEN) ?? []) {
    if (token[0] === '{' && token.length > 1) {
      const [least = 0, most = least] = token.match(/\d+/g)?.map(Number) ?? [];
      // RE2 refuses a larger count at once, and its own message says more.
      if (Math.max(least, most) > 1000) return pattern.length;
      add(last, Math.max(0, most - 1));
      group.optional += Math.max(0, most - least);
    } else if (token === '?' || token === '*') group.optional++;
    else if (token[0] === '(') {
      outer.push(group);
      group = { steps: 0, optional: 0 };
    } else if (token === ')') {
      const closed = group;
      group = outer.pop() ?? { steps: 0, optional: 0 };
      // Flags alone, as in `a(?i){9}`, leave the repeat to what stands before them.
      if (closed.steps > 0) last = closed;
      add(closed);
    } else {
      last = { steps: stepsOf(token, ignoresCase), optional: 0 };
      add(last);
    }
  }
  return Math.ceil(group.steps + group.optional ** 2 / 25);
}

/** Returns a function that counts each pattern of a file, and names the limit once they pass it. */
export function patternBudget(fileLength: number): (pattern: string) => string | undefined {
  const limit = LIMITS.patternSteps + STEPS_PER_CHARACTER * fileLength;
  const counted = new Set<string>();
  let spent = 0;
  return (pattern) => {
    if (!counted.has(pattern)) spent += STEPS_PER_PATTERN + compileSteps(pattern);
    counted.add(pattern);
    if (spent <= limit) return undefined;
    return `the patterns take more than this file's limit of ${limit.toLocaleString('en-US')} steps to compile; use smaller counts in {…}, or + in their place, above all after \\p classes`;
  };
}
