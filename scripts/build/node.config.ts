import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { defineConfig, type Plugin } from 'vite';
import { gatherNotices, NOTICES_FILE } from './notices';
import { enginePlugins } from './plugins';

const notices = gatherNotices();

const RELATIVE_IMPORT = /(from |import\()(['"])(\.{1,2}\/[^'"]+)\2/g;

/** Copies a declaration and all that it imports, adding the extensions that Node's resolution asks for. */
function copyDeclarations(module: string, from: string, to: string, copied = new Set<string>()): void {
  if (copied.has(module)) return;
  copied.add(module);
  const text = readFileSync(join(from, `${module}.d.ts`), 'utf8').replace(
    RELATIVE_IMPORT,
    (_match, keyword: string, quote: string, specifier: string) => {
      copyDeclarations(join(dirname(module), specifier), from, to, copied);
      return `${keyword}${quote}${specifier}.js${quote}`;
    },
  );
  mkdirSync(dirname(join(to, module)), { recursive: true });
  writeFileSync(join(to, `${module}.d.ts`), text);
}

function finishPackage(): Plugin {
  return {
    name: 'sluice:finish-package',
    writeBundle({ dir = 'dist' }) {
      chmodSync(join(dir, 'cli.js'), 0o755);
      writeFileSync(join(dir, NOTICES_FILE), notices.text());
      const emitted = mkdtempSync(join(tmpdir(), 'sluice-types-'));
      try {
        const tsc = ['node_modules/typescript/bin/tsc', '-p', 'scripts/build/tsconfig.types.json'];
        execFileSync(process.execPath, [...tsc, '--outDir', emitted], { stdio: 'inherit' });
        copyDeclarations('index', emitted, join(dir, 'types'));
      } finally {
        rmSync(emitted, { recursive: true, force: true });
      }
    },
  };
}

/** Bundles the command and the library. Only what package.json lists under `dependencies` stays outside. */
export default defineConfig({
  plugins: [...enginePlugins(), notices.plugin, finishPackage()],
  publicDir: false,
  logLevel: 'warn',
  ssr: {
    noExternal: true,
    external: Object.keys(JSON.parse(readFileSync('package.json', 'utf8')).dependencies ?? {}),
  },
  build: {
    ssr: true,
    target: 'node20',
    outDir: 'dist',

    rolldownOptions: {
      input: {
        cli: 'src/cli/cli.ts',
        index: 'src/index.ts',
        'after-kill': 'src/gate/sandbox/after-kill.ts',
        'scan-thread': 'src/library/scan-thread.ts',
        'gate-thread': 'src/gate/offload/thread.ts',
      },
      // Chunks sit beside the entries, so `import.meta.url` is one level below the package in all of them.
      output: { entryFileNames: '[name].js', chunkFileNames: '[name]-[hash].js' },
    },
  },
});
