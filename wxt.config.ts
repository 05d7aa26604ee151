import { defineConfig } from 'wxt';
import { manifestFor } from './scripts/build/manifest';
import { enginePlugins } from './scripts/build/plugins';

export default defineConfig({
  imports: false,
  manifestVersion: 3,
  manifest: ({ browser }) => manifestFor(browser),
  vite: () => ({
    plugins: enginePlugins(),
    oxc: { jsx: { runtime: 'automatic', importSource: 'preact' } },
  }),
});
