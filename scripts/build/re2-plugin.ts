import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import type { Plugin } from 'vite';

/**
 * re2-wasm 1.0.2 runs only in Node as published: its loader reads files, and it builds functions from
 * strings, which an extension may not do. The edits below are written for exactly these two files.
 */
const EXPECTED_SHA256 = {
  're2.js': '4bfa5d6a8dd0052da8d06baf171078a392dc9c70592d5dca90c9aefa9006336e',
  're2.wasm': '79e025a30d20157807add5e7d01acefe700f06721f4a56669b0bad5d00995e72',
};

function readPackageFile(name: keyof typeof EXPECTED_SHA256): Buffer {
  const bytes = readFileSync(createRequire(import.meta.url).resolve(`re2-wasm/build/wasm/${name}`));
  if (createHash('sha256').update(bytes).digest('hex') !== EXPECTED_SHA256[name]) {
    throw new Error(`re2-wasm's ${name} has changed. Review the edits in scripts/build/re2-plugin.ts.`);
  }
  return bytes;
}

/** Each edit replaces the text from its first marker up to, but not including, its second. */
const EDITS: readonly [from: string, upTo: string, replacement: string][] = [
  ['var Module = typeof Module', '\n', ''],
  ['var ENVIRONMENT_IS_WEB = false;', '// Set up the out() and err() hooks', ''],
  ["var wasmBinaryFile = 're2.wasm';", '// Create the wasm instance.', ''],
  [
    'function createNamedFunction(',
    'function extendError(',
    'function createNamedFunction(name, body) { return function () { return body.apply(this, arguments); }; }\n',
  ],
  [
    'function new_(',
    'function __embind_register_class_function(',
    `function craftInvokerFunction(name, types, classType, invoker, target) {
      var isMethod = types[1] !== null && classType !== null;
      return function () {
        var destructors = [];
        var wired = [target];
        if (isMethod) wired.push(types[1].toWireType(destructors, this));
        for (var i = 2; i < types.length; i++) wired.push(types[i].toWireType(destructors, arguments[i - 2]));
        var result = invoker.apply(null, wired);
        runDestructors(destructors);
        if (types[0].name !== 'void') return types[0].fromWireType(result);
      };
    }\n`,
  ],
  // A match that starts with a byte order mark would lose it, and so be marked in the wrong place.
  ["new TextDecoder('utf8'", ')', "new TextDecoder('utf8', { ignoreBOM: true }"],
  // Input is copied in one call, and the loop that copied it byte by byte runs no more.
  [
    'for (var i = 0; i < length; ++i) {\n                          HEAPU8[ptr + 4 + i] = value[i];',
    '\n                      }',
    '{ HEAPU8.set(value, ptr + 4);',
  ],
  [
    '      abortOnCannotGrowMemory(requestedSize);',
    '\n',
    `try {
      wasmMemory.grow(Math.ceil((requestedSize - HEAPU8.length) / 65536) + 16);
    } catch (error) {
      abort('out of memory');
    }
    updateGlobalBufferAndViews(wasmMemory.buffer);
    return 1;`,
  ],
];

function portableLoader(): string {
  let source = readPackageFile('re2.js').toString('utf8');
  for (const [from, upTo, replacement] of EDITS) {
    const start = source.indexOf(from);
    const end = source.indexOf(upTo, start + from.length);
    if (start < 0 || end < 0) throw new Error(`re2-wasm's loader no longer holds "${from}".`);
    source = source.slice(0, start) + replacement + source.slice(end);
  }
  return `export function startRe2(Module) {\n${source}\nreturn Module;\n}\n`;
}

/** The package's WebAssembly, with its memory's maximum raised from 16 MB to 128 MB. */
function re2Wasm(): Buffer {
  const bytes = readPackageFile('re2.wasm');
  // The import "memory", with limits of 256 to 256 pages in LEB128. The last byte becomes that of 2,048.
  const memoryImport = Buffer.from('\x06memory\x02\x01\x80\x02\x80\x02', 'latin1');
  bytes[bytes.indexOf(memoryImport) + memoryImport.length - 1] = 0x10;
  return bytes;
}

/** Writes the extension's `re2.wasm` asset into a folder, and returns its path. */
export function writeRe2Wasm(folder: string): string {
  // Builds for two browsers may run at once, and neither must copy a half-written file.
  const path = join(folder, 're2.wasm');
  mkdirSync(folder, { recursive: true });
  writeFileSync(`${path}.${process.pid}`, re2Wasm());
  renameSync(`${path}.${process.pid}`, path);
  return path;
}

/** The edited loader's id in a bundle. The Firefox package must not have it. */
export const RE2_LOADER_ID = '\0virtual:re2-loader';

const MODULES: Readonly<Record<string, () => string>> = {
  'virtual:re2-loader': portableLoader,
  // Compressed, since Node reads all of a module's text at each start, and most starts never need RE2.
  'virtual:re2-wasm-base64': () =>
    `export const RE2_WASM_GZIP = '${gzipSync(re2Wasm()).toString('base64')}';`,
};

export function re2Plugin(): Plugin {
  return {
    name: 'sluice:re2',
    resolveId: (id) => (Object.hasOwn(MODULES, id) ? `\0${id}` : undefined),
    load: (id) => (id.startsWith('\0virtual:') ? MODULES[id.slice(1)]?.() : undefined),
  };
}
