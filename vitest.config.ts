import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';
import { enginePlugins } from './scripts/setup/engine-plugins.ts';

/** The longest files start first, so that no worker is left alone with one at the end. */
class BrowsersFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId, project }: TestSpecification): number =>
      /channels|storm|apps\.test/.test(moduleId) ? 0 : project.name === 'browser' ? 1 : 2;
    return (await super.sort(files)).toSorted((a, b) => rank(a) - rank(b));
  }
}

/** Left to `npm run test:full`, to keep `npm test` short. */
const SLOW_SUITES = [
  'storm',
  'options/managed',
  'options/firefox',
  'surfaces/firefox',
  'surfaces/states',
  'renderers',
  'options/activity',
  'surfaces/hints',
  'floor/chat-server',
  'floor/ports',
  // The channel matrix, the link rule and the images have the main cases of these.
  'channels/previews',
  'floor/exact-dependencies',
  'floor/images',
  'floor/links',
  'floor/page-parts',
  'floor/placeholders',
  // The unit tests have the combinations of these.
  'floor/settling',
  'options/patterns',
  'options/rules',
];

export default defineConfig({
  test: {
    // Vitest's default leaves one core idle, and browser tests spend much of their time waiting.
    maxWorkers: Math.min(Math.max(availableParallelism() + 1, 3), 4),
    sequence: { sequencer: BrowsersFirst },
    coverage: {
      // Files that no test loads count too.
      include: ['{src,entrypoints}/**/*.{ts,tsx}'],
      exclude: ['**/*.d.ts'],
      reporter: ['text-summary', 'html', 'json-summary'],
      reportsDirectory: '.output/coverage',
      reportOnFailure: true,
    },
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
          exclude: process.env.SLUICE_FULL ? [] : SLOW_SUITES.map((name) => `test/browser/${name}.test.ts`),
          // Loading the browser drivers anew for each file would take a tenth of the run.
          isolate: false,
          testTimeout: 90_000,
          hookTimeout: 120_000,
        },
      },
    ],
  },
});
