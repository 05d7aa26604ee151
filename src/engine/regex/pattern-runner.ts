import type { Span } from '../detector-api';
import { spend } from '../work';

type Visit = (value: Span, match: string) => boolean;

/** Runs RE2 patterns, in time linear in the text. */
export interface PatternRunner {
  /** Why the pattern is not valid RE2, if it is not. */
  fault(pattern: string): string | undefined;
  /**
   * Calls `visit` with each match's value and whole text, until `visit` returns false. The value is the first
   * group, or the one that `group` numbers. Without such a group it is the whole match.
   */
  each(pattern: string, text: string, visit: Visit, group?: number): void;
  test(pattern: string, text: string): boolean;
  /** Frees a compiled pattern. It is compiled again when it is next used. */
  release(pattern: string): void;
}

export interface Found {
  start: number;
  match: string;
  /** Undefined if the pattern has no such group, or the group took no part. */
  group: string | undefined;
}

/** The first match that starts at `from` or later, where `from` is 0 or the length of the first character. */
export type Find = (pattern: string, text: string, from: number, group: number) => Found | undefined;

/** A search may copy or scan all its input, so a long text is searched a window at a time while matches are dense. */
export const WINDOW = 8192;
/** Finding a match's groups is slow in RE2, and the slower the more text it is given. */
const WORK_PER_MATCH = 2000;
const SHORT_TEXT = 512;
/** Compiled patterns that a runner keeps. */
export const MAX_COMPILED = 2500;

const widthAt = (text: string, at: number): number => ((text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1);

/** A quotation, an escape, a class, or the opening of a named group. */
const TOKEN = /\\Q.*?(?:\\E|$)|\\.|\[\^?\]?(?:\[:\^?[a-z]{1,6}:\]|\\.|[^\]\\])*\]?|\(\?P?<\w+>/gs;

/**
 * The pattern in syntax that both libraries take, so that a rule file moves between browsers. They differ on how
 * groups may be named, and nothing reads the names. re2js lacks `\C`, RE2's single byte.
 */
export function portable(pattern: string): string {
  return pattern.replace(TOKEN, (token) => (token[0] === '(' ? '(' : token === '\\C' ? '(?s:.)' : token));
}

/** Counts the work of an RE2's matches, alike for each library, so that they refuse the same input. */
export function counted(find: Find): Find {
  return (pattern, text, from, group) => {
    const found = find(pattern, text, from, group);
    if (found) spend(found.match.length + (text.length > SHORT_TEXT ? WORK_PER_MATCH : text.length));
    return found;
  };
}

/** `PatternRunner.each`, for any library. They all share it, so that they mark the same values. */
export function eachMatch(find: Find, pattern: string, text: string, visit: Visit, group = 1): void {
  for (let from = 0; from <= text.length; ) {
    // One character of context keeps `\b` and `^` true to the whole text.
    const base = from === 0 ? 0 : from - widthAt(text, from - 2);
    const windowEnd = from === 0 ? text.length : from + WINDOW;
    let found = find(pattern, text.slice(base, windowEnd), from - base, group);
    if (
      windowEnd < text.length &&
      (!found || base + found.start + found.match.length > windowEnd - WINDOW / 2)
    )
      found = find(pattern, text.slice(base), from - base, group);
    if (!found) return;
    const value = found.group ?? found.match;
    // re2-wasm tells a group's text, but not its place.
    const start = base + found.start + Math.max(0, found.match.lastIndexOf(value));
    const end = start + value.length;
    if (end > start && !visit({ start, end }, found.match)) return;
    // What follows the group is context, and may be the next match's context too.
    from = end > from ? end : from + widthAt(text, from);
  }
}
