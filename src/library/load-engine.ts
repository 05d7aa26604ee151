/// <reference path="../engine/regex/re2-loader.d.ts" />
import { RE2_WASM_BASE64 } from 'virtual:re2-wasm-base64';
import { createEngine, type RuleEngine } from '../engine/create-engine';
import type { EngineOptions } from '../engine/engine-api';

let wasm: Uint8Array | undefined;

/** The engine with the shipped rules. Rejects with a `RuleError` if one of `ruleFiles` has a fault. */
export function loadEngine(options?: EngineOptions): Promise<RuleEngine> {
  wasm ??= Buffer.from(RE2_WASM_BASE64, 'base64');
  return createEngine(wasm, options);
}
