import { createRequire } from 'node:module';
import { defineConfig } from 'wxt';
import { builtLocales } from './scripts/build/locales';
import { manifestFor } from './scripts/build/manifest';
import { gatherNotices, NOTICES_FILE } from './scripts/build/notices';
import { enginePlugins } from './scripts/build/plugins';
import { writeRe2Wasm } from './scripts/build/re2-plugin';

const ENTITIES = 'decode-named-character-reference';
const notices = gatherNotices();

export default defineConfig({
  imports: false,
  manifestVersion: 3,
  manifest: ({ browser }) => manifestFor(browser),
  hooks: {
    'build:publicAssets': (wxt, files) => {
      if (wxt.config.browser !== 'firefox')
        files.push({ relativeDest: 're2.wasm', absoluteSrc: writeRe2Wasm(wxt.config.wxtDir) });
      files.push({ relativeDest: NOTICES_FILE, contents: notices.text() });
      for (const [locale, messages] of Object.entries(builtLocales()))
        files.push({ relativeDest: `_locales/${locale}/messages.json`, contents: JSON.stringify(messages) });
    },
  },
  vite: () => ({
    plugins: [...enginePlugins(), notices.plugin],
    // Markdown is rendered in a worker, and this package's build for pages needs a document.
    resolve: { alias: { [ENTITIES]: createRequire(import.meta.url).resolve(ENTITIES) } },
    worker: { format: 'es', plugins: () => [notices.workerPlugin] },
    oxc: { jsx: { runtime: 'automatic', importSource: 'preact' } },
  }),
});
