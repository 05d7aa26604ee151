import { parseArgs } from 'node:util';
import { ensureDependencies } from '../setup/dependencies.mjs';
import { importSource, ROOT } from '../setup/run.mjs';

const USAGE = `Usage: npm run dev -- [--browser chromium|firefox] [--scene NAME] [--headless]

Opens a browser with Sluice on the demo chat. Saving a file rebuilds and reloads them.`;

try {
  const { values } = parseArgs({
    options: {
      browser: { type: 'string', default: 'chromium' },
      scene: { type: 'string', default: 'leak' },
      headless: { type: 'boolean', default: false },
      help: { type: 'boolean', short: 'h' },
    },
  });
  if (values.help) {
    console.log(USAGE);
    process.exit();
  }
  if (!['chromium', 'firefox'].includes(values.browser)) {
    throw new Error(`--browser is "${values.browser}"; use chromium or firefox.`);
  }
  process.chdir(ROOT);
  await ensureDependencies();
  const { checkOptions, develop } = await importSource('scripts/dev/develop.ts');
  checkOptions(values);
  const { ensureBrowsers } = await import('../setup/browsers.mjs');
  await ensureBrowsers([values.browser], { branded: true });
  await develop(values);
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
}
