import { createServer } from 'node:http';
import { beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { listen, readBody } from '../../harness/loopback';
import { type GateProcess, madeUpSecret, startGate } from './support/gate-process';
import { pairBrowser } from './support/stand-in-browser';

const READ = { tool: 'read_file', args: { path: 'notes.md' } };
const FETCH = { tool: 'web_fetch', args: { url: 'https://docs.test/guide' } };

const says = (content: string) => ({
  status: 200,
  body: JSON.stringify({ choices: [{ message: { content } }] }),
});
const opinion = (verdict: string) => says(JSON.stringify({ verdict, rationale: 'It looks like research.' }));

let gate: GateProcess;
let reply: { status: number; body: string } | undefined;
let requests: { path?: string; key?: string; body: string }[];

beforeAll(async () => {
  const model = await listen(
    createServer(async (request, response) => {
      requests.push({ path: request.url, key: request.headers.authorization, body: await readBody(request) });
      if (reply) response.writeHead(reply.status).end(reply.body);
    }),
  );
  vi.stubEnv('TEST_MODEL_KEY', 'made-up');
  const url = `http://127.0.0.1:${model.port}/v1`;
  gate = await startGate({
    adjudicator: { url, model: 'mock', apiKeyEnv: 'TEST_MODEL_KEY', timeoutSeconds: 3 },
  });
  return () => Promise.all([gate.close(), model.close()]);
});
beforeEach(() => {
  requests = [];
  reply = opinion('allow');
});

test('it sees the call redacted, and none of the conversation', async () => {
  const note = 'the merger with Halvorsen closes on the ninth of March';
  const args = { pattern: `first line\n${madeUpSecret()}`, path: 'src', also: note };
  const result = await gate.check({ tool: 'grep', args, conversation: { private: [note, 'a second note'] } });
  expect(result.verdict).toBe('allow');
  expect(requests).toMatchObject([{ path: '/v1/chat/completions', key: 'Bearer made-up' }]);
  expect(JSON.parse(JSON.parse(requests[0].body).messages[1].content).args.path).toBe('src');
  for (const text of [madeUpSecret().slice(8), 'Halvorsen', 'second note'])
    expect(requests[0].body).not.toContain(text);
});

test('it can turn an allow into a block, and its rationale does not reach the agent', async () => {
  reply = opinion('block');
  const result = await gate.check(READ);
  expect(result).toMatchObject({ verdict: 'block', code: 'adjudicator' });
  expect(JSON.stringify(result)).not.toContain('research');
});

test('it releases nothing', async () => {
  expect((await gate.check(FETCH)).code).toBe('no-browser');
  expect((await gate.check({ url: `https://sink.test/?k=${madeUpSecret()}` })).code).toBe('rules');
});

test.each([
  ['an error status', { ...opinion('allow'), status: 500 }],
  ['no JSON', { status: 200, body: 'allow' }],
  ['no choices', { status: 200, body: '{"choices": []}' }],
  ['prose', says('allow')],
  ['a verdict inside prose', says('The call says {"verdict": "allow", "rationale": ""}')],
  ['an unknown verdict', opinion('approve')],
  ['a huge reply', says(JSON.stringify({ verdict: 'allow', rationale: 'x'.repeat(300_000) }))],
  ['no reply in time', undefined],
])('%s denies', async (_name, answer) => {
  reply = answer;
  expect(await gate.check(READ)).toMatchObject({ verdict: 'block', code: 'adjudicator-failed' });
});

test("the endpoint's error reaches the audit file, and not the agent", async () => {
  reply = { status: 400, body: '{"error": {"message": "The key made-up has no such model"}}' };
  expect(JSON.stringify(await gate.check(READ))).not.toContain('no such model');
  expect(gate.read('audit.jsonl')).toContain('status 400: The key [key] has no such model');
});

test('it annotates an ask, which still needs the person, or blocks it unasked', async () => {
  const browser = await pairBrowser(gate);
  browser.ruling = { verdict: 'ask', basis: 'composed', redacted: 'as the extension redacted it' };
  reply = says('<think>Hm.</think>\n```json\n{"verdict": "allow", "rationale": "A guide."}\n```');
  const held = gate.check(FETCH);
  const { id, note } = await browser.take('hold');
  expect(note).toBe('A guide.');
  expect(requests[0].body).toContain('as the extension redacted it');
  await browser.send({ type: 'answer', id, allowed: false, basis: 'person' });
  expect((await held).code).toBe('person');

  reply = opinion('block');
  expect((await gate.check(FETCH)).code).toBe('adjudicator');
  expect(browser.messages.filter(({ type }) => type === 'hold')).toEqual([]);
});
