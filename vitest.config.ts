import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { enginePlugins } from './scripts/build/plugins';

export default defineConfig({
  test: {
    // Vitest's default leaves one core idle, and browser tests spend much of their time waiting.
    maxWorkers: Math.min(Math.max(availableParallelism(), 2), 4),
    projects: [
      {
        plugins: enginePlugins(),
        test: { name: 'unit', include: ['test/unit/**/*.test.ts'], testTimeout: 30_000 },
      },
      {
        plugins: enginePlugins(),
        test: { name: 'command', include: ['test/command/**/*.test.ts'], testTimeout: 60_000 },
      },
      {
        plugins: enginePlugins(),
        test: {
          name: 'browser',
          include: ['test/browser/**/*.test.ts'],
          testTimeout: 90_000,
          hookTimeout: 120_000,
        },
      },
    ],
  },
});
