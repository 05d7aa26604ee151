import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

const CLI = resolve('dist/cli.js');
const SERVER = resolve('node_modules/@modelcontextprotocol/server-everything/dist/index.js');
const CONFIG = {
  tools: [{ tool: 'echo', action: 'allow' }],
  apps: { codex: { asksItself: true }, khoj: { mode: 'relaxed' } },
  limits: { callsPerMinute: 1e6 },
  scrape: { allowAddresses: ['127.0.0.1/32'] },
};

type Task = (n: number) => Promise<unknown> | unknown;

const rounded = (value: number): number => Number(value.toFixed(2));
const median = (times: number[]): number => times.toSorted((a, b) => a - b)[times.length >> 1] ?? Number.NaN;

async function timed(task: Task, n: number): Promise<number> {
  const start = performance.now();
  await task(n);
  return performance.now() - start;
}

/** The median time of each. They take turns, so that a change in the machine's load falls on both. */
async function compare(count: number, first: Task, second: Task): Promise<[number, number]> {
  const times: [number[], number[]] = [[], []];
  for (let n = 0; n < count; n++) {
    times[0].push(await timed(first, n));
    times[1].push(await timed(second, n));
  }
  return [median(times[0]), median(times[1])];
}

async function benchProxy(env: Record<string, string>): Promise<void> {
  const connect = async (args: string[]): Promise<Client> => {
    const client = new Client({ name: 'bench', version: '1' });
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args, env, stderr: 'ignore' }),
    );
    return client;
  };
  const clients = await Promise.all([
    connect([SERVER]),
    connect([CLI, 'gate', 'proxy', '--', process.execPath, SERVER]),
  ]);
  const echo =
    (client: Client): Task =>
    async (n) => {
      const result = await client.callTool({ name: 'echo', arguments: { message: `Canal lock ${n}` } });
      if (result.isError) throw new Error(`A call was denied: ${JSON.stringify(result)}`);
    };
  const pins = (...flags: string[]): string =>
    execFileSync(process.execPath, [CLI, 'gate', 'pins', ...flags], { env, encoding: 'utf8' });
  try {
    await clients[1].listTools();
    pins(...(/--accept \w+/.exec(pins())?.[0].split(' ') ?? []));
    await clients[1].listTools();
    const [direct, proxied] = await compare(500, echo(clients[0]), echo(clients[1]));
    console.log('\nAn allowed MCP call, median of 500. The proxy should add at most 5 ms');
    console.table({
      echo: {
        'direct ms': rounded(direct),
        'proxy ms': rounded(proxied),
        'added ms': rounded(proxied - direct),
      },
    });
  } finally {
    await Promise.all(clients.map((client) => client.close()));
  }
}

async function benchHook(env: Record<string, string>, dir: string): Promise<void> {
  execFileSync(process.execPath, [CLI, 'gate', 'setup', 'codex', '--app-dir', dir], { env });
  const { command } = JSON.parse(readFileSync(join(dir, 'hooks.json'), 'utf8')).hooks.PreToolUse[0].hooks[0];
  const [bare, hook] = await compare(
    60,
    () => execFileSync(process.execPath, ['-e', '0'], { env }),
    (n) => {
      const input = JSON.stringify({
        session_id: 's',
        tool_name: 'Bash',
        tool_input: { command: `git log -n ${n}` },
      });
      const output = execFileSync('/bin/sh', ['-c', command], { env, input, encoding: 'utf8' });
      if (output) throw new Error(`A call was denied: ${output}`);
    },
  );
  console.log("\nAn agent's hook with its shell, median of 60. It should take at most twice a bare Node");
  console.table({
    command: { 'node -e 0 ms': rounded(bare), 'hook ms': rounded(hook), 'hook / bare': rounded(hook / bare) },
  });
}

async function benchBusy(url: string, token: string): Promise<void> {
  const post = async (path: string, body: string): Promise<void> => {
    const response = await fetch(url + path, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}` },
      body,
    });
    // Only the start is decoded: this process also times the small calls.
    let reply = '';
    for await (const chunk of response.body ?? []) reply ||= Buffer.from(chunk).toString('utf8', 0, 300);
    if (!response.ok || reply.startsWith('{"success":false')) throw new Error(`A request failed: ${reply}`);
  };
  const page = Buffer.from('<p>Locks raise boats. See <a href="/weirs">weirs</a>.</p>\n'.repeat(85_000));
  const site = createServer((_request, response) => response.end(page)).listen(0, '127.0.0.1');
  await once(site, 'listening');
  const words = (bytes: number): object => ({
    tool: 'post',
    args: { text: 'password=secret token=key api_key '.repeat(bytes / 34) },
  });
  const urls = Array.from({ length: 60_000 }, (_, n) => `http://${n.toString(36)}.io`);
  const work: Record<string, [path: string, body: object]> = {
    '2 kB of key words': ['/v1/check', words(2_000)],
    '1 MB of key words': ['/v1/check', words(1_000_000)],
    '60,000 URLs': ['/v1/check', { urls }],
    'a page of 5 MB': ['/v2/scrape', { url: `http://127.0.0.1:${(site.address() as AddressInfo).port}/` }],
  };
  const small: Task = (n) =>
    post('/v1/check', JSON.stringify({ tool: 'read_file', args: { path: `${n}.md` } }));
  const rows: Record<string, object> = {};
  try {
    await small(0);
    for (const [name, [path, body]] of Object.entries(work)) {
      const text = JSON.stringify(body);
      let busy = true;
      const waits: number[] = [];
      const meanwhile = async (): Promise<void> => {
        for (; busy; await sleep(5)) waits.push(await timed(small, waits.length));
      };
      const [took] = await Promise.all([
        timed(() => post(path, text), 0).finally(() => (busy = false)),
        meanwhile(),
      ]);
      rows[name] = {
        'took ms': Math.round(took),
        'small calls': waits.length,
        'median ms': rounded(median(waits)),
        'longest ms': rounded(Math.max(...waits)),
      };
    }
  } finally {
    site.close();
  }
  console.log('\nSmall calls while the gate works on something slow. None should wait more than 100 ms');
  console.table(rows);
}

/** What the gate costs one caller, with no browser connected. */
export async function benchWaits(): Promise<void> {
  const dir = mkdtempSync(join(tmpdir(), 'sluice-bench-'));
  const env = { HOME: dir, SLUICE_STATE_DIR: dir };
  writeFileSync(join(dir, 'gate.yaml'), JSON.stringify(CONFIG));
  // The page to convert is on this machine.
  writeFileSync(join(dir, 'rules.yaml'), 'rules: [{id: host.loopback, enabled: false}]');
  const gate = spawn(process.execPath, [CLI, 'gate', '--port', '0', '--rules', join(dir, 'rules.yaml')], {
    env,
  });
  try {
    const [line] = await Promise.race([once(gate.stdout, 'data'), once(gate, 'exit')]);
    const url = /http:[^,]+/.exec(String(line))?.[0];
    if (!url) throw new Error('The gate did not start.');
    await benchProxy(env);
    await benchHook(env, dir);
    await benchBusy(url, readFileSync(join(dir, 'token'), 'utf8'));
  } finally {
    if (gate.kill('SIGKILL')) await once(gate, 'exit');
    rmSync(dir, { recursive: true, force: true });
  }
}
