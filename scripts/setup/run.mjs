import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';

// Vite warns of each import without a file ending in its configuration, which it bundles all the same.
process.env.VITE_CONFIG_NATIVE_IGNORE_WARNING = 'true';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/**
 * Runs a command in the project's folder and never rejects.
 * With `quiet`, its output is returned instead of shown, so that parallel steps do not interleave.
 */
export function run(command, args, { quiet = false, env = {} } = {}) {
  return new Promise((resolve) => {
    const child = spawn(command, args, {
      cwd: ROOT,
      env: { ...process.env, ...env },
      stdio: quiet ? ['ignore', 'pipe', 'pipe'] : 'inherit',
      // On Windows npm is a batch file, which only a shell can start.
      shell: process.platform === 'win32' && command === 'npm',
    });
    const chunks = [];
    child.stdout?.on('data', (chunk) => chunks.push(chunk));
    child.stderr?.on('data', (chunk) => chunks.push(chunk));
    child.on('error', (error) => resolve({ ok: false, code: 1, output: error.message }));
    child.on('close', (code) =>
      resolve({ ok: code === 0, code: code ?? 1, output: String(Buffer.concat(chunks)) }),
    );
  });
}

/** Runs a script of package.json and throws its output if it fails. */
export async function npmRun(script) {
  const { ok, output } = await run('npm', ['run', '--silent', script], {
    quiet: true,
    env: { NO_UPDATE_NOTIFIER: '1' },
  });
  if (!ok) throw new Error(`"npm run ${script}" failed:\n${output}`);
}

/** Imports a TypeScript module of the project, which Node 20 cannot do alone. Needs the dependencies. */
export async function importSource(path) {
  const { runnerImport } = await import('vite');
  const { module } = await runnerImport(ROOT + path, { root: ROOT, logLevel: 'error' });
  return module;
}
