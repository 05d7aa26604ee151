import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../../harness';
import { listen } from '../../harness/loopback';
import { isolate, type Network } from './isolated';

const START_MS = 280_000;
/** PostgreSQL refuses to run as root. */
const AS_USER = ['--unshare-user', '--uid', '1000'];

export interface Program {
  port: number;
  home: string;
  /** All that it has printed. */
  output(): string;
  /** Ends it, and starts it again on the same port and home. */
  restart(): Promise<void>;
  close(): Promise<void>;
}

interface Invocation {
  command: string;
  args: string[];
  env?: Record<string, string>;
  cwd?: string;
  /** All that it can reach. */
  network?: Network;
  /** A path that answers once it is up. */
  health?: string;
}

/** Starts a server on a free loopback port, with an empty home and none of this user's environment. */
export async function startProgram(describe: (port: number, home: string) => Invocation): Promise<Program> {
  const probe = await listen(createServer());
  await probe.close();
  const { port } = probe;
  const home = join(realpathSync(mkdtempSync(join(tmpdir(), 'sluice-app-'))), 'home');
  mkdirSync(home);
  const { command, args, env, cwd = home, network, health = '/' } = describe(port, home);
  let output = '';
  let stop = async () => {};

  async function start() {
    const isolated = network && (await isolate([command, ...args], { ...network, serves: [port] }, AS_USER));
    const child = spawn(isolated?.command ?? command, isolated?.args ?? args, {
      cwd,
      env: { PATH: process.env.PATH, HOME: home, LANG: 'C.UTF-8', ...env },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
    let running = true;
    const exited = once(child, 'exit')
      .catch((error) => (output += error))
      .finally(() => (running = false));
    stop = async () => {
      child.kill('SIGKILL');
      await exited;
      isolated?.close();
    };
    const answers = async () => {
      const response =
        running &&
        (await fetch(`http://127.0.0.1:${port}${health}`, { signal: AbortSignal.timeout(20_000) }));
      // An app that wants a token is up too.
      return !response || response.ok || response.status === 401;
    };
    await until(
      () => answers().catch(() => sleep(300, false)),
      () => `${command} to answer:\n${output}`,
      START_MS,
    );
    if (!running) throw new Error(`${command} ended at once:\n${output}`);
  }

  const close = async () => {
    await stop();
    rmSync(join(home, '..'), { recursive: true, force: true, maxRetries: 5 });
  };
  try {
    await start();
  } catch (error) {
    await close();
    throw error;
  }
  return { port, home, output: () => output, restart: () => stop().then(start), close };
}

/** The command that serves a built Next.js app. */
export const nextStart = (folder: string, port: number) => ({
  command: process.execPath,
  args: [
    join(folder, 'node_modules/next/dist/bin/next'),
    'start',
    folder,
    '-H',
    '127.0.0.1',
    '-p',
    `${port}`,
  ],
});
