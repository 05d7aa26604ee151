import { spawnSync } from 'node:child_process';

const ANSWER_MS = 30_000;

/** The releases of an agent that honour Sluice's hook. */
export interface Releases {
  program: string;
  from: string;
  /** For an agent whose next major version may drop the plugin without a word, as OpenCode 2 did. */
  below?: string;
}

/** Throws if the installed agent would ignore the hook. Gives a warning if its version cannot be learnt. */
export function checkVersion(title: string, { program, from, below }: Releases): string[] {
  const { stdout } = spawnSync(program, ['--version'], {
    encoding: 'utf8',
    timeout: ANSWER_MS,
    // npm installs a .cmd file there.
    shell: process.platform === 'win32',
  });
  const version = /\d+\.\d+\.\d+/.exec(stdout ?? '')?.[0];
  const range = `from ${from}${below ? ` and below ${below}` : ' on'}`;
  if (!version) {
    return [`"${program} --version" gave no version. Check it yourself: Sluice can gate ${title} ${range}.`];
  }
  const isBelow = (limit: string): boolean => version.localeCompare(limit, 'en', { numeric: true }) < 0;
  if (isBelow(from) || (below && !isBelow(below))) {
    throw new Error(
      `nothing was set up: ${title} ${version} may run its tools unasked. Sluice can gate it ${range}`,
    );
  }
  return [];
}
