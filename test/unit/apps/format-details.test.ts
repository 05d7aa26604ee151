import { EventType } from '@ag-ui/client';
import * as v from 'valibot';
import { describe, expect, it, vi } from 'vitest';
import { isAppApi } from '../../../src/apps/app-api';
import { threadAt } from '../../../src/content/conversation/thread-address';
import { USER_ORIGIN } from '../../../src/engine/conversation/origin';
import { parseProfile } from '../../../src/policy/settings/profile';
import { SiteSchema } from '../../../src/policy/settings/site';
import { DECLARED, search, sse } from '../../wire/actions';
import { langGraphRun } from '../../wire/langgraph';
import { libreChatStream } from '../../wire/librechat';
import { openWebUiEvent, openWebUiEvents, pageCitation } from '../../wire/open-webui';
import { socketFrames, streamed } from './format-wires';
import { deerflow, exchange, playWith } from './play';

const FOUND = 'https://img.example/otter.png';
const EVIL = 'https://evil.example/p.png';
const play = (...parts) => playWith({ tools: DECLARED }, ...parts);
const changed = ({ of }) => of('coverage').some(({ part }) => part === 'format');

const aiCall = {
  type: 'tool-input-available',
  toolCallId: 'c',
  toolName: 'lookup',
  input: { query: 'otters' },
};
const aiResult = (output: unknown = [{ url: FOUND }]) => ({
  type: 'tool-output-available',
  toolCallId: 'c',
  output,
});
const aiSdk = (events: unknown[], more: object = { version: 'v1' }, body: object = {}) =>
  streamed(
    '/api/chat',
    body,
    [{ type: 'start' }, ...events].map((event) => sse(event)),
    more,
  );
const RUN = { type: 'RUN_STARTED', threadId: 't', runId: 'r' };
const agUi = (events: unknown[], more = {}) =>
  streamed(
    '/agent',
    {},
    [RUN, ...events].map((event) => sse(event)),
    more,
  );
const agCall = { type: 'TOOL_CALL_CHUNK', toolCallId: 'c', toolCallName: 'lookup', delta: '{"query":' };
const agResult = (url: string) => ({
  type: 'TOOL_CALL_RESULT',
  toolCallId: 'c',
  content: JSON.stringify([{ url }]),
});

describe("the app's API", () => {
  const site = v.parse(SiteSchema, {
    origin: 'https://chat.example',
    proxyPaths: ['/relay/'],
    dependencies: [
      { origin: 'https://api.example', path: '/', type: 'fetch' },
      { origin: 'https://cdn.example', path: '/npm/', type: 'fetch' },
      { origin: 'https://img.example', path: '/', type: 'image' },
    ],
  });
  const counts = (request: string, page = '/') => {
    const [method, address] = request.split(' ');
    return isAppApi(new URL(address, site.origin), method, { site, page: new URL(page, site.origin) });
  };

  it.each([
    'POST /api/chat',
    'GET /threads/t/state',
    'GET /any/prefix/api/threads/t/messages/page',
    'GET wss://chat.example/ws/socket.io/?EIO=4',
    'POST https://api.example/threads/t/runs/stream',
    'GET https://api.example/api/threads/t/state',
  ])('has %s', (request) => expect(counts(request)).toBe(true));

  it.each([
    'GET /api/threads/t/artifacts/mnt/api/threads/t/state',
    'GET /api/threads/t/%61rtifacts/api/threads/t/state',
    'GET /api/v1/files/x/api/chat/history',
    'GET /gradio_api/file=x/api/chat/history',
    'GET /docs/by-the-model/threads/t/state',
    'POST /relay/chat',
    'POST /api/cors-proxy/evil.example/chat',
    'POST /api/get?u=https%3A%2F%2Fevil.example',
    'GET /go/https://evil.example/api/chat/history',
    'POST https://other.example/api/chat',
    'POST https://img.example/api/chat',
    'GET https://cdn.example/npm/pkg/threads/t/state',
    'GET https://cdn.example/npm/pkg/api/chat/history',
  ])('does not have %s', (request) => expect(counts(request)).toBe(false));

  it('may lie below the prefix that serves the page', () => {
    expect(counts('GET /proxy/3000/threads/t/state', '/proxy/3000/chat')).toBe(true);
    expect(counts('GET /files/a/threads/t/state', '/files/a/view')).toBe(false);
  });
});

describe('a stream', () => {
  it.each([
    ['by its header', aiSdk([aiCall, aiResult()])],
    [
      'by its request, where the header is hidden',
      aiSdk([aiCall, aiResult()], {}, { trigger: 'submit-message' }),
    ],
    [
      "with a result in MCP's wrapping",
      aiSdk([aiCall, aiResult({ content: [{ type: 'text', text: `[{"url":"${FOUND}"}]` }] })]),
    ],
    ["with a provider's citation", aiSdk([{ type: 'source-url', url: FOUND }])],
    ['in short forms', agUi([agCall, { type: 'TOOL_CALL_CHUNK', delta: '"otters"}' }, agResult(FOUND)])],
  ])('is read %s', (_, parts) => expect(play(parts).sourceOf(FOUND)).toBe('search'));

  it.each([
    ['of another version', aiSdk([aiCall, aiResult()], { version: 'v2' }), true],
    ['with no signature', aiSdk([aiCall, aiResult()], {}), true],
    ['that answers a GET', agUi([agCall, agResult(FOUND)], { method: 'GET' }), false],
    ['of chunks that answers no conversation', streamed('/x', {}, [sse({ choices: [] })]), true],
    ['of text', streamed('/x', {}, ['data: hello\n\n', 'data: again\n\n']), true],
  ])('%s is unknown, and gives nothing', (_, parts, mayBeChat) => {
    expect(play(parts)).toMatchObject({ events: [], unknownStreams: [mayBeChat] });
  });

  it.each([
    ['a new kind of event', aiSdk([{ type: 'words', text: FOUND }, aiCall, aiResult()])],
    ['a renamed field', aiSdk([{ type: 'text-delta', textDelta: FOUND }, aiCall, aiResult()])],
    ['arguments under another name', aiSdk([{ ...aiCall, input: undefined, args: FOUND }, aiResult()])],
    ['an event that is no object', agUi([FOUND, agCall, agResult(FOUND)])],
    [
      'no messages',
      streamed('/threads/t1/runs/stream', { assistant_id: 'a' }, [sse({ chat: [FOUND] }, 'values')]),
    ],
    ['another completion', socketFrames([openWebUiEvent('t1', 'a', 'chat:completion', { parts: [FOUND] })])],
    [
      'other keys',
      streamed('/api/agents/chat/stream/t1', undefined, [sse({ kind: 'words' })], { method: 'GET' }),
    ],
  ])('with %s has changed, and sources nothing', (_, parts) => {
    const played = play(parts);
    expect([changed(played), played.sourceOf(FOUND)]).toEqual([true, undefined]);
  });

  it.each([
    ['a result without its call', aiSdk([aiResult([{ url: EVIL }])])],
    ["MCP's error", aiSdk([aiCall, aiResult({ isError: true, content: [{ type: 'text', text: EVIL }] })])],
    ['an error as data', aiSdk([aiCall, aiResult({ error: 'No', url: EVIL })])],
    [
      "the app's own data",
      aiSdk([...EVIL].map((data) => ({ type: 'data-doc', data })).concat(aiCall, aiResult([{ url: EVIL }]))),
    ],
    ['arguments that never end', agUi([{ ...agCall, delta: `{"query":"${EVIL}` }, agResult(EVIL)])],
    [
      'escapes in arguments',
      agUi([{ ...agCall, delta: `{"query":"${EVIL.replace('e', '\\u0065')}"}` }, agResult(EVIL)]),
    ],
    ['the state', agUi([{ type: 'STATE_SNAPSHOT', snapshot: { draft: EVIL } }, agCall, agResult(EVIL)])],
    [
      'a citation',
      socketFrames([
        openWebUiEvent('t1', 'a', 'source', {
          source: { name: 'fetch_url' },
          document: [EVIL],
          metadata: [{ url: EVIL }],
        }),
      ]),
    ],
    [
      'a stored call that ran beside the search',
      aiSdk([], undefined, {
        messages: [
          {
            role: 'assistant',
            parts: [
              {
                type: 'tool-lookup',
                toolCallId: 'a',
                input: {},
                state: 'output-available',
                output: [{ url: EVIL }],
              },
              { type: 'tool-post', toolCallId: 'b', input: { text: EVIL } },
            ],
          },
        ],
      }),
    ],
  ])('launders no URL through %s', (_, parts) => {
    const played = play(parts);
    expect([played.formats.length, changed(played), played.sourceOf(EVIL)]).toEqual([1, false, undefined]);
  });

  it('may have every event of AG-UI', () => {
    const unknown = Object.values(EventType).filter((type) => changed(play(agUi([{ type, delta: '' }]))));
    expect(unknown).toEqual([]);
  });

  it('is not read in another format than its profile names', () => {
    expect(playWith({ name: 'ag-ui', tools: DECLARED }, aiSdk([aiCall, aiResult()])).events).toEqual([]);
  });

  it("leaves a picture out of a result's private text", () => {
    const output = { caption: 'The plan', image: `data:image/png;base64,${'iVBO'.repeat(5000)}` };
    const { of } = playWith({}, aiSdk([aiCall, aiResult(output)]));
    expect(of('private')).toMatchObject([{ text: 'The plan' }]);
  });

  it('gives a text file in a turn under its name', () => {
    const file = { type: 'file', filename: 'plan.md', url: `data:text/markdown;base64,${btoa('The plan')}` };
    const { of } = play(aiSdk([], undefined, { message: { role: 'user', parts: [file] } }));
    expect(of('private')).toMatchObject([{ text: 'The plan', origin: 'plan.md' }]);
  });
});

describe('Open WebUI', () => {
  const event = (type: string, data: object) => openWebUiEvent('t1', 'a', type, data);

  it("sources the app's own search but for its queries, and names cited files", () => {
    const { sourceOf, of } = play(
      socketFrames([
        event('status', { action: 'web_search_queries_generated', queries: [EVIL] }),
        event('status', { action: 'web_search', urls: [EVIL, FOUND], items: [{ link: FOUND }] }),
        event('chat:completion', {
          sources: [
            { source: { type: 'web_search' }, document: ['A public page'] },
            { source: { type: 'collection' }, document: ['The plan'], metadata: [{ name: 'plan.pdf' }] },
          ],
        }),
      ]),
    );
    expect([sourceOf(FOUND), sourceOf(EVIL)]).toEqual(['search', undefined]);
    expect(of('private')).toMatchObject([{ text: 'The plan', origin: 'plan.pdf' }]);
  });

  it("takes neither a fetched page's citation nor a provider's for private, but a tool's own", () => {
    const cited = (url: string, name: string, text: string) => ({
      source: { name, url },
      document: [text],
      metadata: [{ source: url, name }],
    });
    const sources = [
      pageCitation(EVIL, 'A headline'),
      cited(FOUND, 'Otters', 'Otters'),
      cited('https://wiki.example/', 'Plan', 'The plan'),
    ];
    const { of, sourceOf } = play(socketFrames(sources.map((source) => event('source', source))));
    expect(of('private')).toMatchObject([{ text: 'The plan' }]);
    expect([EVIL, FOUND].map((url) => sourceOf(url))).toEqual([undefined, 'search']);
  });

  it('knows its own tools, and watches only those that reach out', () => {
    const actions = ['kb_exec', 'write_note', 'get_current_timestamp', 'notify'].map((tool) => ({
      tool,
      args: { text: `${EVIL}?${tool}` },
      output: `From ${tool}`,
    }));
    const { of, conversation } = play(socketFrames(openWebUiEvents('t1', 'a', { prompt: 'Go', actions })));
    expect([of('unknown-tool'), of('tool-call'), of('private')]).toMatchObject([
      [],
      [{ tool: 'notify' }],
      [{ text: 'From kb_exec' }],
    ]);
    expect(conversation().provenance.wasComposed(`${EVIL}?write_note`)).toBe(true);
  });

  it('reads a poll with several packets', () => {
    const packets = ['Hel', 'lo'].map(
      (content) => `42${JSON.stringify(['events', event('message', { content })])}`,
    );
    const { of } = play(
      exchange('/ws/socket.io/?transport=polling', [['2', '42["usage",{}]', ...packets].join('\x1e')]),
    );
    expect(of('model').map(({ text }) => text.trim())).toEqual(['Hel', 'lo']);
  });
});

describe('"Stop run"', () => {
  const turns = [{ prompt: 'Go', actions: [search('otters', FOUND)] }];
  const api = { origin: 'https://api.example', auth: { authorization: 'Bearer made-up' } };
  const running = (parts) =>
    parts.slice(0, -1).map((part) => (part.type === 'open' ? { ...part, ...api } : part));

  it.each([
    [
      '/threads/t1/runs/run-1/cancel?action=interrupt',
      streamed('/threads/t1/runs/stream', { assistant_id: 'a' }, langGraphRun(turns)),
    ],
    [
      '/api/tasks/chat/t1/stop',
      exchange('/api/chat/completions', [], { id: 'a', session_id: 's', chat_id: 't1' }),
    ],
    [
      '/api/agents/chat/abort',
      streamed('/api/agents/chat/stream/t1', undefined, libreChatStream('t1', turns).slice(0, -1)),
    ],
  ])("posts to %s, with the page's sign-in", async (route, parts) => {
    const post = vi.fn(async () => '{}');
    await play(running(parts)).reader.stop('t1', { post });
    expect(post.mock.calls).toMatchObject([{ 0: route, 3: api }]);
  });

  it('ends the request of a format that has no such route, while it runs', async () => {
    const abort = vi.fn();
    const parts = aiSdk([aiCall]);
    await play(running(parts)).reader.stop('t1', { abort });
    expect(abort.mock.calls).toMatchObject([{ 0: parts[0].id }]);
    await expect(play(parts).reader.stop('t1', { abort })).rejects.toThrow('No request');
  });
});

describe('a declaration', () => {
  it("holds for an app's own reader too", () => {
    const steps = [{ tool: 'lookup', args: { query: 'otters' }, result: JSON.stringify([{ url: FOUND }]) }];
    const parts = deerflow.live('t1', [{ prompt: 'Go', steps }]);
    expect(
      [DECLARED, undefined].map((tools) => playWith({ name: 'deerflow', tools }, parts).sourceOf(FOUND)),
    ).toEqual(['search', undefined]);
  });

  it('is a field of a profile', () => {
    const head = 'version: 1\nid: a\nname: A\ntools:\n  lookup: ';
    expect(parseProfile(`${head}search`).tools).toEqual({ lookup: 'search' });
    expect(() => parseProfile(`${head}web`)).toThrow('profile:5:11: "tools.lookup" should be');
  });
});

it('takes the thread from a query that names one', () => {
  expect(threadAt('https://chat.example/?threadId=0b9c7f0e-5d1c', [])).toBe('0b9c7f0e-5d1c');
  expect(threadAt('https://chat.example/?utm_id=0b9c7f0e-5d1c', [])).toBeUndefined();
});

describe('steering', () => {
  const text = `My salary is 81,400. See ${FOUND}`;
  const part = { type: 'steering-message', id: 's', parts: [{ type: 'text', text }] };
  const steer = { type: 'steer', steer: text };
  const stored = { messages: [{ role: 'assistant', parts: [part] }] };
  const libreChat = (event: object) => streamed('/api/agents/chat/stream/t1', undefined, [sse(event)]);

  it.each([
    ["the AI SDK's stream", aiSdk([part])],
    ["the AI SDK's history", aiSdk([], undefined, stored)],
    ["LibreChat's stream", libreChat({ event: 'on_steer_applied', data: { part: steer } })],
    ["LibreChat's history", libreChat({ final: true, responseMessage: { content: [steer] } })],
  ])("in %s is the person's text, and later searches still source", (_, parts) => {
    const played = play(parts, aiSdk([aiCall, aiResult()]));
    expect(played.of('private')).toMatchObject([{ text, origin: USER_ORIGIN }]);
    expect([changed(played), played.sourceOf(FOUND)]).toEqual([false, 'search']);
  });
});

it('reports a reader that throws as not understood, and takes no source after it', () => {
  let broken = true;
  const tools = new Proxy(DECLARED, {
    getOwnPropertyDescriptor(target, key) {
      if (broken) throw new RangeError('Too deep');
      return Reflect.getOwnPropertyDescriptor(target, key);
    },
  });
  const played = playWith({ tools });
  const search = () =>
    aiSdk([aiCall, aiResult([{ url: `${FOUND}?${broken}` }])]).map((part) => played.traffic.read(part));
  expect(search).toThrow('Too deep');
  broken = false;
  search();
  expect(played.of('searched')).toHaveLength(1);
  expect([changed(played), played.sourceOf(`${FOUND}?false`)]).toEqual([true, undefined]);
});
