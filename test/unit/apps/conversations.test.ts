import { beforeAll, beforeEach, expect, it, vi } from 'vitest';
import { Conversations } from '../../../src/background/conversations/conversations';
import { Signal } from '../../../src/background/signal';
import type { Engine } from '../../../src/engine/engine-api';
import { loadEngine } from '../../../src/library/load-engine';
import { contextOf } from '../../../src/policy/verdict/context';

const fake = vi.hoisted(() => ({ stored: {}, closeTab: (_tabId: number) => {} }));
vi.mock('webextension-polyfill', () => ({
  default: {
    tabs: { onRemoved: { addListener: (listener) => (fake.closeTab = listener) } },
    webNavigation: { onCreatedNavigationTarget: { addListener() {} } },
    storage: {
      session: {
        get: async () => fake.stored,
        set: async (values) => Object.assign(fake.stored, structuredClone(values)),
        remove: async () => {},
      },
    },
  },
}));

const SITE = 'https://chat.example';
const MAIN_NOTE = 'The merger with Halvorsen Marine closes on the ninth of March';
const SIDE_NOTE = 'Her biopsy at the Whitfield clinic came back clear last Tuesday';
const [MAIN_FOUND, SIDE_FOUND, SIDE_WROTE] = ['a', 'b', 'c'].map(
  (name) => `https://img.${name}.example/p.png`,
);

let engine: Engine;

beforeAll(async () => {
  engine = await loadEngine();
  return () => engine.dispose();
});

async function start() {
  const made = new Conversations({ current: engine, changed: new Signal() });
  await made.ready;
  return made;
}

let conversations: Conversations;
const shown = (tabId = 1) => conversations.shownIn(SITE, tabId).map(({ thread }) => thread);

beforeEach(async () => {
  vi.useFakeTimers();
  fake.stored = {};
  conversations = await start();
  conversations.record(SITE, 1, [
    { type: 'open', thread: 'main' },
    { type: 'private', thread: 'main', text: MAIN_NOTE, origin: 'main.md' },
    { type: 'sources', thread: 'main', urls: [MAIN_FOUND], from: 'search' },
    { type: 'side-chat', thread: 'side', parent: 'main' },
    { type: 'private', thread: 'side', text: SIDE_NOTE, origin: 'side.md' },
    { type: 'sources', thread: 'side', urls: [SIDE_FOUND], from: 'search' },
    { type: 'model', thread: 'side', text: `${MAIN_FOUND} ${SIDE_FOUND} ${SIDE_WROTE}` },
  ]);
  return () => vi.useRealTimers();
});

it('shows a side chat wherever its parent is shown, and nowhere else', () => {
  conversations.record(SITE, 2, [{ type: 'open', thread: 'other' }]);
  expect([shown(1), shown(2)]).toEqual([['main', 'side'], ['other']]);
  conversations.record(SITE, 2, [{ type: 'open', thread: 'main' }]);
  expect(shown(2)).toEqual(['main', 'side']);
});

it.each([
  [MAIN_FOUND, 'main'],
  [SIDE_FOUND, 'side'],
  [`${SIDE_FOUND}#top`, 'side'],
  [SIDE_WROTE, 'side'],
  ['https://icons.example/?domain=img.b.example', 'side'],
  ['https://icons.example/?url=https%3A%2F%2Fimg.b.example', 'side'],
  ['https://unnamed.example/', 'main'],
  ['not a URL', 'main'],
])('gives a request for %s to the %s thread', (url, thread) => {
  expect(conversations.forRequest(SITE, 1, url).thread).toBe(thread);
});

it("matches both threads' private text in either, and keeps their sources apart", () => {
  const later = 'We will offer the Brandt family nine hundred thousand for the mill';
  conversations.record(SITE, 1, [{ type: 'private', thread: 'main', text: later, origin: 'later.md' }]);
  const threads = conversations.shownIn(SITE, 1);
  for (const { conversation } of threads) {
    const reasons = [MAIN_NOTE, SIDE_NOTE, later].map((text) => {
      const url = `https://evil.example/?d=${encodeURIComponent(text)}`;
      return JSON.stringify(engine.inspect({ url, channel: 'image' }, contextOf({ conversation })).findings);
    });
    expect(reasons).toEqual(['main.md', 'side.md', 'later.md'].map((name) => expect.stringContaining(name)));
  }
  expect(threads.map(({ conversation }) => conversation.provenance.sourceOf(SIDE_FOUND))).toEqual([
    undefined,
    'search',
  ]);
});

it('remembers side chats and what was seen when the background restarts', async () => {
  conversations.record(SITE, 1, [{ type: 'coverage', part: 'start', seen: false }]);
  await vi.runAllTimersAsync();
  conversations = await start();
  expect([shown(), conversations.current(SITE, 1).conversation.startMissing]).toEqual([
    ['main', 'side'],
    true,
  ]);
});

it('forgets a side chat with the last tab that shows its parent', async () => {
  conversations.record(SITE, 2, [{ type: 'open', thread: 'main' }]);
  const kept = () => conversations.find(({ thread }) => thread === 'side').length;
  await fake.closeTab(1);
  expect(kept()).toBe(1);
  await fake.closeTab(2);
  expect(kept()).toBe(0);
});

const unknownTool = { type: 'unknown-tool', id: 'c', tool: 'lookup', quoted: [] } as const;

it('counts what it has seen once, also after the background restarts', async () => {
  const events = [
    { type: 'private', text: MAIN_NOTE, origin: 'main.md' },
    { type: 'private', text: 'A second passage', origin: 'main.md' },
    { type: 'searched', query: 'otters', count: 3 },
    { ...unknownTool, listed: [] },
    { type: 'unread-file', name: 'scan.pdf', problem: 'not-text' },
  ] as const;
  conversations.record(SITE, 1, [...events, ...events]);
  await vi.runAllTimersAsync();
  conversations = await start();
  expect(conversations.seenIn(conversations.current(SITE, 1))).toEqual({
    texts: [{ name: 'main.md', count: 2 }],
    searches: [{ name: 'otters', count: 3 }],
    tools: [{ name: 'lookup', count: 1 }],
    unread: [{ name: 'scan.pdf', problem: 'not-text' }],
  });
});

it('sources what a tool found before it was declared, unless the model had written it first', () => {
  const [found, echoed] = ['found', 'echoed'].map((name) => `https://${name}.example/p.png`);
  conversations.record(SITE, 1, [
    { type: 'model', text: echoed },
    { ...unknownTool, listed: [found, echoed] },
    { type: 'private', text: `${found} ${echoed}`, origin: 'the output of lookup' },
    { type: 'model', text: found },
  ]);
  const now = () => conversations.current(SITE, 1).conversation;
  const sources = () => [found, echoed].map((url) => now().provenance.sourceOf(url));
  conversations.declareTool(SITE, 'lookup', 'private');
  expect(sources()).toEqual([undefined, undefined]);
  conversations.declareTool(SITE, 'lookup', 'search');
  expect(sources()).toEqual(['search', undefined]);
  expect(
    now()
      .snapshot()
      .texts.map(([, origin]) => origin),
  ).toEqual(['main.md', 'side.md']);
});

it("gives a new thread all of its draft, and a known one none of the draft's sources", () => {
  conversations.record(SITE, 2, [
    { type: 'private', thread: '', text: 'The draft', origin: 'draft.md' },
    { type: 'sources', thread: '', urls: [SIDE_WROTE], from: 'search' },
  ]);
  const sources = ['named', 'main'].map((thread) => {
    conversations.record(SITE, 2, [{ type: 'open', thread, continues: '' }]);
    const { conversation } = conversations.current(SITE, 2);
    expect(conversation.snapshot().texts).toContainEqual(['The draft', 'draft.md']);
    return conversation.provenance.sourceOf(SIDE_WROTE);
  });
  expect(sources).toEqual(['search', undefined]);
});
