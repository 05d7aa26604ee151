import { join } from 'node:path';
import { ensureDependencies } from './setup/dependencies.mjs';
import { npmRun, ROOT, run } from './setup/run.mjs';

const args = process.argv.slice(2);

/** The browser that was asked for, else one that is already here, else Chromium. */
async function browserToUse() {
  const named = /--browser[= ](chromium|firefox)\b/.exec(args.join(' '))?.[1];
  if (named) return named;
  const { isUsable } = await import('./setup/browsers.mjs');
  const onlyFirefox = !(await isUsable('chromium', { branded: true })) && (await isUsable('firefox'));
  return onlyFirefox ? 'firefox' : 'chromium';
}

try {
  await ensureDependencies();
  const { ensureBrowsers } = await import('./setup/browsers.mjs');
  const browser = await browserToUse();
  console.log('Building Sluice…');
  await Promise.all([
    ensureBrowsers([browser], { branded: true }),
    npmRun(browser === 'firefox' ? 'build:firefox' : 'build:chrome'),
    npmRun('build:node').then(() => npmRun('build:demo')),
  ]);
  const defaults = ['--browser', browser, '--screenshots', join(ROOT, '.output', 'demo')];
  process.exitCode = (await run(process.execPath, ['dist/cli.js', 'demo', ...defaults, ...args])).code;
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
}
