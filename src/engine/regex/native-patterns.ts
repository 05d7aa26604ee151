import { eachMatch, type Find, type PatternRunner } from './pattern-runner';

/** A backtracking engine may take quadratic time, which at this length is still less than RE2 takes. */
const MAX_LENGTH = 512;
/** The engines differ on these: spaces that RE2's `\s` lacks, surrogates, and two letters that it folds to s and k. */
const DISPUTED = /[^\S\t\n\f\r ]|[\ud800-\udfff\u017f\u212a]/;
/** An escape, a class, the opening of a group, or one character. */
const TOKEN = /\\.|\[\^?(?:\\.|[^\]\\])+\]|\(\?i?:|\(\?|./gs;
const SAME_ESCAPE = /^\\[bdnsStwW!-/:-@[-`{-~]$/;

/** The pattern as a `RegExp` that finds the same in undisputed text. Undefined if it has syntax that might not. */
export function nativePattern(pattern: string): RegExp | undefined {
  const ignoresCase = pattern.startsWith('(?i)');
  /** For each open group, whether it ignores letter case. Node 20 has no `(?i:…)`. */
  const groups: boolean[] = [];
  let source = '';
  for (const token of pattern.slice(ignoresCase ? 4 : 0).match(TOKEN) ?? []) {
    const escapes = token.match(/\\./gs) ?? [];
    if (token === '(?' || token === '[' || /^\[.*\[:/.test(token)) return undefined;
    if (!escapes.every((each) => SAME_ESCAPE.test(each))) return undefined;
    if (token[0] === '(') groups.push(token === '(?i:');
    else if (token === ')') groups.pop();
    if (token === '(?i:') source += '(?:';
    else if (token === '.') source += '[^\\n]';
    else if (!groups.includes(true) || token[0] === '\\' || !/[a-z\x80-\uffff]/i.test(token)) source += token;
    else if (/^[a-z]$/i.test(token)) source += `[${token.toLowerCase()}${token.toUpperCase()}]`;
    else return undefined;
  }
  return new RegExp(source, ignoresCase ? 'gi' : 'g');
}

/**
 * Runs the given patterns on short text with the language's own `RegExp`, and leaves the rest to `runner`.
 * Starting RE2 and compiling one pattern takes longer than all the rest of a wake, and the fields of most URLs
 * need neither. Give it only patterns that the tests compare with RE2: someone else's could backtrack for ever.
 */
export function withNativePatterns(runner: PatternRunner, patterns: Iterable<string>): PatternRunner {
  const untranslated = new Set(patterns);
  const translated = new Map<string, RegExp | undefined>();
  const isNative = (pattern: string, text: string): boolean => {
    if (text.length > MAX_LENGTH) return false;
    if (untranslated.delete(pattern)) translated.set(pattern, nativePattern(pattern));
    return translated.get(pattern) !== undefined && !DISPUTED.test(text);
  };
  const find: Find = (pattern, text, from, group) => {
    const native = translated.get(pattern) as RegExp;
    native.lastIndex = from;
    const found = native.exec(text);
    return found ? { start: found.index, match: found[0], group: found[group] } : undefined;
  };
  return {
    fault: (pattern) => runner.fault(pattern),
    each: (pattern, text, visit, group) =>
      isNative(pattern, text)
        ? eachMatch(find, pattern, text, visit, group)
        : runner.each(pattern, text, visit, group),
    test: (pattern, text) => runner.test(pattern, text),
    release: (pattern) => runner.release(pattern),
  };
}
