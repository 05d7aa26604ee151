import type { PatternRunner } from './pattern-runner';
import { Re2WasmRunner } from './re2-wasm-runner';
import { Re2jsRunner } from './re2js-runner';

/** The runner of this browser's package, which holds nothing of the other one. */
export async function startExtensionRunner(
  fetchAsset: (path: string) => Promise<{ arrayBuffer(): Promise<ArrayBuffer> }>,
): Promise<PatternRunner> {
  if (import.meta.env.FIREFOX) return new Re2jsRunner();
  const module = await WebAssembly.compile(await (await fetchAsset('/re2.wasm')).arrayBuffer());
  return new Re2WasmRunner(() => module);
}
