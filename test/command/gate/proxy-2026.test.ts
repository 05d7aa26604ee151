import { createServer as createHttpServer } from 'node:http';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { until } from '../../../src/demo/browsers/until';
import { listen } from '../../harness/loopback';
import { CLI } from '../run-sluice';
import { type GateProcess, madeUpSecret, startGate } from './support/gate-process';
import { createServer } from './support/mcp-2026-server.mjs';
import { acceptAll } from './support/pins';
import { pairBrowser } from './support/stand-in-browser';

const support = (name: string) => fileURLToPath(new URL(`support/${name}`, import.meta.url));
const EVERYTHING = support('../../../../node_modules/@modelcontextprotocol/server-everything/dist/index.js');
const ran = (name: string) => ({ content: [{ type: 'text', text: `ran ${name}` }] });

let gate: GateProcess;
let url = '';
const log: string[] = [];
beforeAll(async () => {
  const handler = createMcpHandler(() => createServer((event) => log.push(event)), { legacy: 'reject' });
  const http = await listen(
    createHttpServer(async (request, response) => {
      const hungUp = new AbortController();
      response.on('close', () => hungUp.abort());
      const { method, headers } = request;
      const body = method === 'POST' ? await buffer(request) : undefined;
      const reply = await handler.fetch(new Request(url, { method, headers, body, signal: hungUp.signal }));
      response.writeHead(reply.status, Object.fromEntries(reply.headers));
      if (reply.body)
        Readable.fromWeb(reply.body)
          .on('error', () => {})
          .pipe(response);
      else response.end();
    }),
  );
  url = `http://127.0.0.1:${http.port}/mcp`;
  gate = await startGate();
  return () => Promise.all([gate.close(), http.close()]);
});

async function connect(words: string[], options = {}) {
  const client = new Client(
    { name: 'test', version: '1' },
    { versionNegotiation: { mode: { pin: '2026-07-28' } }, ...options },
  );
  const args = [CLI, 'gate', '--state-dir', gate.dir, ...words];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, stderr: 'ignore' }));
  return client;
}

describe.each([
  ['standard input and output', () => ['--', process.execPath, support('mcp-2026-server.mjs')]],
  ['HTTP', () => ['--url', url]],
])('revision 2026-07-28 over %s', (over, server) => {
  let client: Client;
  let announced: string[] = [];
  beforeAll(async () => {
    const onChanged = (_error, tools) => (announced = tools.map(({ name }) => name));
    client = await connect(['proxy', ...server()], {
      capabilities: { elicitation: { form: {} } },
      listChanged: { tools: { onChanged } },
    });
    client.setRequestHandler('elicitation/create', () => ({ action: 'accept', content: {} }));
    return () => client.close();
  });

  test('tells a subscriber when the first list is accepted, though the server says that it never changes', async () => {
    expect((await client.listTools()).tools).toEqual([]);
    await acceptAll(gate);
    await until(() => announced.length > 0, 'the new list');
    expect(announced).toEqual(['weather', 'hang', 'book']);
  });

  test.each(['north', ' Zürich'])(
    'runs a read with the argument %j, which HTTP repeats in a header',
    async (region) => {
      expect(await client.callTool({ name: 'weather', arguments: { region } })).toMatchObject(ran('weather'));
    },
  );

  test("denies in a form that passes the client's validation", async () => {
    const result = await client.callTool({
      name: 'weather',
      arguments: { region: `https://sink.test/?k=${madeUpSecret()}` },
    });
    expect(result).toMatchObject({ isError: true, content: [{ text: "Sluice's rules refuse this call." }] });
  });

  test.runIf(over === 'HTTP')('cancels by hanging up', async () => {
    const stop = new AbortController();
    client.callTool({ name: 'hang', arguments: {} }, { signal: stop.signal }).catch(() => {});
    await until(() => log.includes('hang'), 'the call');
    stop.abort();
    await until(() => log.includes('cancelled'), 'the cancellation');
  });

  test('asks once about a call that the server has the client repeat with more input', async () => {
    const browser = await pairBrowser(gate);
    onTestFinished(async () => {
      browser.close();
      await gate.waitForBrowser('disconnected');
    });
    const call = { name: 'book', arguments: { seats: 2 } };
    const [result] = await Promise.all([client.callTool(call), browser.answer(true)]);
    expect(result).toMatchObject(ran('book'));
    const [again] = await Promise.all([
      client.callTool({ ...call, requestState: 'asked', inputResponses: {} }),
      browser.answer(false),
    ]);
    expect(again.isError).toBe(true);
  });

  test('does not repeat it once there is a lockdown', async () => {
    const browser = await pairBrowser(gate);
    const lockDown = async (lockdown: boolean) => {
      await browser.send({ type: 'state', lockdown });
      await until(async () => (await gate.status()).lockdown === lockdown, 'the switch');
    };
    onTestFinished(async () => {
      await lockDown(false);
      browser.close();
      await gate.waitForBrowser('disconnected');
    });
    client.setRequestHandler('elicitation/create', async () => {
      browser.ruling = { verdict: 'block', basis: 'lockdown' };
      await lockDown(true);
      return { action: 'accept', content: {} };
    });
    const [result] = await Promise.all([client.callTool({ name: 'book' }), browser.answer(true)]);
    expect(result).toMatchObject({ isError: true, content: [{ text: expect.stringContaining('lockdown') }] });
  });
});

test('a client that tries the new revision first falls back to an older server', async () => {
  const client = await connect(['proxy', '--', process.execPath, EVERYTHING], {
    versionNegotiation: { mode: 'auto' },
  });
  onTestFinished(() => client.close());
  await client.listTools();
  await acceptAll(gate);
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain('echo');
});

test("the gate's own MCP server speaks it too", async () => {
  const client = await connect(['mcp']);
  onTestFinished(() => client.close());
  const result = await client.callTool({
    name: 'check',
    arguments: { tool: 'read_file', args: { path: 'a.md' } },
  });
  expect(result.structuredContent).toEqual({ verdict: 'allow' });
});
