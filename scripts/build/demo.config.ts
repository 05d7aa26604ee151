import { defineConfig } from 'vite';

/** Bundles the demo's chat page. It runs after the Node build, which empties dist/. */
export default defineConfig({
  root: 'src/demo/chat',
  publicDir: false,
  logLevel: 'warn',
  build: {
    outDir: '../../../dist/demo',
    emptyOutDir: true,
    // The first versions with CSS nesting and light-dark(), well below what the extension needs.
    target: ['chrome123', 'firefox120'],
    chunkSizeWarningLimit: 1000,
    license: { fileName: 'THIRD-PARTY-NOTICES.md' },
    rolldownOptions: {
      // Streamdown's "use client" means nothing without server rendering.
      onLog: (level, log, report) => log.code !== 'MODULE_LEVEL_DIRECTIVE' && report(level, log),
      output: { entryFileNames: 'chat.js', assetFileNames: 'chat[extname]', codeSplitting: false },
    },
  },
});
