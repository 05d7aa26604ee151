import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import { text } from 'node:stream/consumers';
import { bubblewrapOptions } from './bubblewrap';
import { type Layout, trustedPath } from './layout';
import { seatbeltArguments } from './seatbelt';

const SANDBOX_EXEC = '/usr/bin/sandbox-exec';
const TRIAL_MS = 20_000;
const INHERITED = ['PATH', 'LANG', 'LC_ALL', 'LC_CTYPE', 'TZ'];

/** How to start the sandbox. A command's own words follow `args`. */
export interface Launch {
  program: string;
  args: string[];
  /** What bubblewrap reads from descriptor 3. */
  options?: Buffer;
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
    // Descriptor 4 stays open for as long as anything runs in the sandbox, and so puts off the child's `close`.
    args: made ? seatbeltArguments(layout, made) : ['--args', '3', '--sync-fd', '4', '--'],
    options: made ? undefined : bubblewrapOptions(layout),
    cwd: layout.workspace,
    env: { HOME: scratch, TMPDIR: scratch, TERM: 'dumb', ...Object.fromEntries(inherited) },
    cleanUp: () => made && rmSync(made, { recursive: true, force: true }),
  };
}

/** Starts a command in the sandbox, in a process group of its own. `wrapper` is a program that starts the sandbox. */
export function start(
  launch: Launch,
  command: string[],
  wrapper: string[] = [],
): ChildProcessWithoutNullStreams {
  const { program, args, options, cwd, env } = launch;
  const [first = program, ...rest] = [...wrapper, program, ...args, ...command];
  // It gets pipes of its own: an inherited descriptor could be a socket, or a file outside the workspace.
  const child = spawn(first, rest, { cwd, env, detached: true, stdio: Array(options ? 5 : 3).fill('pipe') });
  for (const pipe of child.stdio.slice(3) as Duplex[]) pipe.on('error', () => undefined).resume();
  (child.stdio[3] as Duplex | undefined)?.end(options);
  return child as ChildProcessWithoutNullStreams;
}

/** A sandbox that cannot start ends with status 1, as any command may. A trial tells the two apart. */
export async function requireStart(launch: Launch): Promise<void> {
  const trial = start(launch, ['/bin/sh', '-c', ':']);
  const timer = setTimeout(() => trial.kill('SIGKILL'), TRIAL_MS);
  const ended = Promise.all([text(trial.stderr), once(trial, 'close')]);
  const [stderr, [code, signal]] = await ended.finally(() => clearTimeout(timer));
  if (code === 0) return;
  const said = stderr.trim() || `status ${code ?? signal}`;
  const advice = /namespace|uid map|RTM_NEWADDR/.test(said)
    ? '. Bubblewrap needs user namespaces, which a container or an AppArmor profile may forbid'
    : '';
  throw new Error(`the sandbox does not start (${said})${advice}`);
}
