import { RE2JS, RE2JSException } from 're2js';
import { RecentMap } from '../recent-map';
import {
  counted,
  eachMatch,
  type Find,
  MAX_COMPILED,
  type PatternRunner,
  portable,
  WINDOW,
} from './pattern-runner';

/**
 * An offset shortly before the first match. re2js tells whether there is a match many times faster than where it
 * is, so overlapping windows are tested first. As in `eachMatch`, a match longer than half a window is passed over
 * only for a shorter one that lies in or just after it.
 */
function nearFirstMatch(compiled: RE2JS, text: string): number {
  let start = 0;
  while (start + WINDOW < text.length && !compiled.test(text.slice(start, start + WINDOW)))
    start += WINDOW / 2;
  if (start === 0 || compiled.test(text.slice(0, start + WINDOW / 2))) return 0;
  return (text.codePointAt(start - 1) ?? 0) > 0xffff ? start - 1 : start;
}

/**
 * RE2's port to JavaScript, for Firefox: Mozilla takes only unmodified libraries, and re2-wasm runs in an extension
 * only after edits. Lone surrogates are replaced, as they are on their way into re2-wasm.
 */
export class Re2jsRunner implements PatternRunner {
  readonly #compiled = new RecentMap<string, RE2JS>(MAX_COMPILED);

  fault(pattern: string): string | undefined {
    try {
      this.#compile(pattern);
      return undefined;
    } catch (error) {
      if (!(error instanceof RE2JSException)) throw error;
      return error.message.replace(/^error parsing regexp: /, '').replace(/`(.*)`$/s, '$1');
    }
  }

  readonly each: PatternRunner['each'] = (pattern, text, visit, group) =>
    eachMatch(counted(this.#find), pattern, text.toWellFormed(), visit, group);

  test(pattern: string, text: string): boolean {
    return this.#compile(pattern).test(text.toWellFormed());
  }

  release(pattern: string): void {
    this.#compiled.delete(pattern);
  }

  readonly #find: Find = (pattern, text, from, group) => {
    const compiled = this.#compile(pattern);
    if (!compiled.test(text)) return undefined;
    const matcher = compiled.matcher(text);
    const near = nearFirstMatch(compiled, text);
    if (!(near > from && matcher.find(near)) && !matcher.find(from)) return undefined;
    return {
      start: matcher.start(),
      match: text.slice(matcher.start(), matcher.end()),
      group: group > 0 && group <= compiled.groupCount() ? (matcher.group(group) ?? undefined) : undefined,
    };
  };

  #compile(pattern: string): RE2JS {
    let compiled = this.#compiled.get(pattern);
    if (compiled) return compiled;
    compiled = RE2JS.compile(portable(pattern).toWellFormed());
    this.#compiled.set(pattern, compiled);
    return compiled;
  }
}
