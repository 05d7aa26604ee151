import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const CLI = 'dist/cli.js';
const SERVER = 'test/command/gate/support/mcp-flood.mjs';
const ROUNDS = 5;
const LINE_FEED = 0x0a;

interface Load {
  bytes?: number;
  count?: number;
}

const LOADS: Record<string, Load> = {
  'a result of 2 MB': { bytes: 2e6 },
  'a result of 20 MB': { bytes: 20e6 },
  'a result of 60 MB': { bytes: 60e6 },
  '20,000 notifications': { count: 20_000 },
  '200,000 notifications': { count: 200_000 },
};

/** The time until the last line has come. The reader only counts lines, so that it adds little to either side. */
async function time({ stdin, stdout }: ChildProcess, load: Load): Promise<number> {
  const start = performance.now();
  let left = (load.count ?? 0) + 1;
  await new Promise<void>((resolve) => {
    stdout?.removeAllListeners('data').on('data', (chunk: Buffer) => {
      for (let at = chunk.indexOf(LINE_FEED); at >= 0; at = chunk.indexOf(LINE_FEED, at + 1)) left--;
      if (left === 0) resolve();
    });
    stdin?.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'test/send', params: load })}\n`);
  });
  return performance.now() - start;
}

export async function benchProxy(): Promise<void> {
  if (!existsSync(CLI)) throw new Error(`There is no ${CLI}: run "npm run build:node" first.`);
  const dir = mkdtempSync(join(tmpdir(), 'sluice-bench-'));
  const node = (...args: string[]): ChildProcess =>
    spawn(process.execPath, args, { stdio: ['pipe', 'pipe', 'ignore'] });
  const proxy = (...server: string[]): ChildProcess =>
    node(CLI, 'gate', 'proxy', '--state-dir', dir, ...server);
  const http = node(SERVER, 'http');
  const url = String(await once(http.stdout ?? http, 'data')).trim();
  const ways = [node(SERVER), proxy('--', process.execPath, SERVER), proxy('--url', url)];
  try {
    for (const way of ways) await time(way, { count: 5_000 });
    const rows: Record<string, object> = {};
    for (const [name, load] of Object.entries(LOADS)) {
      const times = ways.map((): number[] => []);
      // They take turns, so that a change in the machine's load falls on all.
      for (let round = 0; round < ROUNDS; round++) {
        for (const [index, way] of ways.entries()) times[index]?.push(await time(way, load));
      }
      const [direct = 0, stdio = 0, overHttp = 0] = times.map(
        (each) => each.sort((a, b) => a - b)[ROUNDS >> 1],
      );
      rows[name] = {
        'direct ms': Math.round(direct),
        'proxy ms': Math.round(stdio),
        'proxy / direct': Number((stdio / direct).toFixed(1)),
        'proxy from HTTP ms': Math.round(overHttp),
      };
    }
    console.log(`\nWhat an MCP server sends, directly and through the proxy, median of ${ROUNDS} rounds`);
    console.table(rows);
  } finally {
    await Promise.all([...ways, http].map((child) => child.kill() && once(child, 'exit')));
    rmSync(dir, { recursive: true, force: true });
  }
}
