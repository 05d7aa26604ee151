import { aptInstall } from './apt.mjs';
import { run } from './run.mjs';

/** The tests of `sluice run` need the sandbox, which macOS has built in. */
export async function ensureSandbox() {
  if (process.platform !== 'linux' || (await run('bwrap', ['--version'], { quiet: true })).ok) return;
  const { ok, output } = await aptInstall(['bubblewrap']);
  if (!ok) throw new Error(`Install bubblewrap, in which "sluice run" runs commands: ${output}`);
}
