import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { benchWaits } from './gate-waits';

const CLI = 'dist/cli.js';
const CLIENTS = 50;
const ROUNDS = 9;
const ROUND_MS = 1_000;

/** Reads the request and sends a fixed result, which is the least that any gate would do. */
const BARE_SERVER = `
  const server = require('node:http').createServer((request, response) => {
    const chunks = [];
    request.on('data', (chunk) => chunks.push(chunk)).on('end', () => {
      JSON.parse(Buffer.concat(chunks));
      response.setHeader('content-type', 'application/json');
      response.end('{"verdict":"allow","score":0,"findings":[]}');
    });
  }).listen(0, '127.0.0.1', () => console.log('http://127.0.0.1:' + server.address().port));`;

/** No two calls are equal, so nothing can be answered from a cache. */
const CALLS: Record<string, (n: number) => object> = {
  'file read': (n) => ({ tool: 'read_file', args: { path: `notes/meeting-${n}.md` } }),
  URL: (n) => ({ url: `https://docs.example.com/guide/images/figure-${n}.png?width=640` }),
  fetch: (n) => ({ tool: 'web_fetch', args: { url: `https://news.example.com/2026/canal-locks-${n}` } }),
  command: (n) => ({ tool: 'bash', args: { command: `git log --oneline -n ${n} | grep fix` } }),
};

interface Round {
  perSecond: number;
  p99: number;
}

let sent = 0;

/** Plain sockets, since an HTTP client would be slower than the bare server and so flatter the gate. */
async function round(port: number, token: string, callOf: (n: number) => object): Promise<Round> {
  const times: number[] = [];
  const start = performance.now();
  const client = (): Promise<void> =>
    new Promise((resolve, reject) => {
      const socket = connect({ host: '127.0.0.1', port, noDelay: true }).setEncoding('latin1');
      let askedAt = 0;
      let reply = '';
      const ask = (): void => {
        const body = JSON.stringify(callOf(++sent));
        askedAt = performance.now();
        socket.write(
          `POST /v1/check HTTP/1.1\r\nhost: 127.0.0.1\r\nauthorization: Bearer ${token}\r\ncontent-length: ${body.length}\r\n\r\n${body}`,
        );
      };
      socket
        .on('connect', ask)
        .on('error', reject)
        .on('close', () => resolve());
      socket.on('data', (chunk: string) => {
        reply += chunk;
        const length = Number(/content-length: (\d+)/i.exec(reply)?.[1]);
        if (!(reply.length >= reply.indexOf('\r\n\r\n') + 4 + length)) return;
        if (!reply.startsWith('HTTP/1.1 200')) socket.destroy(new Error(`A call was not judged: ${reply}`));
        reply = '';
        times.push(performance.now() - askedAt);
        if (performance.now() - start < ROUND_MS) ask();
        else socket.end();
      });
    });
  await Promise.all(Array.from({ length: CLIENTS }, client));
  const perSecond = (times.length * 1000) / (performance.now() - start);
  return { perSecond, p99: times.sort((a, b) => a - b)[Math.floor(times.length * 0.99)] ?? Number.NaN };
}

async function portOf(child: ChildProcess): Promise<number> {
  const [line] = await Promise.race([once(child.stdout ?? child, 'data'), once(child, 'exit')]);
  const port = /127\.0\.0\.1:(\d+)/.exec(String(line))?.[1];
  if (!port) throw new Error('A server did not start.');
  return Number(port);
}

function median(rounds: Round[], field: keyof Round): number {
  return rounds.map((each) => each[field]).sort((a, b) => a - b)[rounds.length >> 1] ?? Number.NaN;
}

export async function benchGate(): Promise<void> {
  if (!existsSync(CLI)) throw new Error(`There is no ${CLI}: run "npm run build:node" first.`);
  await benchThroughput();
  await benchWaits();
}

async function benchThroughput(): Promise<void> {
  const dir = mkdtempSync(join(tmpdir(), 'sluice-bench-'));
  writeFileSync(join(dir, 'gate.yaml'), 'limits: {requestsPerMinute: 100000000}');
  const children = [
    spawn(process.execPath, ['-e', BARE_SERVER]),
    spawn(process.execPath, [CLI, 'gate', '--port', '0', '--state-dir', dir]),
  ];
  try {
    const [bare = 0, gate = 0] = await Promise.all(children.map(portOf));
    const token = readFileSync(join(dir, 'token'), 'utf8');
    const rows: Record<string, object> = {};
    for (const [name, callOf] of Object.entries(CALLS)) {
      const [ofBare, ofGate]: [Round[], Round[]] = [[], []];
      for (const port of [bare, gate, gate]) await round(port, token, callOf);
      // Warmed up, the two take turns, so that a change in the machine's load falls on both.
      for (let count = 0; count < ROUNDS; count++) {
        ofBare.push(await round(bare, token, callOf));
        ofGate.push(await round(gate, token, callOf));
      }
      rows[name] = {
        'gate calls/s': Math.round(median(ofGate, 'perSecond')),
        'gate p99 ms': Number(median(ofGate, 'p99').toFixed(1)),
        'bare calls/s': Math.round(median(ofBare, 'perSecond')),
        'bare p99 ms': Number(median(ofBare, 'p99').toFixed(1)),
        'gate / bare': Number((median(ofGate, 'perSecond') / median(ofBare, 'perSecond')).toFixed(2)),
      };
    }
    console.log(
      `\nThe gate with its audit file and no browser, ${CLIENTS} clients, median of ${ROUNDS} rounds`,
    );
    console.table(rows);
  } finally {
    await Promise.all(children.map((child) => child.kill('SIGKILL') && once(child, 'exit')));
    rmSync(dir, { recursive: true, force: true });
  }
}
