/// <reference path="./re2-loader.d.ts" />
import { type Re2, startRe2, type WrappedRe2 } from 'virtual:re2-loader';
import type { Span } from '../detector-api';

type Visit = (value: Span, match: string) => boolean;

interface Found {
  value: Span;
  match: string;
  end: number;
}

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

const HEAP_PAGES = { initial: 256, maximum: 2048 };
const MAX_COMPILED = 2500;
/** Each call copies its input, so a long text is searched a window at a time while matches are dense. */
const WINDOW = 8192;

const encoder = new TextEncoder();

function advance(text: string, from: number, codePoints: number): number {
  let at = from;
  for (let left = codePoints; left > 0; left--) at += (text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1;
  return at;
}

class Re2Runner implements PatternRunner {
  #re2: Re2 | undefined;
  readonly #compiled = new Map<string, WrappedRe2>();
  readonly #scratch = new Uint8Array(3 * (WINDOW + 2));

  constructor(private readonly module: WebAssembly.Module) {}

  fault(pattern: string): string | undefined {
    return this.#guarded(() => {
      const compiled = this.#compile(pattern);
      if (compiled.ok()) return undefined;
      const fault = compiled.error();
      this.release(pattern);
      return fault;
    });
  }

  each(pattern: string, text: string, visit: Visit, group = 1): void {
    for (let from = 0; from <= text.length; ) {
      const windowEnd = from === 0 ? text.length : from + WINDOW;
      let found = this.#next(pattern, text, from, windowEnd, group);
      if (windowEnd < text.length && (!found || found.end > windowEnd - WINDOW / 2)) {
        found = this.#next(pattern, text, from, text.length, group);
      }
      if (!found) return;
      if (found.value.end > found.value.start && !visit(found.value, found.match)) return;
      // What follows the group is context, and may be the next match's context too.
      from = found.value.end > from ? found.value.end : advance(text, from, 1);
    }
  }

  test(pattern: string, text: string): boolean {
    return this.#next(pattern, text, 0, text.length, 0) !== undefined;
  }

  release(pattern: string): void {
    this.#compiled.get(pattern)?.delete();
    this.#compiled.delete(pattern);
  }

  #next(pattern: string, text: string, from: number, to: number, number: number): Found | undefined {
    // One character of context keeps `\b` and `^` true to the whole text.
    const base = from === 0 ? 0 : from - ((text.codePointAt(from - 2) ?? 0) > 0xffff ? 2 : 1);
    const part = text.slice(base, to);
    // Bytes, since the binding's own conversion lets a lone surrogate swallow the next character.
    const bytes =
      part.length <= WINDOW + 2
        ? this.#scratch.subarray(0, encoder.encodeInto(part, this.#scratch).written)
        : encoder.encode(part);
    const { match, index, groups } = this.#guarded(() => {
      const compiled = this.#compile(pattern);
      if (!compiled.ok()) throw new Error(compiled.error());
      return compiled.match(bytes, from === 0 ? 0 : 1, true);
    });
    if (index < 0) return undefined;
    const start = bytes.length === part.length ? base + index : advance(text, base, index);
    const group = groups[number - 1] ?? match;
    const valueStart = start + Math.max(0, match.lastIndexOf(group));
    return { value: { start: valueStart, end: valueStart + group.length }, match, end: start + match.length };
  }

  #compile(pattern: string): WrappedRe2 {
    let compiled = this.#compiled.get(pattern);
    if (compiled) return compiled;
    const [oldest] = this.#compiled.keys();
    if (oldest !== undefined && this.#compiled.size >= MAX_COMPILED) this.release(oldest);
    this.#re2 ??= this.#start();
    compiled = new this.#re2.WrappedRE2(encoder.encode(pattern), false, false, false);
    this.#compiled.set(pattern, compiled);
    return compiled;
  }

  #start(): Re2 {
    return startRe2({
      wasmMemory: new WebAssembly.Memory(HEAP_PAGES),
      instantiateWasm: (imports, receive) => {
        const instance = new WebAssembly.Instance(this.module, imports);
        receive(instance);
        return instance.exports;
      },
      // RE2 logs its faults, which `fault` returns already.
      print: () => {},
      printErr: () => {},
    });
  }

  /** An abort leaves the heap in an unknown state, so the next call starts a new instance. */
  #guarded<T>(call: () => T): T {
    try {
      return call();
    } catch (cause) {
      this.#re2 = undefined;
      this.#compiled.clear();
      const detail = cause instanceof Error ? cause.message.replace(/ at .*/s, '') : String(cause);
      throw new Error(`a rule's pattern stopped RE2: ${detail}`, { cause });
    }
  }
}

const runners = new WeakMap<object, Promise<PatternRunner>>();

/** Engines made from the same `wasm` object share one instance, which makes reloading rules cheap. */
export function patternRunnerFor(wasm: Uint8Array | WebAssembly.Module): Promise<PatternRunner> {
  let runner = runners.get(wasm);
  if (!runner) {
    const module = ArrayBuffer.isView(wasm)
      ? WebAssembly.compile(wasm as BufferSource)
      : Promise.resolve(wasm);
    runner = module.then((compiled) => new Re2Runner(compiled));
    runners.set(wasm, runner);
  }
  return runner;
}
