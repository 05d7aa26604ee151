import { aptInstall } from './apt.mjs';
import { run } from './run.mjs';

const bwrap = (...args) => run('bwrap', args, { quiet: true });

/** The tests of `sluice run` need the sandbox, which macOS has built in. */
export async function ensureSandbox() {
  if (process.platform !== 'linux') return;
  if (!(await bwrap('--version')).ok) {
    const { ok, output } = await aptInstall(['bubblewrap']);
    if (!ok) throw new Error(`Install bubblewrap, in which "sluice run" runs commands: ${output}`);
  }
  const { ok, output } = await bwrap('--unshare-all', '--ro-bind', '/', '/', 'true');
  if (ok) return;
  throw new Error(
    [
      `bubblewrap cannot make a sandbox here: ${output.trim()}`,
      'It needs user namespaces. Ubuntu limits them with kernel.apparmor_restrict_unprivileged_userns.',
    ].join('\n'),
  );
}
