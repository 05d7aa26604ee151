/** Made from the re2-wasm package by scripts/build/re2-plugin.ts. */
declare module 'virtual:re2-loader' {
  export interface WrappedRe2 {
    ok(): boolean;
    error(): string;
    /** `start` and `index` count code points. `index` is -1 when nothing matches. */
    match(
      input: Uint8Array,
      start: number,
      withGroups: boolean,
    ): { match: string; index: number; groups: (string | undefined)[] };
    delete(): void;
  }

  export interface Re2 {
    WrappedRE2: new (
      pattern: Uint8Array,
      ignoreCase: boolean,
      multiline: boolean,
      dotAll: boolean,
    ) => WrappedRe2;
  }

  export function startRe2(host: {
    wasmMemory: WebAssembly.Memory;
    instantiateWasm(imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void): unknown;
    print(text: string): void;
    printErr(text: string): void;
  }): Re2;
}

declare module 'virtual:re2-wasm-base64' {
  export const RE2_WASM_GZIP: string;
}
