import { defineConfig } from 'wxt';
import { manifestFor } from './scripts/build/manifest';
import { mergedMessages } from './scripts/build/messages';
import { enginePlugins } from './scripts/build/plugins';

export default defineConfig({
  imports: false,
  manifestVersion: 3,
  manifest: ({ browser }) => manifestFor(browser),
  hooks: {
    'build:publicAssets': (_wxt, files) => {
      files.push({ relativeDest: '_locales/en/messages.json', contents: JSON.stringify(mergedMessages()) });
    },
  },
  vite: () => ({
    plugins: enginePlugins(),
    oxc: { jsx: { runtime: 'automatic', importSource: 'preact' } },
  }),
});
