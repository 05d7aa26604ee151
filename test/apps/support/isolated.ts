import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const LIMIT_MS = 100_000;

/** Runs within the namespace: joins each port to its socket, and then starts the program. */
const INSIDE = `
const net = require('node:net');
const [directory, given, command, ...args] = process.argv.slice(1);
const { ports, serves } = JSON.parse(given);
const bridge = (from, to) => new Promise((resolve) => {
  net.createServer({ noDelay: true }, (near) => {
    const far = net.connect({ ...to, noDelay: true });
    near.on('error', () => far.destroy()).pipe(far).on('error', () => near.destroy()).pipe(near);
  }).listen(from, resolve);
});
const ends = (port) => [{ host: '127.0.0.1', port }, { path: directory + '/' + port }];
const listening = [...ports.map(ends), ...serves.map((port) => ends(port).reverse())].map((pair) => bridge(...pair));
Promise.all(listening).then(() => {
  require('node:child_process').spawn(command, args, { stdio: 'inherit' }).on('exit', (code) => process.exit(code ?? 1));
});`;

export interface Network {
  /** The test's loopback servers. */
  ports: number[];
  /** The program's own ports, which the test may reach. */
  serves?: number[];
  /** Names that stand for loopback. */
  hosts?: string[];
}

export interface Isolation extends Network {
  cwd: string;
  env: Record<string, string>;
}

/**
 * Gives the command that runs `words` in a network namespace in which nothing but these ports can be reached.
 * All that it starts ends with it. Linux only.
 */
export async function isolate(words: string[], { ports, serves = [], hosts }: Network, flags: string[] = []) {
  const directory = mkdtempSync(join(tmpdir(), 'sluice-ports-'));
  const ends = (port: number) => [{ path: join(directory, `${port}`) }, { host: '127.0.0.1', port }];
  const bridges = [...ports.map(ends), ...serves.map((port) => ends(port).reverse())].map(([from, to]) =>
    createServer({ noDelay: true }, (near) => {
      const far = connect({ ...to, noDelay: true });
      near.on('error', () => far.destroy()).pipe(far);
      far.on('error', () => near.destroy()).pipe(near);
    }).listen(from),
  );
  await Promise.all(bridges.map((bridge) => once(bridge, 'listening')));
  const args = '--dev-bind / / --proc /proc --unshare-net --unshare-pid --die-with-parent'.split(' ');
  if (hosts) {
    writeFileSync(join(directory, 'hosts'), `127.0.0.1 localhost ${hosts.join(' ')}\n`);
    args.push('--ro-bind', join(directory, 'hosts'), '/etc/hosts');
  }
  const inside = [process.execPath, '-e', INSIDE, '--', directory, JSON.stringify({ ports, serves })];
  const close = () => {
    for (const bridge of bridges) bridge.close();
    rmSync(directory, { recursive: true, force: true });
  };
  return { command: 'bwrap', args: [...args, ...flags, ...inside, ...words], close };
}

export async function startIsolated(words: string[], { cwd, env, ...network }: Isolation) {
  const { command, args, close } = await isolate(words, network);
  const child = spawn(command, args, { cwd, env, timeout: LIMIT_MS });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  const ended = once(child, 'close').then(() => {
    close();
    return output;
  });
  return { input: child.stdin, output: () => output, ended };
}
