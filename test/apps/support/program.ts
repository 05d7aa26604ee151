import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { until } from '../../harness';
import { listen } from '../../harness/loopback';

const START_MS = 180_000;

export interface Program {
  port: number;
  home: string;
  /** All that it has printed. */
  output(): string;
  close(): Promise<void>;
}

interface Invocation {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

/** Starts a server on a free loopback port, with an empty home and none of this user's environment. */
export async function startProgram(describe: (port: number, home: string) => Invocation): Promise<Program> {
  const probe = await listen(createServer());
  await probe.close();
  const { port } = probe;
  const home = join(realpathSync(mkdtempSync(join(tmpdir(), 'sluice-app-'))), 'home');
  mkdirSync(home);
  const { command, args, env } = describe(port, home);
  const child = spawn(command, args, {
    cwd: home,
    env: { PATH: process.env.PATH, HOME: home, LANG: 'C.UTF-8', ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  let running = true;
  const exited = once(child, 'exit')
    .catch((error) => (output += error))
    .finally(() => (running = false));
  const close = async () => {
    child.kill('SIGKILL');
    await exited;
    rmSync(join(home, '..'), { recursive: true, force: true, maxRetries: 5 });
  };
  try {
    const answers = async () => {
      const response = running && (await fetch(`http://127.0.0.1:${port}/`));
      // An app that wants a token is up too.
      return !response || response.ok || response.status === 401;
    };
    await until(answers, () => `${command} to answer:\n${output}`, START_MS);
    if (!running) throw new Error(`${command} ended at once:\n${output}`);
  } catch (error) {
    await close();
    throw error;
  }
  return { port, home, output: () => output, close };
}
