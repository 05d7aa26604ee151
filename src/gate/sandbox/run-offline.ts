import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import type { Readable } from 'node:stream';
import type { GateCaller, Verdict } from '../http/client';
import type { StateDir } from '../state/state-dir';
import { checkPlaces, type Layout, layoutOf, type Places } from './layout';
import { findSandbox, type Launch, launchOf, requireStart, start } from './sandbox';
import { watchWorkspace } from './watch-workspace';

/** The rules read a command as bash would. */
const HAS_BASH = existsSync('/bin/bash');
const SHELL = HAS_BASH ? ['/bin/bash', '--norc', '-c'] : ['/bin/sh', '-c'];
/** Node's pipes are sockets, which Linux cannot open as /dev/stderr. This starts its arguments with real ones. */
const WITH_PIPES =
  HAS_BASH && process.platform === 'linux'
    ? [...SHELL, 'exec "$@" < <(/bin/cat) > >(/bin/cat) 2> >(/bin/cat >&2)', 'sluice']
    : [];

export interface RunOptions extends Places {
  /** Names of variables to inherit. */
  env: string[];
  timeoutSeconds: number;
  outputBytes: number;
}

export interface RunParts {
  gate: GateCaller;
  state: StateDir;
  who: { thread?: string; waitSeconds: number };
  signal: AbortSignal;
  input?: Readable;
  /** Called once the gate has given its verdict. */
  onVerdict?: () => void;
  write: (stream: 'stdout' | 'stderr', chunk: Buffer) => void;
}

export interface Ended {
  exitCode: number;
  /** Why Sluice ended the command, if it did. */
  stopped?: string;
  /** What it made that a program outside would obey, and where that is now. */
  setAside?: string[];
}

/** Has the gate judge a command, and runs it in the sandbox. Rejects, having run nothing, if there is none. */
export async function runOffline(
  command: string,
  options: RunOptions,
  parts: RunParts,
): Promise<Ended | { denial: Verdict }> {
  const { gate, state, who, signal } = parts;
  const places = checkPlaces(options, state.root);
  const program = findSandbox(places.workspace);
  const call = { command, workspace: places.workspace, read: listed(places.read), env: listed(options.env) };
  const verdict = await gate.check('/v1/check/offline', { ...call, ...who }, signal);
  parts.onVerdict?.();
  if (verdict.verdict !== 'allow') return { denial: verdict };

  // Listed only now, since the person may have taken minutes.
  const layout = layoutOf(places, state.root);
  const launch = launchOf(program, layout, options.env);
  try {
    await requireStart(launch);
    signal.throwIfAborted();
    return await execute(launch, layout, command, options, parts);
  } finally {
    launch.cleanUp();
  }
}

async function execute(
  launch: Launch,
  layout: Layout,
  command: string,
  options: RunOptions,
  parts: RunParts,
): Promise<Ended> {
  const { signal, input } = parts;
  const stopping = new AbortController();
  const stop = (why: string): void => stopping.abort(why);
  const endWatch = watchWorkspace(layout, stop);
  const interrupt = (): void => stop('it was interrupted');
  signal.addEventListener('abort', interrupt);
  const { timeoutSeconds } = options;
  const timer = setTimeout(stop, timeoutSeconds * 1000, `it ran for more than ${timeoutSeconds} s`);

  let exitCode: number;
  let setAside: string[];
  try {
    const child = start(launch, [...SHELL, command], WITH_PIPES);
    exitCode = await attend(child, stopping, options.outputBytes, parts);
  } finally {
    setAside = endWatch();
    clearTimeout(timer);
    signal.removeEventListener('abort', interrupt);
    input?.destroy();
  }
  return { exitCode, stopped: stopping.signal.reason, setAside: listed(setAside) };
}

/** Carries a command's input and output until it ends or is stopped, and gives its status. */
async function attend(
  child: ChildProcessWithoutNullStreams,
  stopping: AbortController,
  outputBytes: number,
  { input, write }: RunParts,
): Promise<number> {
  const killAll = (): void => {
    try {
      if (child.pid) process.kill(-child.pid, 'SIGKILL');
    } catch {
      // All of them have ended already.
    }
  };
  stopping.signal.addEventListener('abort', () => {
    killAll();
    child.stdout.destroy();
    child.stderr.destroy();
  });
  // On Linux, what the command left running ends with its namespace.
  if (process.platform !== 'linux') child.once('exit', killAll);

  let left = outputBytes;
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].on('data', (chunk: Buffer) => {
      if (left > 0) write(stream, chunk.subarray(0, left));
      left -= chunk.length;
      if (left < 0) stopping.abort(`it printed more than ${outputBytes} bytes`);
    });
  }
  // A command need not read its input.
  child.stdin.on('error', () => undefined);
  if (input) input.pipe(child.stdin);
  else child.stdin.end();

  const [code, killedBy] = (await once(child, 'close')) as [number | null, NodeJS.Signals];
  return code ?? 128 + constants.signals[killedBy];
}

function listed(list: string[]): string[] | undefined {
  return list.length > 0 ? list : undefined;
}
