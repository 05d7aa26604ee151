import { ensureDependencies } from './setup/dependencies.mjs';
import { npmRun, run } from './setup/run.mjs';

try {
  await ensureDependencies();
  const { ensureBrowsers } = await import('./setup/browsers.mjs');
  const chosen = process.env.SLUICE_BROWSER;
  const browsers = ['chromium', 'firefox'].filter((kind) => !chosen || kind === chosen);
  await Promise.all([npmRun('build'), ensureBrowsers(browsers)]);
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--config', 'vitest.apps.config.ts'];
process.exitCode = (await run(process.execPath, [...vitest, ...process.argv.slice(2)])).code;
