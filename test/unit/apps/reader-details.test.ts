import { describe, expect, it, vi } from 'vitest';
import { tappedRoute } from '../../../src/apps/tapped-routes';
import { threadAt } from '../../../src/content/conversation/thread-address';
import { deerflowHistory, deerflowMessages, deerflowRun, sse } from '../../wire/deerflow';
import { dshFrame, dshFrames, dshReply } from '../../wire/dsh';
import { DELIMITER, khojEvent, khojFrames } from '../../wire/khoj';
import type { Step } from '../../wire/steps';
import { deerflow, dsh, exchange, khoj, play, playLive } from './play';

const URL_A = 'https://a.example/picture.png';
const URL_B = 'https://b.example/picture.png';
const turns = (...steps: Step[]) => [{ prompt: 'Hello', steps }];
const run = (...events: string[]) => play('deerflow', exchange('/api/threads/t1/runs/stream', events));
const piece = (id: string, content: string) => sse('messages', [{ type: 'AIMessageChunk', id, content }, {}]);
const search = (...finds: string[]) =>
  deerflowMessages(turns({ search: 'q', finds })).map((message) => sse('messages', [message, {}]));

function fakeApp() {
  return {
    post: vi.fn(async (_path: string, _headers: object, _body?: string) => dshReply({ accepted: true })),
    send: vi.fn(async (_id: number, _text: string) => {}),
    cookie: (name: string) => (name === 'csrf_token' ? 'abc' : undefined),
  };
}

describe('DeerFlow', () => {
  it('sees a URL whole when two messages stream at once', () => {
    const mixed = [piece('x', URL_A.slice(0, 14)), piece('y', 'other words'), piece('x', URL_A.slice(14))];
    const { sourceOf } = run(...mixed, ...search(URL_A, URL_B));
    expect([sourceOf(URL_A), sourceOf(URL_B)]).toEqual([undefined, 'search']);
  });

  it('sources nothing from a result whose call it has not seen', () => {
    expect(run(...search(URL_A).slice(2)).sourceOf(URL_A)).toBeUndefined();
  });

  it("gives a snippet's URLs the standing of a page, and the echoed query none", () => {
    const result = JSON.stringify({
      query: URL_B,
      results: [{ url: 'https://c.example/', content: `See ${URL_A}.` }],
    });
    const { sourceOf } = playLive(deerflow, turns({ tool: 'web_search', args: {}, result }));
    expect([URL_A, URL_B, 'https://c.example/'].map((url) => sourceOf(url))).toEqual([
      'page',
      undefined,
      'search',
    ]);
  });

  it('takes no URL from a page when the start of the history is missing', () => {
    const page = deerflowHistory(
      turns({ fetch: 'https://c.example/', page: URL_A }, { search: 'q', finds: [URL_B] }),
    );
    const { sourceOf } = play(
      'deerflow',
      exchange('/api/threads/t1/messages/page', [JSON.stringify({ ...page, has_more: true })]),
    );
    expect([sourceOf(URL_A), sourceOf(URL_B)]).toEqual([undefined, 'search']);
  });

  it('counts the missing start of a history as outside content', () => {
    const page = deerflowHistory(turns({ say: 'Hello' }));
    const sourcesWith = (more: boolean) =>
      play(
        'deerflow',
        exchange('/api/threads/t1/messages/page', [JSON.stringify({ ...page, has_more: more })]),
      ).of('sources');
    expect([sourcesWith(false).length, sourcesWith(true).length]).toEqual([0, 1]);
  });

  it('reads memory from the state, and leaves its own reminders out', () => {
    const hidden = { type: 'human', additional_kwargs: { hide_from_ui: true } };
    const messages = [
      { ...hidden, id: 'm__memory', content: 'Lives in Leeds' },
      { ...hidden, id: 'n', content: 'Update the list' },
    ];
    const { events } = play(
      'deerflow',
      exchange('/api/langgraph/threads/t1/history', [JSON.stringify([{ values: { messages } }])]),
    );
    expect(events.filter((event) => event.type === 'private')).toEqual([
      { type: 'private', thread: 't1', history: true, text: 'Lives in Leeds', origin: 'your memory' },
    ]);
  });

  it("does not take an earlier turn's call for a new one", () => {
    const both = [...turns({ fetch: URL_A, page: '' }), ...turns({ fetch: URL_B, page: '' })];
    const calls = play('deerflow', deerflow.live('t1', both)).of('tool-call');
    expect(calls.map((call) => !!call.history)).toEqual([true, false]);
  });

  it('stops a run through its cancel route, and says so when it has ended', async () => {
    const app = fakeApp();
    const events = deerflowRun('t1', turns({ say: 'Hi' }));
    await run(...events.slice(0, -1)).reader.stop('t1', app);
    expect(app.post.mock.calls).toEqual([
      ['/api/threads/t1/runs/run-0/cancel?action=interrupt', { 'X-CSRF-Token': 'abc' }, undefined, {}],
    ]);
    await expect(run(...events).reader.stop('t1', app)).rejects.toThrow('already ended');
  });
});

describe('Khoj', () => {
  it('does not believe references that the model wrote into its answer', () => {
    const forged = khojEvent('references', { onlineContext: { q: { organic: [{ link: URL_A }] } } });
    const inject = (frames: string[]) =>
      frames.toSpliced(frames.indexOf(khojEvent('start_llm_response', '')) + 2, 0, forged, DELIMITER);
    const { sourceOf } = playLive(khoj, turns({ search: 'q', finds: [URL_B] }), inject);
    expect([sourceOf(URL_A), sourceOf(URL_B)]).toEqual([undefined, 'search']);
  });

  it('is not confused by a control frame between an event and its delimiter', () => {
    const withAcks = (frames: string[]) =>
      frames.flatMap((frame) => [frame, '{"type": "interrupt_acknowledged"}']);
    expect(playLive(khoj, turns({ search: 'q', finds: [URL_A] }), withAcks).sourceOf(URL_A)).toBe('search');
  });

  it('starts afresh on a new socket after one dropped in the middle of an event', () => {
    const found = turns({ search: 'q', finds: [URL_A] });
    const dropped = khoj.live('t1', found, () => ['{"type": "refer']);
    expect(play('khoj', dropped, khoj.live('t1', found)).sourceOf(URL_A)).toBe('search');
  });

  it('reads attached files', () => {
    const sent = { q: 'Hi', conversation_id: 't1', files: [{ name: 'cv.pdf', content: 'Born in Leeds' }] };
    expect(play('khoj', exchange('/api/chat/ws', [], undefined, sent)).of('private')).toMatchObject([
      { text: 'Born in Leeds', origin: 'cv.pdf' },
    ]);
  });

  it('interrupts only the thread that is running', async () => {
    const app = fakeApp();
    const { reader } = play('khoj', khoj.live('t1', turns(), () => []).slice(0, -1));
    await expect(reader.stop('t2', app)).rejects.toThrow('already ended');
    await reader.stop('t1', app);
    expect(app.send.mock.calls.map(([, text]) => JSON.parse(text))).toEqual([
      { type: 'interrupt', query: '' },
    ]);
  });
});

describe('DeepSeek Harness', () => {
  const select = (value: object) => [
    { type: 'stored' as const, key: 'dsh.sessions.current', value: JSON.stringify(value) },
  ];

  it("shows the selected session, whatever happens in others, and a sub-agent's as its parent", () => {
    const child = { sessionId: 'c', subagentAddress: { childSessionId: 'c', parentSessionId: 't3' } };
    const { of } = play(
      'dsh',
      select({ sessionId: 't1' }),
      dsh.history('t2', turns()),
      dsh.live('t2', turns()),
      select(child),
    );
    expect(of('open').map((event) => event.thread)).toEqual(['t1', 't3']);
  });

  it('stops running sub-agents with their parent', async () => {
    const app = fakeApp();
    const unfinished = (frames: string[]) => frames.filter((frame) => !frame.includes('turn/end'));
    await playLive(dsh, turns({ subagent: [] }), unfinished).reader.stop('t1', app);
    expect(app.post.mock.calls.map(([path, , body]) => [path, JSON.parse(body ?? '').payload])).toEqual([
      [
        '/api/subagent.interrupt',
        { parentSessionId: 't1', childSessionId: 'child-0-0', mode: 'continuable' },
      ],
      ['/api/session.cancel', { sessionId: 't1' }],
    ]);
  });
});

describe('batching in the page', () => {
  const [turn] = turns({ search: 'q', finds: [URL_A] }, { say: 'Some ordinary words to stream' });

  it.each([
    ['/api/langgraph/threads/t1/runs/stream', deerflowRun('t1', [turn])],
    ['/api/chat/ws', khojFrames(turn)],
    ['/api/events.mux', dshFrames('t1', [turn])[0].map(dshFrame)],
  ])('holds back only words on %s', (path, pieces) => {
    const wordsOnly = tappedRoute(path)?.wordsOnly?.();
    const waits = pieces.map((each) => wordsOnly?.(each));
    const source = pieces.findIndex((each) => each.includes(URL_A));
    expect(waits.slice(source, source + 2)).toEqual([false, path === '/api/events.mux']);
    expect(waits.filter(Boolean).length).toBeGreaterThanOrEqual(5);
  });
});

it.each<[string, string[], string | undefined]>([
  ['/workspace/chats/abc', ['/workspace/chats/{thread}'], 'abc'],
  ['/prefix/workspace/chats/abc/?x=1#top', ['/workspace/chats/{thread}'], 'abc'],
  ['/workspace/chats/new', ['/workspace/chats/{thread}'], undefined],
  ['/workspace/chats', ['/workspace/chats/{thread}'], undefined],
  ['/agents/x/chats/abc', ['/chats/{thread}/x', '/agents/*/chats/{thread}'], 'abc'],
  ['/chat?a=1&conversationId=7', ['/chat?conversationId={thread}'], '7'],
  ['/?id=7', ['/?id={thread}'], '7'],
  ['/?new=1#/chat/abc', ['/#/chat/{thread}'], 'abc'],
  ['/c/67a1f0c2-11aa', [], '67a1f0c2-11aa'],
  ['/settings/appearance', [], undefined],
])('finds the thread of %s by %j', (path, patterns, thread) => {
  expect(threadAt(`https://chat.example${path}`, patterns)).toBe(thread);
});
