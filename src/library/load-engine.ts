/// <reference path="../engine/regex/re2-loader.d.ts" />
import { RE2_WASM_GZIP } from 'virtual:re2-wasm-base64';
import { createEngine, type RuleEngine } from '../engine/create-engine';
import type { EngineOptions } from '../engine/engine-api';
import { Re2WasmRunner } from '../engine/regex/re2-wasm-runner';

/** All engines of a process share it. */
export const nodeRunner = new Re2WasmRunner(() => {
  const { gunzipSync } = process.getBuiltinModule('node:zlib');
  return new WebAssembly.Module(gunzipSync(Buffer.from(RE2_WASM_GZIP, 'base64')));
});

/** The engine with the shipped rules. Rejects with a `RuleError` if one of `ruleFiles` has a fault. */
export function loadEngine({ ruleFiles, terms }: EngineOptions = {}): Promise<RuleEngine> {
  return createEngine(nodeRunner, { ruleFiles, terms });
}
