import { defineConfig } from 'vitest/config';
import { enginePlugins } from './scripts/setup/engine-plugins.ts';

/** The tests against real apps. They install large programs, so `npm test` leaves them out. */
export default defineConfig({
  plugins: enginePlugins(),
  test: {
    include: ['test/apps/*.test.ts'],
    globalSetup: 'test/apps/support/install.ts',
    fileParallelism: false,
    testTimeout: 120_000,
    hookTimeout: 300_000,
  },
});
