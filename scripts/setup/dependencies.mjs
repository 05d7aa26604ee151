import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, run } from './run.mjs';

const readJson = (path) => JSON.parse(readFileSync(join(ROOT, path), 'utf8'));

function checkNode() {
  const oldest = readJson('package.json').engines.node.replace('>=', '');
  if (process.versions.node.localeCompare(oldest, 'en', { numeric: true }) < 0) {
    throw new Error(`Sluice needs Node ${oldest} or later, and this is ${process.versions.node}.`);
  }
}

function matchesLockfile() {
  const record = 'node_modules/.package-lock.json';
  if (!existsSync(join(ROOT, record))) return false;
  const installed = readJson(record).packages;
  return Object.entries(readJson('package-lock.json').packages).every(
    ([path, wanted]) => path === '' || wanted.optional || installed[path]?.version === wanted.version,
  );
}

/** Runs `npm ci` unless node_modules already matches the lockfile. */
export async function ensureDependencies() {
  checkNode();
  // A linked node_modules belongs to another checkout, and `npm ci` would empty it.
  const linked = lstatSync(join(ROOT, 'node_modules'), { throwIfNoEntry: false })?.isSymbolicLink();
  if (linked || matchesLockfile()) return;
  console.log('Installing dependencies…');
  const { ok, output } = await run('npm', ['ci', '--include=dev', '--no-audit', '--no-fund'], {
    quiet: true,
  });
  if (!ok) throw new Error(`"npm ci" failed:\n${output}`);
}
