import { defineConfig } from 'vitest/config';
import { enginePlugins } from './scripts/build/plugins';

export default defineConfig({
  test: {
    projects: [{ plugins: enginePlugins(), test: { name: 'unit', include: ['test/unit/**/*.test.ts'] } }],
  },
});
