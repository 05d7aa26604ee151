import { execFile } from 'node:child_process';
import { existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { messageOf } from '../../policy/explain-issues';
import { bubblewrapArguments } from './bubblewrap';
import { type Layout, trustedPath } from './layout';
import { seatbeltArguments } from './seatbelt';

const SANDBOX_EXEC = '/usr/bin/sandbox-exec';
const TRIAL_MS = 20_000;
const INHERITED = ['PATH', 'LANG', 'LC_ALL', 'LC_CTYPE', 'TZ'];

/** How to start the sandbox. A command's own words follow `args`. */
export interface Launch {
  program: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
  cleanUp(): void;
}

/** The system's sandbox program. Throws, and says what to install, if there is none. */
export function findSandbox(workspace: string): string {
  if (process.platform === 'darwin' && existsSync(SANDBOX_EXEC)) return SANDBOX_EXEC;
  if (process.platform !== 'linux') {
    throw new Error('there is no sandbox for this system. Use Linux or WSL 2 with bubblewrap, or macOS');
  }
  // An earlier command may have left a "bwrap" of its own in the workspace.
  const found = trustedPath(workspace)
    .map((dir) => join(dir, 'bwrap'))
    .find((path) => existsSync(path));
  if (found) return found;
  throw new Error(
    'there is no sandbox. Install bubblewrap, as with "apt install bubblewrap" or "dnf install bubblewrap"',
  );
}

export function launchOf(program: string, layout: Layout, variables: string[]): Launch {
  // Bubblewrap's /tmp is private and in memory. On macOS, a directory that is deleted afterwards stands in.
  const made =
    program === SANDBOX_EXEC ? realpathSync(mkdtempSync(join(tmpdir(), 'sluice-run-'))) : undefined;
  const scratch = made ?? '/tmp';
  const inherited = [...INHERITED, ...variables].flatMap((name) => {
    const value = process.env[name];
    return value === undefined ? [] : [[name, value]];
  });
  return {
    program,
    args: made ? seatbeltArguments(layout, made) : bubblewrapArguments(layout),
    cwd: layout.workspace,
    env: { HOME: scratch, TMPDIR: scratch, TERM: 'dumb', ...Object.fromEntries(inherited) },
    cleanUp: () => made && rmSync(made, { recursive: true, force: true }),
  };
}

/** A sandbox that cannot start ends with status 1, as any command may. A trial tells the two apart. */
export async function requireStart({ program, args, cwd, env }: Launch): Promise<void> {
  try {
    await promisify(execFile)(program, [...args, '/bin/sh', '-c', ':'], { cwd, env, timeout: TRIAL_MS });
  } catch (error) {
    const { stderr, code } = error as { stderr?: string; code?: unknown };
    const said = stderr?.trim() || (code === undefined ? messageOf(error) : `status ${code}`);
    const advice = /namespace|uid map|RTM_NEWADDR/.test(said)
      ? '. Bubblewrap needs user namespaces, which a container or an AppArmor profile may forbid'
      : '';
    throw new Error(`the sandbox does not start (${said})${advice}`);
  }
}
