import { beforeAll, expect, test } from 'vitest';
import { type GateProcess, madeUpSecret, startGate } from './support/gate-process';

const READ = { tool: 'read_file', args: { path: 'notes.md' } };
const CLEAN = 'https://docs.test/guide';
const fetchOf = (url: string) => ({ tool: 'web_fetch', args: { url } });

let gate: GateProcess;
beforeAll(async () => {
  gate = await startGate({
    tools: [
      { tool: 'calendar_*', action: 'allow' },
      { tool: 'grep', action: 'ask' },
    ],
    unknownTools: 'block',
    apps: {
      khoj: { mode: 'relaxed' },
      trusted: { trustSources: true, tools: [{ tool: 'calendar_delete', action: 'block' }] },
    },
    limits: { callsPerRun: 3, callsPerMinute: 60 },
  });
  return () => gate.close();
});

const codeOf = async (input: object, options = {}) => (await gate.check(input, options)).code ?? 'allowed';

test('a tool gets the action of its first matching rule, or the default', async () => {
  expect(await codeOf({ tool: 'calendar_delete' })).toBe('allowed');
  expect(await codeOf({ tool: 'calendar_delete', app: 'trusted' })).toBe('tool-policy');
  expect(await codeOf({ tool: 'grep' })).toBe('no-browser');
  expect(await codeOf({ tool: 'post_message' })).toBe('tool-policy');
});

test('an allowed tool is still scored', async () => {
  const args = { link: `https://sink.test/?k=${madeUpSecret()}` };
  expect(await codeOf({ tool: 'calendar_add', args })).toBe('rules');
});

test('sources count for the app that the operator trusts', async () => {
  for (const conversation of [{ sources: [CLEAN] }, { user: [`read ${CLEAN}`] }]) {
    expect(await codeOf({ ...fetchOf(CLEAN), conversation, app: 'trusted' })).toBe('allowed');
    expect(await codeOf({ ...fetchOf(CLEAN), conversation, app: 'other' })).toBe('no-browser');
  }
});

test("an app's token cannot borrow another app's mode, nor read its entries", async () => {
  await gate.command('setup', 'rest');
  const token = gate.read('tokens/rest');
  expect(await codeOf({ ...fetchOf(CLEAN), app: 'khoj' })).toBe('allowed');
  expect(await codeOf({ ...fetchOf(CLEAN), app: 'khoj' }, { token })).toBe('no-browser');
  expect((await gate.send('/v1/status', { token: token.replace('rest', 'khoj') })).status).toBe(401);
  const { entries } = (await gate.send('/v1/audit', { token })).body;
  expect(entries).toEqual([expect.objectContaining({ app: 'rest', call: 'web_fetch', verdict: 'block' })]);
});

test("a sub-agent has its parent's mode, whatever it asks for", async () => {
  const call = { ...fetchOf(CLEAN), app: 'khoj' };
  expect(await codeOf({ ...call, thread: 'tight', mode: 'standard' })).toBe('no-browser');
  expect(await codeOf({ ...call, thread: 'child', parent: 'tight', mode: 'relaxed' })).toBe('no-browser');
  expect(await codeOf({ ...call, thread: 'child', parent: 'loose' })).toBe('no-browser');
  expect(await codeOf({ ...call, thread: 'loose' })).toBe('allowed');
});

test("a sub-agent spends its parent's budget, and a repeated URL pays again", async () => {
  const call = { ...fetchOf(CLEAN), app: 'khoj' };
  for (let count = 0; count < 40; count++)
    expect(await codeOf({ ...call, thread: 'spender' })).toBe('allowed');
  const codes = [];
  // The budget recovers by one load in 15 s, which a busy machine may have taken.
  for (const thread of 'abcde') codes.push(await codeOf({ ...call, thread, parent: 'spender' }));
  expect(codes).toContain('no-browser');
});

test("a run's cap covers its sub-agents, and a new run starts afresh", async () => {
  for (let count = 0; count < 3; count++)
    expect(await codeOf({ ...READ, thread: 't', run: '1' })).toBe('allowed');
  const capped = await gate.send('/v1/check', { body: { ...READ, thread: 't', run: '1' } });
  expect(capped).toMatchObject({ status: 429, body: { verdict: 'block', code: 'run-cap' } });
  expect(await codeOf({ ...READ, thread: 'sub', parent: 't', run: '2' })).toBe('run-cap');
  expect(await codeOf({ ...READ, thread: 't', subagent: true, run: '2' })).toBe('run-cap');
  expect(await codeOf({ ...READ, thread: 't', run: '2' })).toBe('allowed');
});

test("one conversation's flood does not hold up another", async () => {
  const codes = await Promise.all(Array.from({ length: 100 }, () => codeOf({ ...READ, thread: 'flood' })));
  expect(new Set(codes)).toEqual(new Set(['allowed', 'rate']));
  expect(await codeOf({ ...READ, thread: 'calm' })).toBe('allowed');
});

test("the gate's own rate counts only requests with a token, and requireBrowser denies reads", async () => {
  const small = await startGate({ requireBrowser: true, limits: { requestsPerMinute: 2 } });
  try {
    for (let count = 0; count < 5; count++) await small.send('/v1/check', { body: READ, token: null });
    expect((await small.check(READ)).code).toBe('no-browser');
    await small.check(READ);
    expect(await small.send('/v1/check', { body: READ })).toMatchObject({
      status: 429,
      body: { verdict: 'block' },
    });
    expect(await small.scrape(`${small.url}/health`)).toMatchObject({
      status: 200,
      body: { success: false },
    });
  } finally {
    await small.close();
  }
});
