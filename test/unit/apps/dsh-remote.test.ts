import { expect, it, vi } from 'vitest';
import { tappedRoute } from '../../../src/apps/tapped-routes';
import { dshReply } from '../../wire/dsh';
import { dshAddress, dshItem, dshItems, dshOpen, dshPage, dshSnapshot } from '../../wire/dsh-remote';
import type { Step } from '../../wire/steps';
import { dshRemote, exchange, play } from './play';

const [FOUND, OTHER] = ['a', 'b'].map((name) => `https://${name}.example/picture.png`);
const turn = (...steps: Step[]) => ({ prompt: 'Hello', steps });
const SEARCH = turn({ search: 'q', finds: [FOUND] });

const stream = (open: object, ...items: object[]) =>
  exchange(
    '/api/remote.mux',
    items.map((item) => dshItem('s', item)),
    undefined,
    open,
  );

it('gives each item to the session of its stream, and none after the page has cancelled it', () => {
  const [open] = exchange('/api/remote.mux', []);
  const id = open.type === 'open' ? open.id : 0;
  const sent = (frame: object) => ({ type: 'sent' as const, id, text: JSON.stringify(frame) });
  const run = (streamId: string, url: string) =>
    dshItems('any', [turn({ search: 'q', finds: [url] })]).map((item) => ({
      type: 'received' as const,
      id,
      text: dshItem(streamId, item),
    }));
  const { sourceOf } = play(
    'dsh',
    [open, sent(dshOpen('one', 't1')), sent(dshOpen('two', 't2')), sent({ type: 'cancel', streamId: 'two' })],
    run('one', FOUND),
    run('two', OTHER),
  );
  expect([sourceOf(FOUND), sourceOf(OTHER), sourceOf(OTHER, 't2')]).toEqual(['search', undefined, undefined]);
});

it('reads an older page as what came first', () => {
  const turns = [turn({ say: OTHER }, { search: 'q', finds: [FOUND, OTHER] }), turn({ say: FOUND })];
  const end = stream(dshOpen('s', 't1'), dshSnapshot('t1', turns, 1));
  const request = { address: dshAddress('t1'), beforeSeq: 6 };
  const older = exchange('/api/session/page', [dshReply(dshPage('t1', turns, 0, 1))], {
    payload: { args: { request } },
  });
  expect(play('dsh', end).conversation()).toMatchObject({ startMissing: true, knowsSearches: false });
  const { sourceOf, conversation } = play('dsh', end, older);
  expect([sourceOf(FOUND), sourceOf(OTHER)]).toEqual(['search', undefined]);
  expect(conversation()).toMatchObject({ startMissing: false, knowsSearches: true });
});

it('does not know the searches of a session that ran on for more than a page while it was not shown', () => {
  const turns = [SEARCH, SEARCH, SEARCH];
  const back = (from: number) =>
    play(
      'dsh',
      dshRemote.history('t1', [SEARCH]),
      stream(dshOpen('s', 't1'), dshSnapshot('t1', turns, from)),
    ).conversation();
  expect([back(1).knowsSearches, back(2).knowsSearches]).toEqual([true, false]);
});

it("learns a sub-agent's searches and files when the person opens it, and claims nothing before", () => {
  const parent = dshRemote.live('t1', [turn({ subagent: [] }, { say: `${FOUND} ${OTHER}` })]);
  const steps: Step[] = [
    { read: 'notes.md', text: 'A note' },
    { search: OTHER, finds: [FOUND, OTHER] },
  ];
  const child = stream(dshOpen('s', 'child', 't1'), dshSnapshot('child', [turn(...steps)]));
  expect(play('dsh', parent).conversation().knowsSearches).toBe(false);
  const { sourceOf, of } = play('dsh', parent, child);
  expect([sourceOf(FOUND), sourceOf(OTHER)]).toEqual(['search', undefined]);
  expect(of('private')).toMatchObject([{ thread: 't1', origin: 'notes.md' }]);
});

it('reads the calls that a program makes', () => {
  const call = { subCallId: 'c', name: 'read', arguments: { file_path: 'notes.md' } };
  const events = [
    { type: 'tool/ptc-dispatch-start', seq: 1, data: call },
    { type: 'tool/ptc-dispatch', seq: 2, data: { ...call, content: [{ type: 'text', text: 'A note' }] } },
  ];
  const { of } = play(
    'dsh',
    stream(dshOpen('s', 't1'), ...events.map((event) => ({ type: 'event', event }))),
  );
  expect([...of('tool-call'), ...of('private')]).toMatchObject([{ tool: 'read' }, { origin: 'notes.md' }]);
});

it('stops the run, and the sub-agents that the host says are running', async () => {
  const emit = (event: string, ...args: unknown[]) => ({ type: 'emit', event: `api-session/${event}`, args });
  const added = (sessionId: string) =>
    emit('added', { sessionId, parentSessionId: 't1', origin: 'subagent' });
  const host = stream(
    { type: 'open', streamId: 's', endpoint: '$events', payload: { args: {} } },
    ...['busy', 'done'].flatMap((id) => [added(id), emit('status', id, true)]),
    emit('status', 'done', false),
  );
  const post = vi.fn(async (_path: string, _headers: object, _body?: string) => dshReply({ accepted: true }));
  await play('dsh', host).reader.stop('t1', { post, send: async () => {}, cookie: () => undefined });
  expect(post.mock.calls.map(([path, , body]) => [path, JSON.parse(body ?? '').payload.args])).toEqual([
    [
      '/api/subagents/interruptByParent',
      { parentSessionId: 't1', childSessionId: 'busy', mode: 'continuable' },
    ],
    ['/api/session/cancel', { request: { sessionId: 't1' } }],
  ]);
});

it('holds back only words in the page', () => {
  const frames = dshItems('t1', [turn(...SEARCH.steps, { say: 'Some words' })]).map((item) =>
    dshItem('s', item),
  );
  const waiting = frames.filter(tappedRoute('/api/remote.mux')?.wordsOnly?.() ?? (() => true));
  expect(waiting.map((frame) => JSON.parse(frame).value.frame.chunk.text).join('')).toBe('Some words');
});
