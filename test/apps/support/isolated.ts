import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const LIMIT_MS = 100_000;

/** Runs within the namespace: joins each port to its socket, and then starts the program. */
const INSIDE = `
const net = require('node:net');
const [directory, ports, command, ...args] = process.argv.slice(1);
const listening = JSON.parse(ports).map((port) => new Promise((resolve) => {
  net.createServer((near) => {
    const far = net.connect(directory + '/' + port);
    near.on('error', () => far.destroy()).pipe(far).on('error', () => near.destroy()).pipe(near);
  }).listen(port, '127.0.0.1', resolve);
}));
Promise.all(listening).then(() => {
  require('node:child_process').spawn(command, args, { stdio: 'inherit' }).on('exit', (code) => process.exit(code ?? 1));
});`;

export interface Isolation {
  cwd: string;
  env: Record<string, string>;
  /** The test's loopback servers. */
  ports: number[];
}

/** Starts a program in a network namespace in which nothing but these ports can be reached. Linux only. */
export async function startIsolated(words: string[], { cwd, env, ports }: Isolation) {
  const directory = mkdtempSync(join(tmpdir(), 'sluice-ports-'));
  const bridges = ports.map((port) =>
    createServer((near) => {
      const far = connect(port, '127.0.0.1');
      near.on('error', () => far.destroy()).pipe(far);
      far.on('error', () => near.destroy()).pipe(near);
    }).listen(join(directory, `${port}`)),
  );
  await Promise.all(bridges.map((bridge) => once(bridge, 'listening')));
  const flags = '--dev-bind / / --proc /proc --unshare-net --unshare-pid --die-with-parent'.split(' ');
  const inside = [process.execPath, '-e', INSIDE, '--', directory, JSON.stringify(ports)];
  const child = spawn('bwrap', [...flags, ...inside, ...words], { cwd, env, timeout: LIMIT_MS });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  const ended = once(child, 'close').then(() => {
    for (const bridge of bridges) bridge.close();
    rmSync(directory, { recursive: true, force: true });
    return output;
  });
  return { input: child.stdin, output: () => output, ended };
}
