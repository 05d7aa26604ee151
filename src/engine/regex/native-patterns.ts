import { spend } from '../work';
import { eachMatch, type Find, type PatternRunner } from './pattern-runner';

/** A backtracking engine may take quadratic time, which at this length is still less than RE2 takes. */
const SHORT_TEXT = 512;
const WORK_PER_MATCH = 10;
/** RE2's `\s` has no other spaces. */
const SPACES = '\\t\\n\\f\\r ';
/** RE2 also folds the long s and the Kelvin sign. */
const OTHER_CASES: Readonly<Record<string, string>> = { s: '\u017f', k: '\u212a' };
/** An escape, a class, the opening of a group, or one character. */
const TOKEN = /\\.|\[\^?(?:\\.|[^\]\\])+\]|\(\?i?:|\(\?|./gs;
const SAME_ESCAPE = /^\\[bdnsStw$()*+./?[\\\]^{|}]$/;

function withRe2Spaces(token: string): string {
  if (token === '\\s') return `[${SPACES}]`;
  if (token === '\\S') return `[^${SPACES}]`;
  return token.replace(/\\./gs, (each) => (each === '\\s' ? SPACES : each));
}

function inAnyCase(letter: string): string {
  const lower = letter.toLowerCase();
  return `[${lower}${letter.toUpperCase()}${OTHER_CASES[lower] ?? ''}]`;
}

/** Whether each repeat without an upper bound ends its branch, so that no failure makes a search go back through it. */
export function isLinear(pattern: string): boolean {
  const shape = (pattern.match(TOKEN) ?? []).map((token) => (/^[\\[]/.test(token) ? 'x' : token)).join('');
  const repeats = [...shape.matchAll(/[*+]|,\}/g)];
  return repeats.every(({ 0: repeat, index }) => {
    const rest = shape.slice(index + repeat.length);
    // Other branches, then the end of the group that holds them, and nothing after that group.
    return (
      shape[index - 1] !== ')' &&
      /^(?:(?:\|(?:[^()]|\([^()]*\))*)?\))*(?:\|(?:[^()]|\([^()]*\))*)?$/.test(rest)
    );
  });
}

/**
 * The pattern as a `RegExp` that finds the same, except that under `(?i)` its `\b` takes the long s and the Kelvin
 * sign for letters. Undefined if it has syntax that might differ more.
 */
export function nativePattern(pattern: string): RegExp | undefined {
  const ignoresCase = pattern.startsWith('(?i)');
  /** For each open group, whether it ignores letter case. Node 20 has no `(?i:…)`. */
  const groups: boolean[] = [];
  let source = '';
  for (const token of pattern.slice(ignoresCase ? 4 : 0).match(TOKEN) ?? []) {
    const escapes: string[] = token.match(/\\./gs) ?? [];
    if (token === '(?' || token === '[' || /^\[.*\[:/.test(token)) return undefined;
    if (token[0] === '[' && escapes.includes('\\S')) return undefined;
    if (!escapes.every((each) => SAME_ESCAPE.test(each))) return undefined;
    if (token[0] === '(') groups.push(token === '(?i:');
    else if (token === ')') groups.pop();
    if (token === '(?i:') source += '(?:';
    else if (token === '.') source += '[^\\n]';
    else if (!groups.includes(true) || token[0] === '\\' || !/[a-z\x80-\uffff]/i.test(token))
      source += withRe2Spaces(token);
    else if (/^[a-z]$/i.test(token)) source += inAnyCase(token);
    else return undefined;
  }
  return new RegExp(source, ignoresCase ? 'giu' : 'gu');
}

/**
 * Runs the given patterns with the language's own `RegExp` where that takes linear time, and leaves the rest to
 * `runner`. Starting RE2 takes longer than all the rest of a wake, and on a text full of hashes it builds states
 * for 30 µs a character. Give it only patterns that the tests compare with RE2: someone else's could backtrack for ever.
 */
export function withNativePatterns(runner: PatternRunner, patterns: Iterable<string>): PatternRunner {
  const untranslated = new Set(patterns);
  const translated = new Map<string, RegExp | undefined>();
  const linear = new Set<string>();
  const isNative = (pattern: string, text: string): boolean => {
    if (untranslated.delete(pattern)) {
      translated.set(pattern, nativePattern(pattern));
      if (isLinear(pattern)) linear.add(pattern);
    }
    return translated.get(pattern) !== undefined && (text.length <= SHORT_TEXT || linear.has(pattern));
  };
  const find: Find = (pattern, text, from, group) => {
    const native = translated.get(pattern) as RegExp;
    native.lastIndex = from;
    const found = native.exec(text);
    if (found) spend(WORK_PER_MATCH + found[0].length);
    return found ? { start: found.index, match: found[0], group: found[group] } : undefined;
  };
  return {
    fault: (pattern) => runner.fault(pattern),
    each: (pattern, text, visit, group) =>
      isNative(pattern, text)
        ? eachMatch(find, pattern, text.toWellFormed(), visit, group)
        : runner.each(pattern, text, visit, group),
    test: (pattern, text) => runner.test(pattern, text),
    release: (pattern) => runner.release(pattern),
  };
}
