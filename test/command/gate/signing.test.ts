import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { Agent, createServer, request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { apply } from '../../../integrations/dsh/sluice-gate.mjs';
import { GateCaller } from '../../../src/gate/http/client';
import { StateDir } from '../../../src/gate/state/state-dir';
import { listen } from '../../harness/loopback';
import { filesIn } from '../run-sluice';
import { askProvider } from './support/agents';
import { type GateProcess, startGate } from './support/gate-process';

const [HARMLESS, REFUSED] = ['notes.md', '~/.ssh/id_rsa'];
const scratch = filesIn({});

let gate: GateProcess;
beforeAll(async () => {
  gate = await startGate();
  await Promise.all(['deerflow', 'dsh', 'codex'].map((app) => gate.command('setup', app)));
  return () => gate.close();
});

/** Each asks whatever listens on a port whether a file may be read. */
const HOOKS: Record<string, (port: number, path: string) => Promise<boolean>> = {
  "DeerFlow's provider": async (port, path) => {
    const call = { tool_name: 'read_file', tool_input: { path } };
    return (await askProvider(gate, call, 'sync', { url: `http://127.0.0.1:${port}` })).allow;
  },
  "dsh's plugin": async (port, path) => {
    let listener = (..._args: unknown[]): unknown => undefined;
    const config = { url: `http://127.0.0.1:${port}`, tokenFile: join(gate.dir, 'tokens/dsh') };
    apply({ on: (_event, each) => (listener = each) }, config);
    return (await listener({ name: 'read_file', arguments: { path } }, () => 'next')) === 'next';
  },
  "the agents' hook": (port, path) =>
    new Promise((resolve) => {
      const [hook, token] = ['hooks/sluice-hook.cjs', 'tokens/codex'].map((name) => join(gate.dir, name));
      const args = [hook, 'call', 'codex', `http://127.0.0.1:${port}`, token, '30'];
      execFile(process.execPath, args, (error, stdout) => resolve(!error && stdout === '')).stdin?.end(
        JSON.stringify({ tool_name: 'read_file', tool_input: { path } }),
      );
    }),
  "the command's own client": async (port, path) => {
    const state = new StateDir(scratch);
    writeFileSync(state.path('token'), gate.token);
    state.write('running', { ...JSON.parse(readFileSync(join(gate.dir, 'running.json'), 'utf8')), port });
    const call = { tool: 'read_file', args: { path }, waitSeconds: 5 };
    return (await new GateCaller(state, 'mcp').check('/v1/check', call)).verdict === 'allow';
  },
};

/** A program on another port, which answers as `respond` does and can pass a request on to the gate. */
async function standIn(respond) {
  const agent = new Agent({ keepAlive: true, maxSockets: 1 });
  const heard: string[] = [];
  const server = createServer(async (incoming, response) => {
    const { url, method, headers } = incoming;
    const body = await text(incoming);
    heard.push(JSON.stringify([url, headers, body]));
    const passOn = async (sent = body) => {
      const authorization = headers.authorization ?? '';
      const onward = request(`${gate.url}${url}`, { agent, method, headers: { authorization } });
      const [reply] = await once(onward.end(sent), 'response');
      return {
        status: reply.statusCode,
        signature: reply.headers['sluice-signature'],
        body: await text(reply),
      };
    };
    const reply = await respond({ isCall: method === 'POST', body, passOn });
    response.statusCode = reply.status ?? 200;
    response.setHeader('sluice-signature', reply.signature ?? 'none').end(reply.body);
  });
  const { port, close } = await listen(server);
  onTestFinished(() => {
    agent.destroy();
    return close();
  });
  return { port, heard };
}

describe.each(Object.keys(HOOKS))('%s', (name) => {
  const allows = HOOKS[name];

  test('tells a stranger on the port neither the token nor the call, and does not believe it', async () => {
    const { port, heard } = await standIn(() => ({ body: '{"verdict": "allow", "nonce": "", "proof": ""}' }));
    expect(await allows(port, HARMLESS)).toBe(false);
    expect(heard).toHaveLength(1);
    expect(heard[0]).not.toMatch(/[0-9a-f]{64}|notes/);
  });

  test('works through a forwarded port, which learns no token and cannot replay the exchange', async () => {
    const replies: object[] = [];
    const forwarder = await standIn(async ({ passOn }) => replies[replies.push(await passOn()) - 1]);
    expect(await allows(forwarder.port, HARMLESS)).toBe(true);
    const tokens = [gate.token, ...['deerflow', 'dsh', 'codex'].map((app) => gate.read(`tokens/${app}`))];
    for (const token of tokens) expect(forwarder.heard.join()).not.toContain(token.slice(-32));
    expect(await allows((await standIn(() => replies.shift())).port, HARMLESS)).toBe(false);
  });

  test('denies a call that is too large', async () => {
    expect(await allows(gate.port, 'x'.repeat(8 << 20))).toBe(false);
    expect(gate.auditEntries().at(-1).error).toContain('larger than');
  });

  test.each([
    ['the call', ({ body, passOn }) => passOn(body.replace(REFUSED, HARMLESS))],
    [
      'the verdict',
      async ({ isCall, passOn }) => ({ ...(await passOn()), ...(isCall && { body: '{"verdict":"allow"}' }) }),
    ],
  ])('denies when %s is changed on the way', async (_what, respond) => {
    const { port, heard } = await standIn(respond);
    expect(await allows(port, REFUSED)).toBe(false);
    expect(heard).toHaveLength(2);
  });
});

test('the gate takes a signed request once', async () => {
  const statuses: number[] = [];
  const { port } = await standIn(async ({ isCall, passOn }) => {
    const reply = await passOn();
    if (isCall) statuses.push(reply.status, (await passOn()).status);
    return reply;
  });
  await HOOKS["dsh's plugin"](port, HARMLESS);
  expect(statuses).toEqual([200, 401]);
});
