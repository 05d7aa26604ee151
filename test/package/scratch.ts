import { execFile } from 'node:child_process';
import { cpSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { afterAll } from 'vitest';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** The environment of a person's terminal: without what npm and Vitest set for their own children. */
export const ENV = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) =>
      !/^(?:npm_(?:command|lifecycle|package|config_local_prefix)|VITEST|NODE_ENV$|TEST$|MODE$|DEV$|PROD$|SSR$|BASE_URL$)/.test(
        name,
      ),
  ),
);

/** Resolves to the command's output, and rejects if it fails. */
export async function run(cwd: string, command: string, args: string[], env = {}) {
  const options = { cwd, env: { ...ENV, ...env }, maxBuffer: 1 << 26 };
  return (await promisify(execFile)(command, args, options)).stdout;
}

/** A directory that is removed after the test file. */
export function scratchDirectory() {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), 'sluice-package-')));
  afterAll(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

/** A repository of the tracked files as they are now, with nothing installed or built. */
export async function freshCheckout(directory: string) {
  for (const file of (await run(ROOT, 'git', ['ls-files', '-z'])).split('\0').filter(Boolean)) {
    cpSync(join(ROOT, file), join(directory, file));
  }
  await run(directory, 'git', ['init', '-q']);
  await run(directory, 'git', ['add', '-A']);
  await run(directory, 'git', [
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@sluice.test',
    'commit',
    '-qm',
    'Test',
  ]);
}
