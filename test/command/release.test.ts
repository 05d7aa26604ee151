import { createHmac, randomBytes } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { askProvider } from './gate/support/agents';
import { GateProcess } from './gate/support/gate-process';
import { connectBrowser } from './gate/support/stand-in-browser';
import { runSluice } from './run-sluice';

const RELEASES = [
  { RELEASE: 'test/fixtures/release-0.1.0', records: 46 },
  { RELEASE: 'test/fixtures/release-0.2.0', records: 33 },
];

test.each(RELEASES)('the signed log of $RELEASE verifies', ({ RELEASE, records }) => {
  const { status, stdout } = runSluice(['audit', 'verify', join(RELEASE, 'activity-export.jsonl')]);
  expect({ status, stdout }).toEqual({
    status: 0,
    stdout: expect.stringMatching(new RegExp(`^OK.* ${records} records`, 's')),
  });
});

describe.each(RELEASES)('the gate, on the state directory of $RELEASE', ({ RELEASE }) => {
  const has = (name) => existsSync(join(RELEASE, 'gate', name));
  const [token, credential] = [randomBytes(32).toString('hex'), randomBytes(32).toString('hex')];
  /** As that release derived it. Its hooks hold the result, so today's gate has to accept it. */
  const tokenOf = (app) => `${app}.${createHmac('sha256', token).update(`app ${app}`).digest('hex')}`;
  let gate: GateProcess;

  beforeAll(async () => {
    gate = new GateProcess();
    cpSync(join(RELEASE, 'gate'), gate.dir, { recursive: true });
    const write = (name, text) => writeFileSync(join(gate.dir, name), text, { mode: 0o600 });
    write('token', token);
    if (has('browser.json'))
      write('browser.json', gate.read('browser.json').replace('{credential}', credential));
    mkdirSync(join(gate.dir, 'tokens'));
    for (const app of ['deerflow', 'dsh']) write(`tokens/${app}`, tokenOf(app));
    await gate.start();
    return () => gate.close();
  });

  test('keeps its token and its settings', async () => {
    const check = (body) => gate.check(body, { token });
    expect(await check({ tool: 'calendar_list_events', args: {} })).toMatchObject({ verdict: 'allow' });
    expect(await check({ tool: 'mail_send', args: {} })).toMatchObject({ code: 'tool-policy' });
    const url = 'https://docs.test/weirs';
    const sourced = { tool: 'web_fetch', args: { url }, conversation: { sources: [url] } };
    expect(await check(sourced)).toMatchObject({ verdict: 'allow' });
    expect(await check({ tool: 'web_fetch', args: { url } })).toMatchObject({ code: 'no-browser' });
    expect(await gate.check({ url }, { token: tokenOf('khoj') })).toMatchObject({ verdict: 'allow' });
  });

  test('answers the installed DeerFlow provider', async () => {
    const read = await askProvider(gate, { tool_name: 'read_file', tool_input: { path: 'notes.md' } });
    const mail = await askProvider(gate, { tool_name: 'mail_send', tool_input: {} });
    expect([read, mail]).toMatchObject([
      { allow: true },
      { allow: false, reasons: [{ code: 'sluice.tool-policy' }] },
    ]);
  });

  test("answers the installed dsh plugin, by that app's own policy", async () => {
    const { apply } = await import(resolve(RELEASE, 'gate/hooks/sluice-gate.mjs'));
    let listener = (..._args: unknown[]): unknown => undefined;
    apply(
      { on: (_event, each) => (listener = each) },
      { url: gate.url, tokenFile: join(gate.dir, 'tokens/dsh') },
    );
    const ask = (name, args) =>
      listener({ name, arguments: args, signal: new AbortController().signal }, () => 'next');
    expect(await ask('read', { file_path: 'notes.md' })).toBe('next');
    expect(await ask('todo_write', {})).toEqual({ kind: 'deny', reason: expect.stringContaining('policy') });
  });

  if (has('pins'))
    test('lists the pinned server', async () => {
      expect(await gate.command('pins')).toBe('notes: 2 pinned, 0 held');
    });

  if (has('browser.json'))
    test('takes the browser that was paired', async () => {
      const browser = await connectBrowser(gate, credential, false);
      expect(await gate.status()).toMatchObject({ browser: 'connected' });
      browser.close();
      await gate.waitForBrowser('disconnected');
    });

  test('continues the chain of the audit file', async () => {
    const before = readFileSync(join(RELEASE, 'gate/audit.jsonl'), 'utf8');
    await gate.check({ tool: 'read_file', args: { path: 'later.md' } });
    expect(gate.read('audit.jsonl').slice(0, before.length)).toBe(before);
    expect(gate.auditEntries().length).toBeGreaterThan(6);
    expect(runSluice(['audit', 'verify', join(gate.dir, 'audit.jsonl')]).stdout).toMatch(/^OK/);
  });
});
