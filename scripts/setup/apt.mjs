import { run } from './run.mjs';

let queue = Promise.resolve();
let updated = false;

function aptGet(...args) {
  const command = ['DEBIAN_FRONTEND=noninteractive', 'apt-get', '-o', 'DPkg::Lock::Timeout=180', ...args];
  return process.getuid?.() === 0
    ? run('env', command, { quiet: true })
    : run('sudo', ['--non-interactive', 'env', ...command], { quiet: true });
}

/**
 * Installs Debian packages where that needs no password, one call at a time. Gives `{ ok, output }`.
 * It is not ok on a system without apt.
 */
export function aptInstall(packages) {
  queue = queue.then(async () => {
    if (!(await run('apt-get', ['--version'], { quiet: true })).ok) {
      return { ok: false, output: 'this system has no apt-get' };
    }
    console.log(`Installing ${packages.join(', ')} with apt…`);
    // One unreachable source fails the update, yet the install may still work.
    if (!updated) updated = (await aptGet('update')).ok;
    return aptGet('install', '--yes', '--no-install-recommends', ...packages);
  });
  return queue;
}
