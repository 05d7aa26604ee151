import { defineConfig } from 'vitest/config';

/** These tests install every dependency several times, which is too slow for `npm test`. */
export default defineConfig({
  test: {
    include: ['test/package/*.test.ts'],
    fileParallelism: false,
    testTimeout: 600_000,
    hookTimeout: 900_000,
  },
});
