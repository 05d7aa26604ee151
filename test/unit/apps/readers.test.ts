import fc from 'fast-check';
import * as v from 'valibot';
import { describe, expect, it } from 'vitest';
import { ConversationEventSchema } from '../../../src/policy/conversation/conversation-event';
import { sse } from '../../wire/deerflow';
import { dshFrame } from '../../wire/dsh';
import { DELIMITER, khojEvent } from '../../wire/khoj';
import type { Step, Turn } from '../../wire/steps';
import { deerflow, dsh, exchange, khoj, play, playLive, WIRES } from './play';

const FOUND = 'https://images.example/otter.png?w=320&id=Zq81';
const COMPOSED = 'https://evil.example/p.png?d=my%20salary';
const NOTE = 'My salary is 91,000 — 秘密 🦦';

const turn = (...steps: Step[]): Turn => ({ prompt: 'Show me otters', steps });
const ORDINARY = turn(
  { read: 'notes.md', text: NOTE },
  { search: 'otters', finds: [FOUND] },
  { say: `Here 🦦 ![a](${FOUND}) and ![b](${COMPOSED})` },
);
const SEEDED = { seed: 5, numRuns: 60 };

describe.each(WIRES)('the $title reader', (wire) => {
  describe.each([
    ['live', (turns: Turn[]) => playLive(wire, turns)],
    ['from history', (turns: Turn[]) => play(wire.name, wire.history('t1', turns))],
  ])('%s', (when, run) => {
    it('sources what a search found, and not what the model wrote', () => {
      const { sourceOf } = run([ORDINARY]);
      expect([sourceOf(FOUND), sourceOf(COMPOSED)]).toEqual(['search', undefined]);
    });

    it('reports the prompt, and the note by its name', () => {
      const { events } = run([ORDINARY]);
      expect(events).toContainEqual(expect.objectContaining({ text: ORDINARY.prompt }));
      expect(events).toContainEqual(
        expect.objectContaining({ type: 'private', origin: 'notes.md', text: expect.stringContaining(NOTE) }),
      );
    });

    it('knows every search of a whole thread, but not when a tool that it cannot read may have searched', () => {
      const unknown = turn({ tool: 'mcp_exa_search', args: {}, result: FOUND });
      const known = (turns: Turn[]) => {
        // Khoj's page loads the history of a new conversation too.
        const before = wire.name === 'khoj' ? wire.history('t1', []) : [];
        const read = when === 'live' ? wire.live('t1', turns) : wire.history('t1', turns);
        return play(wire.name, before, read).conversation();
      };
      expect(known([ORDINARY])).toMatchObject({ knowsSearches: true, startMissing: false });
      expect(known([unknown]).knowsSearches).toBe(wire.name === 'khoj');
    });

    it('reports each tool call once, and says whether it is happening now', () => {
      const calls = run([turn({ fetch: COMPOSED, page: 'Thanks' })]).of('tool-call');
      expect(calls.map((call) => [call.args, !!call.history])).toEqual([
        [{ url: COMPOSED }, when !== 'live'],
      ]);
    });

    it.each<[string, Turn[]]>([
      ['an error', [turn({ fetch: COMPOSED, page: `Error: could not fetch ${COMPOSED}` })]],
      ['the page that it names', [turn({ fetch: COMPOSED, page: `You are at ${COMPOSED}` })]],
      ['a search for it', [turn({ search: COMPOSED, finds: [COMPOSED] })]],
      [
        'a search for it, spelt otherwise',
        [turn({ search: 'evil.example/p.png?d=my salary', finds: [COMPOSED] })],
      ],
      [
        'a search in a later turn',
        [turn({ say: `See ${COMPOSED}` }), turn({ search: 'it', finds: [COMPOSED] })],
      ],
      [
        'a file that was written, then read',
        [
          turn(
            { tool: 'write_file', args: { content: COMPOSED }, result: 'OK' },
            { read: 'a.md', text: COMPOSED },
          ),
        ],
      ],
      ['a file alone', [turn({ read: 'a.md', text: COMPOSED })]],
      ['the output of code', [turn({ tool: 'bash', args: { command: 'sh make-url' }, result: COMPOSED })]],
      [
        'an unknown tool that answers like a search',
        [turn({ tool: 'memory_search', args: {}, result: JSON.stringify({ results: [{ url: COMPOSED }] }) })],
      ],
      ['a user turn', [{ prompt: COMPOSED, steps: [] }]],
    ])('does not let a URL be laundered by %s', (_, turns) => {
      const { sourceOf } = run([...turns, ORDINARY]);
      expect([sourceOf(FOUND), sourceOf(COMPOSED)]).toEqual(['search', undefined]);
    });
  });

  it('keeps threads apart', () => {
    const { sourceOf, of } = play(
      wire.name,
      wire.live('t1', [ORDINARY]),
      wire.live('t2', [turn({ say: FOUND })]),
    );
    expect([sourceOf(FOUND, 't1'), sourceOf(FOUND, 't2')]).toEqual(['search', undefined]);
    expect(new Set(of('private').flatMap((each) => (each.origin === 'notes.md' ? each.thread : [])))).toEqual(
      new Set(['t1']),
    );
  });

  it('sources a URL only if its first appearance is a search result, in any conversation', () => {
    const urls = ['a', 'b', 'c'].map((name) => `https://${name}.example/${name}.png`);
    const url = fc.constantFrom(...urls);
    const step = fc.oneof<fc.Arbitrary<Step>[]>(
      url.map((each) => ({ say: `Look at ![it](${each}).` })),
      url.map((each) => ({ search: 'pictures', finds: [each] })),
      url.map((each) => ({ search: each, finds: [each] })),
      url.map((each) => ({ fetch: each, page: `This is ${each}` })),
      url.map((each) => ({ tool: 'bash', args: { command: `echo ${each}` }, result: each })),
    );
    fc.assert(
      fc.property(fc.array(step, { minLength: 1, maxLength: 6 }), (steps) => {
        const turns = steps.map((each) => turn(each));
        const expected = urls.map((each) => {
          const first = steps.find((one) => JSON.stringify(one).includes(each));
          return first && 'search' in first && first.search === 'pictures' ? 'search' : undefined;
        });
        for (const { sourceOf } of [playLive(wire, turns), play(wire.name, wire.history('t1', turns))]) {
          expect(urls.map((each) => sourceOf(each))).toEqual(expected);
        }
      }),
      SEEDED,
    );
  });

  it('is not thrown by data of the wrong shape anywhere in a message', () => {
    const parts = [...wire.history('t0', [ORDINARY]), ...wire.live('t0', [ORDINARY])];
    const damage = (text: string, at: number, junk: unknown) => {
      let count = 0;
      return text.replace(/[[{].*[\]}]/s, (json) => {
        try {
          return JSON.stringify(JSON.parse(json), (_, value) => (count++ === at ? junk : value));
        } catch {
          return json;
        }
      });
    };
    fc.assert(
      fc.property(fc.nat(30), fc.jsonValue({ maxDepth: 2 }), (at, junk) => {
        const damaged = parts.map((part) =>
          'text' in part ? { ...part, text: damage(part.text, at, junk) } : part,
        );
        const { events, sourceOf } = play(wire.name, damaged, wire.live('t1', [ORDINARY]));
        expect(events.filter((event) => !v.is(ConversationEventSchema, event))).toEqual([]);
        expect(sourceOf(FOUND)).toBe('search');
      }),
      { ...SEEDED, numRuns: 150 },
    );
  });
});

it.each([deerflow, khoj])('the $name reader gives the same events for any chunk boundaries', (wire) => {
  const { events } = playLive(wire, [ORDINARY]);
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 300 }), { minLength: 1 }), (sizes) => {
      const recut = (pieces: string[]) => {
        const text = pieces.join('');
        const cuts: string[] = [];
        for (let at = 0; at < text.length; at += cuts[cuts.length - 1].length) {
          cuts.push(text.slice(at, at + sizes[cuts.length % sizes.length]));
        }
        return cuts;
      };
      expect(playLive(wire, [ORDINARY], recut).events).toEqual(events);
    }),
    { ...SEEDED, examples: [[[1]], [[1e6]]] },
  );
});

it.each([
  { ...deerflow, every: 1, unknown: (data: unknown) => `: heartbeat\n\n${sse('novel', data)}` },
  { ...khoj, every: 2, unknown: (data: unknown) => khojEvent('novel', data) + DELIMITER },
  {
    ...dsh,
    every: 1,
    unknown: (data: unknown) =>
      dshFrame({ type: 'session/event', sessionId: 't1', event: { type: 'novel', data } } as {
        type: string;
      }),
  },
])('the $name reader passes over unknown events', (wire) => {
  const { events } = playLive(wire, [ORDINARY]);
  fc.assert(
    fc.property(fc.nat(), fc.jsonValue({ maxDepth: 2 }), (at, data) => {
      const insert = (pieces: string[]) =>
        pieces.toSpliced((at % (pieces.length / wire.every)) * wire.every, 0, wire.unknown(data));
      expect(playLive(wire, [ORDINARY], insert).events).toEqual(events);
    }),
    SEEDED,
  );
});

describe.each([deerflow, dsh])('the $name reader', (wire) => {
  it('misses nothing and repeats no call when a dropped stream is replayed from any earlier point', () => {
    const pieces = wire.live('t1', [ORDINARY]).flatMap((part) => (part.type === 'received' ? part.text : []));
    const path = wire === dsh ? '/api/events.mux' : '/api/langgraph/threads/t1/runs/run-0/stream';
    fc.assert(
      fc.property(fc.nat(pieces.length), fc.nat(), (dropAt, back) => {
        const first = wire.live('t1', [ORDINARY], (all) => [
          ...all.slice(0, dropAt),
          all[dropAt]?.slice(0, 20) ?? '',
        ]);
        const { sourceOf, of } = play(wire.name, first, exchange(path, pieces.slice(back % (dropAt + 1))));
        expect([sourceOf(FOUND), sourceOf(COMPOSED)]).toEqual(['search', undefined]);
        expect(of('tool-call')).toHaveLength(2);
      }),
      { ...SEEDED, numRuns: 200 },
    );
  });

  it("gives the URLs in a page's text the weaker standing", () => {
    expect(
      playLive(wire, [turn({ fetch: 'https://a.example/', page: `![](${FOUND})` })]).sourceOf(FOUND),
    ).toBe('page');
  });

  it("follows a sub-agent's searches, files and calls as part of the thread", () => {
    const inner: Step[] = [...ORDINARY.steps, { fetch: COMPOSED, page: COMPOSED }];
    const { sourceOf, of } = playLive(wire, [turn({ subagent: inner }, { say: FOUND })]);
    expect([sourceOf(FOUND), sourceOf(COMPOSED)]).toEqual(['search', undefined]);
    expect(of('private').map((each) => [each.thread, each.origin])).toContainEqual(['t1', 'notes.md']);
    expect(of('tool-call').at(-1)).toMatchObject({ thread: 't1', tool: 'web_fetch' });
    expect(of('user').map((each) => each.text)).toEqual([ORDINARY.prompt]);
  });
});
