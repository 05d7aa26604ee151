import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { KnipConfig } from 'knip';

/** Scripts load TypeScript by its path, with `importSource` or `importBundled`, which knip cannot follow. */
const loadedByScripts = readdirSync('scripts', { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.mjs'))
  .map((path) => readFileSync(join('scripts', path), 'utf8'))
  .flatMap((text) => text.match(/(?<=import(?:Source|Bundled)\(\s*')[^']+/g) ?? []);

export default {
  // An entry's exports are never reported or removed.
  entry: [
    // The library's public API.
    'src/index.ts',
    'src/cli/cli.ts',
    'src/gate/offload/thread.ts',
    'src/library/scan-thread.ts',
    'src/gate/sandbox/after-kill.ts',
    'src/demo/chat/main.tsx',
    'entrypoints/**/*.{ts,tsx}',
    'integrations/**/*.{js,cjs,mjs}',
    'scripts/build/*.config.ts',
    'scripts/dev/build.mjs',
    ...loadedByScripts,
    // Tests bundle these, or hand them to another program.
    'test/apps/support/langgraph-{graph.mjs,page.ts}',
    'test/browser/apps/pages/{deerflow,dsh,khoj}.ts',
    'test/fixtures/**/*.mjs',
  ],
  vitest: { config: ['vitest*.config.ts'] },
  // A type in an exported signature stays exported, so that callers can name it.
  ignoreExportsUsedInFile: { interface: true, type: true },
  ignoreDependencies: [
    // Read as files from node_modules.
    'deep-chat',
    'mermaid',
    're2-wasm',
    // Loaded through `createRequire`.
    '@openai/guardrails',
    // Holds Streamdown's copy at a version that works; see src/demo/chat/thread.tsx.
    'rehype-harden',
    // `npm run test:apps` installs these beside the real LangGraph server.
    /^@langchain\//,
    'hono',
  ],
  // System programs, which npm does not provide.
  ignoreBinaries: ['actionlint', 'flake8', 'mypy', 'openssl', 'pngquant', 'unshare'],
} satisfies KnipConfig;
