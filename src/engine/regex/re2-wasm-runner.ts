/// <reference path="./re2-loader.d.ts" />

import { type Re2, startRe2, type WrappedRe2 } from 'virtual:re2-loader';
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

const HEAP_PAGES = { initial: 256, maximum: 2048 };

const encoder = new TextEncoder();

function offsetAfter(text: string, codePoints: number): number {
  let at = 0;
  for (let left = codePoints; left > 0; left--) at += (text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1;
  return at;
}

/** RE2 as WebAssembly, for Chromium and Node. It starts when the first pattern is compiled. */
export class Re2WasmRunner implements PatternRunner {
  #module: WebAssembly.Module | undefined;
  #re2: Re2 | undefined;
  readonly #compiled = new RecentMap<string, WrappedRe2>(MAX_COMPILED, (compiled) => compiled.delete());
  readonly #scratch = new Uint8Array(3 * (WINDOW + 2));

  constructor(private readonly loadModule: () => WebAssembly.Module) {}

  fault(pattern: string): string | undefined {
    return this.#guarded(() => {
      const compiled = this.#compile(pattern);
      if (compiled.ok()) return undefined;
      const fault = compiled.error();
      this.release(pattern);
      return fault;
    });
  }

  readonly each: PatternRunner['each'] = (pattern, text, visit, group) =>
    eachMatch(counted(this.#find), pattern, text, visit, group);

  test(pattern: string, text: string): boolean {
    return this.#find(pattern, text, 0, 0) !== undefined;
  }

  release(pattern: string): void {
    this.#compiled.get(pattern)?.delete();
    this.#compiled.delete(pattern);
  }

  readonly #find: Find = (pattern, text, from, group) => {
    // Bytes, since the binding's own conversion lets a lone surrogate swallow the next character.
    const bytes =
      text.length <= WINDOW + 2
        ? this.#scratch.subarray(0, encoder.encodeInto(text, this.#scratch).written)
        : encoder.encode(text);
    const { match, index, groups } = this.#guarded(() => {
      const compiled = this.#compile(pattern);
      if (!compiled.ok()) throw new Error(compiled.error());
      return compiled.match(bytes, Math.sign(from), true);
    });
    if (index < 0) return undefined;
    const start = bytes.length === text.length ? index : offsetAfter(text, index);
    return { start, match, group: groups[group - 1] };
  };

  #compile(pattern: string): WrappedRe2 {
    let compiled = this.#compiled.get(pattern);
    if (compiled) return compiled;
    this.#re2 ??= this.#start();
    compiled = new this.#re2.WrappedRE2(encoder.encode(portable(pattern)), false, false, false);
    this.#compiled.set(pattern, compiled);
    return compiled;
  }

  #start(): Re2 {
    this.#module ??= this.loadModule();
    const module = this.#module;
    return startRe2({
      wasmMemory: new WebAssembly.Memory(HEAP_PAGES),
      instantiateWasm: (imports, receive) => {
        const instance = new WebAssembly.Instance(module, imports);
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
