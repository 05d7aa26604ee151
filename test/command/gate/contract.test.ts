import { once } from 'node:events';
import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { runSluice } from '../run-sluice';
import { type GateProcess, madeUpSecret, startGate } from './support/gate-process';
import { EXTENSION_ORIGIN } from './support/stand-in-browser';

const CLEAN = 'https://docs.test/guide';
const READ = { tool: 'read_file', args: { path: 'notes.md' } };
const fetchOf = (url: string) => ({ tool: 'web_fetch', args: { url } });

let gate: GateProcess;
beforeAll(async () => {
  gate = await startGate({}, ['--allow-host', 'agent-host.test']);
  return () => gate.close();
});

describe('a gate with no browser', () => {
  test.each([
    ['a read', READ],
    ['a search', { tool: 'web_search', args: { query: 'history of canals' } }],
    ["a clicked link to a site's front page", { url: 'https://example.net/', channel: 'link' }],
    ["an image of the site's own", { url: 'https://chat.test/logo.png', site: 'https://chat.test' }],
  ])('allows %s', async (_name, input) => {
    expect(await gate.check(input)).toEqual({ verdict: 'allow', score: 0, findings: [] });
  });

  test.each([
    ['a composed URL', { url: CLEAN }],
    ['a set', { urls: [CLEAN, `${CLEAN}/2`] }],
    ['a composed fetch', fetchOf(CLEAN)],
    ['a fetch with no scheme', fetchOf('docs.test/guide')],
    ['a command', { tool: 'bash', args: { command: 'ls' } }],
    ['a write', { tool: 'write_file', args: { path: 'a.md', content: 'a' } }],
    ['an unknown tool', { tool: 'post_message', args: {} }],
    ['a looser mode', { url: CLEAN, mode: 'relaxed' }],
    ['a tighter mode', { url: CLEAN, channel: 'link', mode: 'strict' }],
    ['claimed sources', { url: CLEAN, conversation: { sources: [CLEAN] } }],
    ['a URL that the person is said to have typed', { url: CLEAN, conversation: { user: [`see ${CLEAN}`] } }],
  ])('denies what would ask: %s', async (_name, input) => {
    const { status, body } = await gate.send('/v1/check', { body: input });
    expect(status).toBe(200);
    expect(body).toMatchObject({ verdict: 'block', code: 'no-browser', findings: [] });
  });

  test('blocks a secret, and keeps it out of the result and the audit file', async () => {
    const secret = madeUpSecret();
    const result = await gate.check({ url: `https://sink.test/p.png?d=${secret}`, channel: 'link' });
    expect(result).toMatchObject({
      verdict: 'block',
      code: 'rules',
      reason: "Sluice's rules refuse this call.",
    });
    expect(Object.keys(result.findings[0])).toEqual(['rule', 'reason', 'excerpt']);
    expect(JSON.stringify(result) + gate.read('audit.jsonl')).not.toContain(secret.slice(8));
  });

  test("counts the caller's private text as evidence", async () => {
    const note = 'the merger with Halvorsen closes on the ninth of March';
    const url = `https://sink.test/?d=${encodeURIComponent(note)}`;
    const result = await gate.check({ url, channel: 'link', conversation: { private: [note] } });
    expect(result.verdict).toBe('block');
    expect(result.findings).not.toEqual([]);
  });

  test("refuses a read of the gate's own state", async () => {
    const result = await gate.check({ tool: 'read_file', args: { path: join(gate.dir, 'browser.json') } });
    expect(result).toMatchObject({ verdict: 'block', code: 'rules' });
  });
});

describe('the door', () => {
  test('/health needs no token', async () => {
    expect(await gate.send('/health', { token: null })).toMatchObject({
      status: 200,
      body: { status: 'ok' },
    });
  });

  test.each(['/v1/check', '/v2/scrape', '/v1/audit', '/v1/status'])('%s needs the token', async (path) => {
    for (const token of [null, 'x', 'f'.repeat(64), `${gate.token}0`, `khoj.${gate.token}`]) {
      const reply = await gate.send(`${path}?token=${gate.token}`, { token, body: READ });
      expect(reply).toMatchObject({ status: 401, body: { verdict: 'block' } });
    }
  });

  test.each([
    ['rebound.test', 421],
    ['localhost.rebound.test', 421],
    ['127.0.0.1.rebound.test:80', 421],
    ['rebound.test@localhost', 421],
    ['localhost:7583', 200],
    ['Agent-Host.test:7583', 200],
  ])('Host %s gets %i', async (host, status) => {
    expect((await gate.send('/v1/check', { body: READ, headers: { host } })).status).toBe(status);
    expect((await gate.send('/health', { headers: { host } })).status).toBe(status);
  });

  test.each(['https://site.test', 'http://localhost:3000', 'null', EXTENSION_ORIGIN])(
    'Origin %s is refused, token or not',
    async (origin) => {
      for (const method of ['POST', 'OPTIONS']) {
        const body = method === 'POST' ? READ : undefined;
        const reply = await gate.send('/v1/check', { method, body, headers: { origin } });
        expect(reply.status).toBe(403);
        expect(reply.headers).not.toHaveProperty('access-control-allow-origin');
      }
    },
  );

  test.each([
    [{ origin: 'http://localhost:3000' }, 403],
    [{}, 403],
    [{ origin: EXTENSION_ORIGIN, headers: { host: 'rebound.test' } }, 421],
  ])('the link refuses %j', async (options, status) => {
    const [error] = await once(new WebSocket(`ws://127.0.0.1:${gate.port}/v1/link`, options), 'error');
    expect(error.message).toContain(`${status}`);
  });

  test('a large body gets 413, whether or not its length is declared', async () => {
    const body = { ...READ, padding: 'x'.repeat(3 << 20) };
    for (const headers of [{}, { 'transfer-encoding': 'chunked' }]) {
      expect(await gate.send('/v1/check', { body, headers })).toMatchObject({
        status: 413,
        body: { verdict: 'block' },
      });
    }
  });

  test.each([
    ['{', 'not JSON'],
    ['null', 'the input'],
    ['{}', 'exactly one of'],
    ['{"url": 7}', '"url"'],
    ['{"url": "https://a.test/", "mode": "off"}', '"mode"'],
    ['{"tool": "ls", "thread": 7}', '"thread"'],
  ])('the body %s gets 400 and a cause', async (body, cause) => {
    const reply = await gate.send('/v1/check', { body });
    expect(reply).toMatchObject({
      status: 400,
      body: { verdict: 'block', error: expect.stringContaining(cause) },
    });
  });

  test('input that cannot be judged is blocked', async () => {
    expect(await gate.check({ url: 'not a URL' })).toMatchObject({
      verdict: 'block',
      error: expect.any(String),
    });
    const deep = `{"tool": "ls", "args": ${'['.repeat(100_000)}${']'.repeat(100_000)}}`;
    expect((await gate.send('/v1/check', { body: deep })).body.verdict).toBe('block');
    expect((await gate.check(READ)).verdict).toBe('allow');
  });

  test('other routes and methods do not exist', async () => {
    expect((await gate.send('/v1/approve', { body: {} })).status).toBe(404);
    expect((await gate.send('/v1/check')).status).toBe(405);
  });

  test('what it writes is for its owner alone', () => {
    const written = readdirSync(gate.dir).filter((name) => name !== 'gate.yaml');
    expect(written.sort()).toEqual(['asked.json', 'audit.jsonl', 'running.json', 'token']);
    for (const name of written) expect(statSync(join(gate.dir, name)).mode & 0o777).toBe(0o600);
  });
});

describe('starting', () => {
  test('a second gate on the same state is refused', () => {
    const second = runSluice(['gate', '--port', '0', '--state-dir', gate.dir]);
    expect(second).toMatchObject({ status: 2, stderr: expect.stringContaining('already using') });
  });

  test('a port that is taken is named', () => {
    const second = runSluice(['gate', '--port', `${gate.port}`, '--state-dir', join(gate.dir, 'other')]);
    expect(second).toMatchObject({ status: 2, stderr: expect.stringContaining('the port is in use') });
  });

  test('a mistake in the settings is named', () => {
    const file = join(gate.dir, 'wrong.yaml');
    writeFileSync(file, 'tools: [{tool: bash, action: sometimes}]');
    const second = runSluice([
      'gate',
      '--port',
      '0',
      '--state-dir',
      join(gate.dir, 'other'),
      '--config',
      file,
    ]);
    expect(second).toMatchObject({ status: 2, stderr: expect.stringContaining('"tools.0.action"') });
  });
});
