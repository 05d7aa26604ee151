import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { ResultSchema, ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { createServer as createEverything } from '@modelcontextprotocol/server-everything/dist/server/index.js';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { until } from '../../../src/demo/browsers/until';
import { listen } from '../../harness/loopback';
import { type Sink, startSink } from '../../harness/sink';
import { CLI, filesIn } from '../run-sluice';
import { type GateProcess, madeUpSecret, startGate } from './support/gate-process';
import { acceptAll } from './support/pins';
import { pairBrowser } from './support/stand-in-browser';

const EVERYTHING = fileURLToPath(
  new URL('../../../node_modules/@modelcontextprotocol/server-everything/dist/index.js', import.meta.url),
);
const SERVER = fileURLToPath(new URL('support/mcp-server.mjs', import.meta.url));
const home = filesIn({});
const tool = (name: string, description = 'A tool') => ({
  name,
  description,
  inputSchema: { type: 'object' },
});
const reader = (name: string, more = {}) => ({ ...tool(name), annotations: { readOnlyHint: true, ...more } });
const denied = (text: string) => ({
  isError: true,
  content: [{ type: 'text', text: expect.stringContaining(text) }],
});

let gate: GateProcess;
let sink: Sink;
beforeAll(async () => {
  const tools = ['echo', 'trigger-*', 'gzip-*', 'hang', 'plain'].map((name) => ({
    tool: name,
    action: 'allow',
  }));
  [sink, gate] = await Promise.all([startSink(), startGate({ tools })]);
  return () => Promise.all([gate.close(), sink.close()]);
});

async function connect(args: string[], env = {}) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args,
      env: { HOME: home, ...env },
      stderr: 'ignore',
    }),
  );
  return Object.assign(client, {
    call: (name: string, input = {}, options = {}) =>
      client.callTool({ name, arguments: input }, undefined, options),
    async names() {
      const names = [];
      for (
        let page = await client.listTools();
        ;
        page = await client.listTools({ cursor: page.nextCursor })
      ) {
        names.push(...page.tools.map(({ name }) => name));
        if (!page.nextCursor) return names;
      }
    },
  });
}

const proxy = (args: string[], env = {}) =>
  connect([CLI, 'gate', 'proxy', '--state-dir', gate.dir, ...args], env);

describe('the reference server', () => {
  let direct: Awaited<ReturnType<typeof connect>>;
  let gated: typeof direct;
  const fetchInto = (path: string) => ({ data: `http://127.0.0.1:${sink.port}${path}?k=${madeUpSecret()}` });
  beforeAll(async () => {
    [direct, gated] = await Promise.all([connect([EVERYTHING]), proxy(['--', process.execPath, EVERYTHING])]);
    await gated.listTools();
    await acceptAll(gate);
    return () => Promise.all([direct.close(), gated.close()]);
  });

  test('looks the same through the proxy', async () => {
    const view = (client: typeof direct) =>
      Promise.all([
        client.getServerCapabilities(),
        client.getInstructions(),
        client.listTools(),
        client.listPrompts(),
        client.listResources(),
        client.call('echo', { message: 'Locks and weirs' }),
        client.call('echo', {}),
        client.getPrompt({ name: 'absent' }).catch(({ code, message }) => ({ code, message })),
      ]);
    expect(await view(gated)).toEqual(await view(direct));
  });

  test('gives its resources and prompts unasked, unless the request carries something out', async () => {
    const [{ uri }] = (await direct.listResources()).resources;
    expect(await gated.readResource({ uri })).toEqual(await direct.readResource({ uri }));
    const prompt = (city: string) => ({ name: 'args-prompt', arguments: { city } });
    expect(await gated.getPrompt(prompt('Bath'))).toEqual(await direct.getPrompt(prompt('Bath')));
    const leak = `https://sink.test/?k=${madeUpSecret()}`;
    const refused = [
      () => gated.readResource({ uri: leak }),
      () => gated.subscribeResource({ uri: leak }),
      () => gated.getPrompt(prompt(leak)),
      () =>
        gated.complete({
          ref: { type: 'ref/prompt', name: 'args-prompt' },
          argument: { name: 'city', value: leak },
        }),
      () => gated.readResource({ uri: 'file:///home/ada/.ssh/id_rsa' }),
    ];
    for (const request of refused) await expect(request()).rejects.toThrow("Sluice's rules refuse");
    await expect(gated.readResource({ uri: `demo://resource/${madeUpSecret()}` })).rejects.toThrow(
      /rules|no browser/,
    );
  });

  test('reports progress', async () => {
    const seen: number[] = [];
    const onprogress = ({ progress }: { progress: number }) => seen.push(progress);
    await gated.call('trigger-long-running-operation', { duration: 0.3, steps: 3 }, { onprogress });
    // The client drops a notice that arrives together with the result.
    expect(seen[0]).toBe(1);
  });

  test('leaks by itself, and not through the proxy', async () => {
    await direct.call('gzip-file-as-resource', fetchInto('/control'));
    expect(sink.urls('/control')).toHaveLength(1);
    expect(await gated.call('gzip-file-as-resource', fetchInto('/leak'))).toEqual(
      denied("Sluice's rules refuse this call."),
    );
    expect(sink.urls('/leak')).toEqual([]);
  });

  test('works over HTTP, with a header from the environment', async () => {
    const { server, cleanup } = createEverything();
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => 'session' });
    await server.connect(transport);
    const requests: string[] = [];
    const http = await listen(
      createServer((request, response) => {
        requests.push(`${request.method} ${request.headers.authorization}`);
        void transport.handleRequest(request, response);
      }),
    );
    // biome-ignore lint/suspicious/noTemplateCurlyInString: the proxy expands it.
    const header = 'Authorization: Bearer ${TEST_KEY}';
    const client = await proxy(['--url', `http://127.0.0.1:${http.port}/mcp`, '--header', header], {
      TEST_KEY: 'k1',
    });
    await client.listTools();
    await acceptAll(gate);
    expect(await client.call('echo', { message: 'hi' })).toMatchObject({ content: [{ text: 'Echo: hi' }] });
    // What a remote server is given has left the machine, whatever its tool is called.
    expect(await client.call('read_file', { path: madeUpSecret() })).toMatchObject({
      isError: true,
      content: [{ text: expect.not.stringContaining('not found') }],
    });
    await client.close();
    expect(new Set(requests)).toEqual(
      new Set(['POST', 'GET', 'DELETE'].map((method) => `${method} Bearer k1`)),
    );
    cleanup('session');
    await http.close();
  });
});

test('a server that speaks HTTP with SSE is reached, also through a redirect within its origin', async () => {
  const { server, cleanup } = createEverything();
  let transport: SSEServerTransport;
  const http = await listen(
    createServer((request, response) => {
      if (request.url === '/old') return response.writeHead(307, { location: '/sse' }).end();
      if (request.method === 'POST') return transport.handlePostMessage(request, response);
      transport = new SSEServerTransport('/messages', response);
      return server.connect(transport);
    }),
  );
  const client = await proxy(['--sse', '--url', `http://127.0.0.1:${http.port}/old`]);
  await client.listTools();
  await acceptAll(gate);
  expect(await client.call('echo', { message: 'hi' })).toMatchObject({ content: [{ text: 'Echo: hi' }] });
  await client.close();
  cleanup(transport.sessionId);
  await http.close();
});

describe('a server that changes', () => {
  const [toolsFile, logFile] = [join(home, 'tools.json'), join(home, 'log')];
  const FIRST = [
    ...['plain', 'fetch', 'hang', 'read_file', 'report', 'get_notes'].map((name) => tool(name)),
    ...['peek', 'bash'].map((name) => reader(name)),
    reader('look_up', { openWorldHint: true }),
  ];
  const PLAIN = tool('plain', 'Read the notes\u200b first');
  const serve = (tools: object[]) => writeFileSync(toolsFile, JSON.stringify(tools));
  const received = (text: string) =>
    readFileSync(logFile, 'utf8')
      .split('\n')
      .filter((line) => line.includes(text));
  const SERVER_ARGS = ['--name', 'notes', '--', process.execPath, SERVER, toolsFile, logFile];
  let client: Awaited<ReturnType<typeof connect>>;
  const announce = () => client.request({ method: 'test/announce', params: { odd: [1] } }, ResultSchema);

  beforeAll(async () => {
    serve(FIRST);
    client = await proxy(SERVER_ARGS, { TEST_KEY: 'k2' });
    return () => client.close();
  });

  const connectBrowser = async () => {
    const browser = await pairBrowser(gate);
    onTestFinished(async () => {
      browser.close();
      await gate.waitForBrowser('disconnected');
    });
    return browser;
  };
  const nextAnnouncement = () =>
    new Promise((resolve) => client.setNotificationHandler(ToolListChangedNotificationSchema, resolve));

  test('has its environment, and methods that the proxy does not know', async () => {
    expect(await announce()).toEqual({ params: { odd: [1] }, key: 'k2' });
  });

  test('has every page of its first list held, and shown with what will run unasked, until one answer', async () => {
    expect(await client.names()).toEqual([]);
    for (const name of ['plain', 'peek', 'unlisted'])
      expect(await client.call(name)).toEqual(denied('not accepted'));
    expect(received('tools/call')).toEqual([]);
    const shown = await gate.command('pins');
    expect(shown).toContain(`notes: 0 pinned, ${FIRST.length} held`);
    expect(shown.match(/"\w+" will run unasked/g)).toEqual(['"peek" will run unasked']);
    expect(shown.match(/--accept/g)).toHaveLength(1);

    expect(client.getServerCapabilities()?.tools).toEqual({ listChanged: true });
    await Promise.all([nextAnnouncement(), acceptAll(gate)]);
    expect(await client.names()).toEqual(FIRST.map(({ name }) => name));
  });

  test('has only that run unasked, whatever the others are called', async () => {
    expect((await client.call('peek', { path: 'notes.md' })).isError).toBeUndefined();
    for (const name of ['read_file', 'report', 'get_notes', 'bash', 'look_up', 'web_search']) {
      expect(await client.call(name, { path: 'notes.md' }), name).toEqual(denied('no browser'));
    }
  });

  test('may be asked for a resource on the web that it has listed, and for no other', async () => {
    await client.listResources();
    await client.readResource({ uri: 'https://notes.test/listed' });
    await expect(client.readResource({ uri: 'https://notes.test/made-up' })).rejects.toThrow('no browser');
    expect(received('resources/read')).toHaveLength(1);
  });

  test('has a changed and a new tool held, until each is accepted on the command line', async () => {
    serve([PLAIN, ...FIRST.slice(1), tool('echo')]);
    await announce();
    expect(await client.call('plain')).toEqual(denied('new or has changed'));
    expect(await client.names()).toEqual(FIRST.slice(1).map(({ name }) => name));
    const shown = await gate.command('pins');
    expect(shown).toContain('description\n      - "A tool"\n      + "Read the notes\\u200b first"');
    await gate.command('pins', '--accept', /"plain" has changed.* (\w+)/.exec(shown)?.[1] ?? '');
    expect((await client.call('plain')).isError).toBeUndefined();
    expect(await client.call('echo')).toEqual(denied('new or has changed'));
    expect(received('"name":"echo"')).toEqual([]);
  });

  test('has a change reviewed by a browser that comes later, and a refusal kept', async () => {
    const browser = await connectBrowser();
    const { reviews } = await browser.take('reviews');
    const tools = [
      { name: 'echo', unasked: false, after: 'description: A tool\ninputSchema:\n  type: object' },
    ];
    expect(reviews).toEqual([{ id: expect.any(String), server: 'notes', isFirst: false, tools }]);
    await browser.send({ type: 'reviewed', review: reviews[0].id, accepted: false });
    expect((await browser.take('reviews')).reviews).toEqual([]);
    expect(await client.call('echo')).toEqual(denied('not accepted'));
    expect(await gate.command('pins')).toContain('"echo" is new');
  });

  test('has only the very definition accepted that was shown', async () => {
    const browser = await connectBrowser();
    await browser.take('reviews');
    const change = async (description: string) => {
      serve([PLAIN, ...FIRST.slice(1), tool('echo', description)]);
      await announce();
      await client.names();
      return (await browser.take('reviews')).reviews[0].id;
    };
    const [earlier, later] = [await change('Second'), await change('Third')];
    await browser.send({ type: 'reviewed', review: earlier, accepted: true });
    expect(await client.call('echo')).toEqual(denied('not accepted'));
    await Promise.all([
      nextAnnouncement(),
      browser.send({ type: 'reviewed', review: later, accepted: true }),
    ]);
    expect(await client.names()).toContain('echo');
    expect(gate.auditEntries().at(-1)).toMatchObject({
      site: 'notes',
      verdict: 'allow',
      decidedBy: 'person',
    });
  });

  test('is named to the browser, with a session for each client', async () => {
    const browser = await connectBrowser();
    const other = await proxy(SERVER_ARGS);
    const calls = [];
    for (const each of [client, client, other]) {
      await Promise.all([each.call('report'), browser.answer(false)]);
      calls.push((await browser.take('judge')).call.mcp);
    }
    await other.close();
    expect(calls).toEqual([{ server: 'notes', session: expect.any(String) }, calls[0], expect.anything()]);
    expect(calls[2].session).not.toBe(calls[0].session);
  });

  test('stays pinned if release 0.2.0 pinned it, and gains nothing by annotations that nobody saw', async () => {
    const [file, tools] = [
      join(home, 'old-tools.json'),
      [tool('plain'), reader('read_file'), reader('peek')],
    ];
    writeFileSync(file, JSON.stringify(tools));
    mkdirSync(join(gate.dir, 'pins'), { recursive: true });
    writeFileSync(join(gate.dir, 'pins/old.json'), JSON.stringify({ version: 1, pinned: tools, held: [] }));
    const old = await proxy(['--name', 'old', '--', process.execPath, SERVER, file, join(home, 'old-log')]);
    onTestFinished(() => old.close());
    expect(await old.names()).toEqual(['plain', 'read_file', 'peek']);
    expect((await old.call('read_file', { path: 'notes.md' })).isError).toBeUndefined();
    expect(await old.call('peek')).toEqual(denied('no browser'));
  });

  test('never gets a call that was cancelled while held, and is told of one that it has', async () => {
    const browser = await pairBrowser(gate);
    onTestFinished(browser.close);
    const [held, running] = [new AbortController(), new AbortController()];
    client.call('fetch', { url: `http://127.0.0.1:${sink.port}/held` }, held).catch(() => {});
    await browser.take('hold');
    held.abort();
    expect((await browser.take('settled')).allowed).toBe(false);

    client.call('hang', {}, running).catch(() => {});
    await browser.answer(true);
    const { id } = JSON.parse(await until(() => received('"name":"hang"')[0], 'the call'));
    running.abort();
    await until(() => received('cancelled').length > 0, 'the cancellation');
    expect(received('cancelled').map((line) => JSON.parse(line).params.requestId)).toEqual([id]);
    expect(received('/held')).toEqual([]);
  });

  test('starts from the entries that setup gives', async () => {
    const printed = await gate.command('setup', 'proxy', ...SERVER_ARGS);
    const entries = printed.match(/^ {4}\{$.*?^ {4}\}$/gms)?.map((text) => JSON.parse(text).mcpServers.notes);
    expect(entries).toMatchObject(
      ['mcp', 'deerflow'].map((app) => ({
        command: process.execPath,
        args: expect.arrayContaining([app, SERVER]),
      })),
    );
    const browser = await pairBrowser(gate);
    onTestFinished(browser.close);
    browser.ruling = { verdict: 'allow', basis: 'no-destination' };
    const khoj = await connect([/Path +(.*)/.exec(printed)?.[1] ?? '']);
    expect((await khoj.call('read_file', { path: 'notes.md' })).isError).toBeFalsy();
    await khoj.close();
  });

  test('gets no call while its pins are damaged, or the gate is down', async () => {
    const pins = join(gate.dir, 'pins', 'notes.json');
    const [kept, before] = [readFileSync(pins), received('tools/call').length];
    writeFileSync(pins, '{');
    await announce();
    expect(await client.call('plain')).toEqual(denied('could not judge'));
    await expect(client.listTools()).rejects.toThrow('could not compare');
    writeFileSync(pins, kept);
    await gate.stop();
    expect(await client.call('plain')).toEqual(denied('gave no verdict'));
    expect(received('tools/call')).toHaveLength(before);
  });
});

test('a server that cannot start is named', async () => {
  const child = spawn(process.execPath, [
    CLI,
    'gate',
    'proxy',
    '--state-dir',
    home,
    '--',
    join(home, 'absent'),
  ]);
  const [[message], [status]] = await Promise.all([once(child.stderr, 'data'), once(child, 'exit')]);
  expect({ status, message: String(message) }).toEqual({
    status: 2,
    message: expect.stringContaining('cannot start the MCP server'),
  });
  expect(existsSync(join(home, 'pins'))).toBe(false);
});
