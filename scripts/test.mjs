import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { aptInstall } from './setup/apt.mjs';
import { ensureDependencies } from './setup/dependencies.mjs';
import { npmRun, ROOT, run } from './setup/run.mjs';
import { ensureSandbox } from './setup/sandbox.mjs';

/** Scripts of package.json that need no build. */
const STATIC_CHECKS = ['lint', 'typecheck', 'lint:unused', 'lint:python'];
const REPORT = join(ROOT, '.cache', 'vitest-report.json');

const vitestArgs = process.argv.slice(2).filter((arg) => arg !== '--full');
if (process.argv.includes('--full')) process.env.SLUICE_FULL = '1';

const totals = { passed: 0, failed: 0, skipped: 0 };

/** Runs one step and reports it. Gives whether it passed. */
async function step(name, action) {
  const started = Date.now();
  const error = await action().then(
    () => undefined,
    (cause) => cause,
  );
  console.log(`${error ? 'FAIL' : 'ok  '} ${name} (${Math.round((Date.now() - started) / 1000)} s)`);
  if (error) {
    console.log(error.message);
    totals.failed += 1;
  }
  return !error;
}

const script = (name) => step(name, () => npmRun(name));

async function browsers() {
  const { ensureBrowsers } = await import('./setup/browsers.mjs');
  const chosen = process.env.SLUICE_BROWSER;
  await ensureBrowsers(['chromium', 'firefox'].filter((kind) => !chosen || kind === chosen));
}

async function pythonTools() {
  const tools = ['python3', 'flake8', 'mypy'];
  const found = await Promise.all(tools.map((tool) => run(tool, ['--version'], { quiet: true })));
  if (found.every(({ ok }) => ok)) return;
  const { ok, output } = await aptInstall(tools);
  if (!ok) throw new Error(`Install ${tools.join(', ')}, which check the DeerFlow provider: ${output}`);
}

async function staticChecks(toolsInstalled) {
  await toolsInstalled;
  for (const name of STATIC_CHECKS) await script(name);
  // Neither npm nor Debian has actionlint from its makers. The workflow installs it and checks itself.
  if ((await run('actionlint', ['--version'], { quiet: true })).ok) await script('lint:workflow');
  else console.log('skip lint:workflow (actionlint is not installed)');
}

async function vitest() {
  rmSync(REPORT, { force: true });
  const reporters = ['--reporter=default', '--reporter=json', `--outputFile.json=${REPORT}`];
  const args = ['node_modules/vitest/vitest.mjs', 'run', ...reporters, ...vitestArgs];
  const { ok } = await run(process.execPath, args);
  const report = existsSync(REPORT) ? JSON.parse(readFileSync(REPORT, 'utf8')) : {};
  totals.passed += report.numPassedTests ?? 0;
  totals.skipped += report.numPendingTests ?? 0;
  // A file that does not load, or a hook that throws, fails the run without failing a test.
  totals.failed += report.numFailedTests || (ok ? 0 : 1);
}

const python = step('Python tools', pythonTools);
if (await step('dependencies', ensureDependencies)) {
  const [built, haveBrowsers] = await Promise.all([
    script('build'),
    step('browsers', browsers),
    step('sandbox', ensureSandbox),
    staticChecks(python),
  ]);
  // Mozilla's check of the built package takes a core for a minute.
  if (built) await Promise.all([process.env.SLUICE_FULL && script('lint:firefox'), haveBrowsers && vitest()]);
}
await python;
const skipped = totals.skipped > 0 ? `, ${totals.skipped} skipped` : '';
console.log(`\n${totals.passed} passed, ${totals.failed} failed${skipped}`);
process.exitCode = totals.failed > 0 ? 1 : 0;
