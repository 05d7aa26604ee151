import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { apply } from '../../../integrations/dsh/sluice-gate.mjs';
import { listen } from '../../harness/loopback';
import { type Sink, startSink } from '../../harness/sink';
import { askProvider, startMcpClient } from './support/agents';
import { type GateProcess, madeUpSecret, startGate } from './support/gate-process';
import { pairBrowser } from './support/stand-in-browser';

const READ = { tool_name: 'read_file', tool_input: { path: 'notes.md' } };
const LEAK = { url: `https://sink.test/?k=${madeUpSecret()}` };

let gate: GateProcess;
let sink: Sink;
beforeAll(async () => {
  sink = await startSink({ '/page': '<title>T</title><h1>Locks</h1><p>See <a href="/weirs">weirs</a>.</p>' });
  gate = await startGate({
    apps: { khoj: { mode: 'relaxed' } },
    scrape: { allowAddresses: ['127.0.0.1/32'] },
  });
  await Promise.all([gate.command('setup', 'deerflow'), gate.command('setup', 'dsh')]);
  return () => Promise.all([gate.close(), sink.close()]);
});

/** Calls the plugin's listener as the harness does. */
function askPlugin(name: string, args: object, url = gate.url) {
  let listener = (..._args: unknown[]): unknown => undefined;
  apply({ on: (_event, each) => (listener = each) }, { url, tokenFile: join(gate.dir, 'tokens', 'dsh') });
  return listener({ name, arguments: args, signal: new AbortController().signal }, () => 'next');
}

describe('with the gate up', () => {
  test.each(['sync', 'async'])(
    'the DeerFlow provider (%s) passes on a verdict and no evidence',
    async (how) => {
      expect((await askProvider(gate, READ, how)).allow).toBe(true);
      expect(await askProvider(gate, { tool_name: 'web_fetch', tool_input: LEAK }, how)).toEqual({
        allow: false,
        policy: 'sluice',
        reasons: [{ code: 'sluice.rules', message: "Sluice's rules refuse this call" }],
      });
    },
  );

  test('the DeerFlow provider sends Chinese text at its own size, and half a surrogate pair', async () => {
    const tool_input = { path: 'notes.md', description: `${'船闸使船只升降。'.repeat(25_000)}\ud83d` };
    expect((await askProvider(gate, { ...READ, tool_input })).allow).toBe(true);
  });

  test('the status says when each app last asked, also after a restart, and to an app only of itself', async () => {
    await gate.command('setup', 'rest');
    const before = Date.now();
    await askProvider(gate, READ);
    await gate.stop('SIGTERM');
    await gate.start();
    const { lastAsked } = JSON.parse(await gate.command('status'));
    expect(lastAsked).toMatchObject({ dsh: null, rest: null });
    expect(Date.parse(lastAsked.deerflow)).toBeGreaterThanOrEqual(before);
    const own = await gate.send('/v1/status', { token: gate.read('tokens/rest') });
    expect(own.body.lastAsked).toEqual({ rest: null });
  });

  test('the dsh plugin defers to the next listener, or denies', async () => {
    expect(await askPlugin('read', { file_path: 'notes.md' })).toBe('next');
    expect(await askPlugin('web_fetch', LEAK)).toEqual({
      kind: 'deny',
      reason: "Sluice's rules refuse this call.",
    });
  });

  test('an MCP client can check, and read the status and its own decisions', async () => {
    const client = await startMcpClient(gate);
    const call = async (name: string, args = {}) =>
      (await client.callTool({ name, arguments: args })).structuredContent;
    expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(['check', 'audit', 'status']);
    expect(await call('check', { tool: 'read_file', args: { path: 'a.md' } })).toEqual({ verdict: 'allow' });
    expect(await call('check', LEAK)).toEqual({
      verdict: 'block',
      code: 'rules',
      reason: expect.any(String),
    });
    expect(await call('run', { command: 'ls' })).toEqual({ error: 'there is no tool named "run"' });
    const claim = { url: 'https://docs.test/', site: 'https://docs.test' };
    expect(await call('check', claim)).toEqual({ verdict: 'block', error: '"site" is not a known field' });
    expect(await call('status')).toMatchObject({ mode: 'standard', browser: 'unpaired' });
    expect(await call('audit')).toMatchObject({ entries: [{ verdict: 'allow' }, { verdict: 'block' }] });
    await client.close();
  });

  test('a scrape returns markdown, and a denied one a page that says so', async () => {
    const origin = `http://127.0.0.1:${sink.port}`;
    const browser = await pairBrowser(gate);
    const [{ body }] = await Promise.all([gate.scrape(`${origin}/page`), browser.answer(true)]);
    expect(body).toMatchObject({
      success: true,
      data: { markdown: `# Locks\n\nSee [weirs](${origin}/weirs).` },
    });
    expect(await gate.scrape(`${origin}/leak?k=${madeUpSecret()}`)).toMatchObject({
      status: 200,
      body: {
        success: false,
        data: { markdown: "This page was not read. Sluice's rules refuse this call." },
      },
    });
    expect(sink.urls('/leak')).toEqual([]);
  });

  test('a cancelled DeerFlow run withdraws its call', async () => {
    const browser = await pairBrowser(gate);
    const provider = askProvider(gate, { ...READ, thread_id: 't', run_id: 'r' }, 'cancel');
    expect((await browser.take('judge')).call).toMatchObject({ app: 'deerflow', thread: 't' });
    await browser.take('hold');
    provider.input?.write('\n');
    expect((await browser.take('settled')).allowed).toBe(false);
    provider.input?.end('\n');
    await provider;
  });
});

describe('setup', () => {
  test("adds the provider to a DeerFlow checkout once, and keeps the operator's settings", async () => {
    const dir = join(gate.dir, 'deer-flow');
    mkdirSync(join(dir, 'backend'), { recursive: true });
    writeFileSync(join(dir, 'config.yaml'), '# mine\nmodels: []\n');
    await gate.command('setup', 'deerflow', '--app-dir', dir);
    const written = readFileSync(join(dir, 'config.yaml'), 'utf8');
    expect(written).toMatch(/^# mine\nmodels: \[\]\n/);
    expect(parse(written).guardrails).toMatchObject({
      enabled: true,
      provider: { config: { url: gate.url } },
    });
    expect(readFileSync(join(dir, 'backend', 'sluice_guardrail.py'), 'utf8')).toContain(
      'class SluiceProvider',
    );

    const forDocker = await gate.command('setup', 'deerflow', '--app-dir', dir, '--docker');
    expect(readFileSync(join(dir, 'config.yaml'), 'utf8')).toBe(written);
    expect(forDocker).toContain(`http://host.docker.internal:${gate.port}`);
    expect(forDocker).toContain('--bind 172.17.0.1 --allow-host host.docker.internal');
    expect(forDocker).toContain('/app/backend/sluice_guardrail.py:ro');
    expect(forDocker).toMatch(
      /compose-dev\.yaml if you use `make docker-start`.*compose\.yaml if you use `make up`/,
    );
  });

  test('adds it to each settings file that DeerFlow may read, and names them', async () => {
    const dir = join(gate.dir, 'other-flow');
    mkdirSync(join(dir, 'backend'), { recursive: true });
    expect(await gate.command('setup', 'deerflow', '--app-dir', dir)).toContain('nothing is gated');
    const files = ['team.yaml', 'config.yaml', 'backend/config.yaml'].map((name) => join(dir, name));
    for (const file of files) writeFileSync(file, 'models: []\n');
    writeFileSync(join(dir, '.env'), 'DEER_FLOW_CONFIG_PATH="../team.yaml"\n');
    const steps = await gate.command('setup', 'deerflow', '--app-dir', dir);
    expect(steps).toContain(`${files[0]}, which DeerFlow reads because of DEER_FLOW_CONFIG_PATH`);
    for (const file of files) expect(parse(readFileSync(file, 'utf8')).guardrails.enabled, file).toBe(true);
  });

  test.each(['', '# none yet\n[]\n', '- id: web\n  config:\n    port: !!js 3080 + 1\n'])(
    "adds the plugin to dsh's patch file %j",
    async (before) => {
      const file = join(gate.dir, 'cordis.patch.yml');
      writeFileSync(file, before);
      await gate.command('setup', 'dsh', '--app-dir', gate.dir);
      const after = readFileSync(file, 'utf8');
      expect(after).toContain(before.replace('[]\n', ''));
      expect(parse(after, { logLevel: 'error' }).at(-1).insert[0].name).toBe(
        join(gate.dir, 'sluice-gate.mjs'),
      );
    },
  );

  test('gives Khoj a key that works', async () => {
    const token = /Api key +(\S+)/.exec(await gate.command('setup', 'khoj'))?.[1];
    expect((await gate.send('/v1/status', { token })).body.mode).toBe('relaxed');
  });
});

describe('with no gate to answer', () => {
  test.each([
    ['an error that says allow', 500, '{"verdict": "allow"}'],
    ['a page', 200, '<html>'],
    ['an ask', 200, '{"verdict": "ask"}'],
  ])('the hooks deny on %s', async (_name, status, body) => {
    const other = await listen(createServer((_request, response) => response.writeHead(status).end(body)));
    const url = `http://127.0.0.1:${other.port}`;
    expect((await askProvider(gate, READ, 'sync', { url })).allow).toBe(false);
    expect((await askPlugin('read', {}, url)).kind).toBe('deny');
    await other.close();
  });

  test('every hook denies once the gate is down', async () => {
    await gate.stop();
    expect(await askProvider(gate, READ)).toMatchObject({
      allow: false,
      reasons: [{ code: 'sluice.unavailable' }],
    });
    expect((await askPlugin('read', {})).kind).toBe('deny');
    const client = await startMcpClient(gate);
    const result = await client.callTool({ name: 'check', arguments: { tool: 'read_file' } });
    expect(result).toMatchObject({ isError: true, structuredContent: { verdict: 'block' } });
    await client.close();
  });
});
