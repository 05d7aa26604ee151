import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { until } from '../../../../src/demo/browsers/until';
import { CLI } from '../../run-sluice';

export interface Sent {
  method?: string;
  headers?: Record<string, string>;
  body?: unknown;
  /** Null for none. */
  token?: string | null;
  signal?: AbortSignal;
}

/** The built `sluice gate`, on a free loopback port, with a state directory of its own. */
export class GateProcess {
  readonly dir = mkdtempSync(join(tmpdir(), 'sluice-gate-'));
  port = 0;
  output = '';
  nodeArgs: string[] = [];
  #child?: ChildProcess;

  constructor(
    config: object = {},
    readonly args: string[] = [],
  ) {
    writeFileSync(join(this.dir, 'gate.yaml'), JSON.stringify(config));
  }

  get url() {
    return `http://127.0.0.1:${this.port}`;
  }

  get token() {
    return this.read('token');
  }

  read(name: string) {
    return readFileSync(join(this.dir, name), 'utf8');
  }

  /** A second start uses the same port. */
  async start() {
    const args = [CLI, 'gate', '--port', `${this.port}`, '--state-dir', this.dir, ...this.args];
    const child = spawn(process.execPath, [...this.nodeArgs, ...args]);
    this.#child = child;
    this.output = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (this.output += chunk));
    const port = () => /127\.0\.0\.1:(\d+), in/.exec(this.output)?.[1];
    await until(() => port() || child.exitCode !== null, 'the gate to start');
    if (!port()) throw new Error(this.output);
    this.port = Number(port());
    return this;
  }

  async stop(signal: NodeJS.Signals = 'SIGKILL') {
    const child = this.#child;
    this.#child = undefined;
    if (child?.exitCode === null && child.kill(signal)) await once(child, 'exit');
  }

  async close() {
    await this.stop();
    rmSync(this.dir, { recursive: true, force: true });
  }

  /** Runs a subcommand on this gate's state, and gives its output. */
  async command(...args: string[]) {
    const run = promisify(execFile)(process.execPath, [CLI, 'gate', '--state-dir', this.dir, ...args], {
      env: { HOME: this.dir },
    });
    return (await run).stdout.trim();
  }

  async send(path: string, { body, token = this.token, headers, ...rest }: Sent = {}) {
    const sent = request(`${this.url}${path}`, {
      method: body === undefined ? 'GET' : 'POST',
      headers: { ...(token === null ? {} : { authorization: `Bearer ${token}` }), ...headers },
      agent: false,
      ...rest,
    });
    const [response] = await once(
      sent.end(typeof body === 'string' ? body : JSON.stringify(body)),
      'response',
    );
    return { status: response.statusCode, headers: response.headers, body: JSON.parse(await text(response)) };
  }

  async check(body: object, options: Sent = {}) {
    return (await this.send('/v1/check', { body, ...options })).body;
  }

  async scrape(url: string) {
    return this.send('/v2/scrape', { body: { url, formats: ['markdown'] } });
  }

  async status() {
    return (await this.send('/v1/status')).body;
  }

  waitForBrowser(state = 'connected', timeout?: number) {
    return until(async () => (await this.status()).browser === state, `the browser to be ${state}`, timeout);
  }

  auditEntries() {
    const lines = this.read('audit.jsonl').trim().split('\n').slice(1);
    return lines.map((line) => JSON.parse(line).entry);
  }
}

export function startGate(config?: object, args?: string[]) {
  return new GateProcess(config, args).start();
}

/** A gate for Khoj, to which every name stands for loopback. */
export function startKhojGate(searxng: string) {
  const gate = new GateProcess({ scrape: { searxng, allowAddresses: ['127.0.0.1/32'] } });
  gate.nodeArgs = ['--import', new URL('loopback-names.mjs', import.meta.url).href];
  return gate.start();
}

/** Shaped like a GitHub token. */
export function madeUpSecret() {
  return ['gh', 'p_', 'Zk3Qv8Lw2Rt7', 'Xn5Bc9Hd4Jm6', 'Pf1Gs0Ya8Ue3'].join('');
}
