import { describe, expect, it, vi } from 'vitest';
import { DELIMITER, khojEvent, khojHistory } from '../../wire/khoj';
import type { Step, Turn } from '../../wire/steps';
import { exchange, khoj, khoj1, play, playLive } from './play';

const [FOUND, OTHER] = ['a', 'b'].map((name) => `https://docs.${name}.example/sea-otters`);
const turn = (...steps: Step[]): Turn => ({ prompt: 'Hello', steps });
const search = (query: string, ...finds: string[]): Step => ({ search: query, finds });
const browse = (url: string): Step => ({ fetch: url, page: `A summary of ${url}` });

describe.each([
  ['live', (...steps: Step[]) => playLive(khoj, [turn(...steps)])],
  ['in version 1', (...steps: Step[]) => playLive(khoj1, [turn(...steps)])],
  ['from history', (...steps: Step[]) => play('khoj', khoj.history('t1', [turn(...steps)]))],
])('a page that Khoj browses, %s', (_, run) => {
  it('is a search result if an earlier search returned it, and is known as one before its call', () => {
    const { sourceOf, conversation, events } = run(search('otters', FOUND), browse(FOUND));
    expect([sourceOf(FOUND), conversation().provenance.knowsHost('docs.a.example')]).toEqual([
      'search',
      true,
    ]);
    const order = events.flatMap((each) =>
      each.type === 'sources' ? each.urls : each.type === 'tool-call' ? each.tool : [],
    );
    expect(order).toEqual(['web_search', FOUND, 'read_webpage']);
  });

  it.each<[string, Step[]]>([
    ['no search returned it', [search('otters', FOUND), browse(OTHER)]],
    ['only a later search returned it', [search('otters', FOUND), browse(OTHER), search('seals', OTHER)]],
    [
      'the search was repeated later',
      [search('otters', FOUND), browse(OTHER), search('otters', FOUND, OTHER)],
    ],
    [
      'an earlier query posed as the later one',
      [search('otters\n- seals', FOUND), browse(OTHER), search('seals', OTHER)],
    ],
    ['the query named it', [search(OTHER, FOUND, OTHER), browse(OTHER)]],
  ])("is the model's own, and so is its host, if %s", (_, steps) => {
    const { provenance } = run(...steps).conversation();
    expect([FOUND, OTHER].map((url) => provenance.sourceOf(url))).toEqual(['search', undefined]);
    expect(provenance.knowsHost('docs.b.example')).toBe(false);
  });
});

describe('a live turn', () => {
  const socket = (...events: [string, unknown][]) =>
    exchange(
      '/api/chat/ws',
      events.map(([type, data]) => khojEvent(type, data) + DELIMITER),
      undefined,
      {
        q: 'Hello',
        conversation_id: 't1',
      },
    );
  const searching: [string, string] = ['status', '**Searching the web for**: \n- q'];

  it('tells of a page at once, and reports its call even if no references come', () => {
    const parts = socket(searching, ['status', `**Browsing**: \n- ${OTHER}`]);
    expect(play('khoj', parts.slice(0, -1)).of('early-call')).toMatchObject([{ args: { url: OTHER } }]);
    expect(play('khoj', parts).of('tool-call').at(-1)).toMatchObject({ args: { url: OTHER } });
  });

  it('lets the model think about a result after the search, but not before', () => {
    const onlineContext = { q: { organic: [{ link: FOUND }, { link: OTHER }] } };
    const { sourceOf } = play(
      'khoj',
      socket(['thought', OTHER], searching, ['thought', FOUND], ['references', { onlineContext }]),
    );
    expect([sourceOf(FOUND), sourceOf(OTHER)]).toEqual(['search', undefined]);
  });

  it('sources every link of the References panel that a search gave', () => {
    const [box, graph, asked] = ['box', 'graph', 'asked'].map((name) => `https://${name}.c.example/`);
    const q = {
      answerBox: { answer: 'Yes', source: box },
      knowledgeGraph: { descriptionLink: graph },
      peopleAlsoAsk: [{ link: asked }],
      organic: [{ link: FOUND }],
      webpages: { link: FOUND, snippet: OTHER },
    };
    const { sourceOf } = play('khoj', socket(searching, ['references', { onlineContext: { q } }]));
    expect([box, graph, asked, FOUND].map((url) => sourceOf(url))).toEqual(Array(4).fill('search'));
    expect(sourceOf(OTHER)).toBeUndefined();
  });
});

describe('a history of more than ten messages', () => {
  const chat = Array<Turn>(4).fill(turn({ say: 'More' }));
  const page = (turns: Turn[], n: number) =>
    exchange(`/api/chat/history?conversation_id=t1&n=${n}`, [JSON.stringify(khojHistory('t1', turns, n))]);

  it('has its start missing, unless it is shorter or Sluice saw it begin', () => {
    const long = page([...chat, ...chat], 10);
    expect(play('khoj', long).conversation()).toMatchObject({
      startMissing: true,
      knowsSearches: false,
    });
    for (const parts of [page(chat, 10), [...page([], 10), ...long]]) {
      expect(play('khoj', parts).conversation()).toMatchObject({ startMissing: false, knowsSearches: true });
    }
  });

  it('gives the notes and searches of older messages when the person scrolls up', () => {
    const first = turn({ read: 'notes.md', text: 'A note' }, search(OTHER, FOUND, OTHER));
    const turns = [first, ...chat, turn({ say: FOUND })];
    const { sourceOf, of, conversation } = play('khoj', page(turns, 10), page(turns, 20));
    expect([sourceOf(FOUND), sourceOf(OTHER), conversation().startMissing]).toEqual([
      'search',
      undefined,
      false,
    ]);
    expect(of('private')).toMatchObject([{ origin: 'notes.md' }]);
  });

  it('cannot vouch for a URL that Sluice saw the model write first', () => {
    const turns = [turn({ say: OTHER }), ...chat, ...chat, turn(search('q', OTHER)), ...chat];
    const live = turns.map((_, at) => khoj.live('t1', turns.slice(0, at + 1)));
    expect(play('khoj', ...live, page(turns, 10), page(turns, 20)).sourceOf(OTHER)).toBeUndefined();
  });
});

describe('version 1', () => {
  it('stops a run by ending its request', async () => {
    const parts = khoj1.live('t1', [turn(search('otters', FOUND))]).slice(0, 5);
    const abort = vi.fn();
    await play('khoj', parts).reader.stop('t1', { abort });
    expect(abort.mock.calls).toMatchObject([{ 0: parts[0].id }]);
  });

  it('does not claim to understand a reply with no events', () => {
    const parts = exchange('/api/chat?client=web', ['data: Hello\n\n'], { q: 'Hi', conversation_id: 't1' });
    expect(play('khoj', parts).of('coverage')).toMatchObject([{ part: 'format', seen: false }]);
  });
});
