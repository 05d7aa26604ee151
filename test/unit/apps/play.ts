import type { AppLink } from '../../../src/apps/common/stream-reader';
import { Traffic } from '../../../src/apps/traffic';
import type { Engine } from '../../../src/engine/engine-api';
import { Conversation } from '../../../src/policy/conversation/conversation';
import type { ConversationEvent } from '../../../src/policy/conversation/conversation-event';
import type { ReaderName } from '../../../src/policy/settings/profile';
import { type DeclaredTools, declaredKind } from '../../../src/policy/settings/site';
import type { TapPart } from '../../../src/protocol/tap-message';
import { deerflowHistory, deerflowRun } from '../../wire/deerflow';
import { dshFrame, dshFrames, dshHistory } from '../../wire/dsh';
import { dshItem, dshItems, dshOpen, dshSnapshot } from '../../wire/dsh-remote';
import { khoj1Pieces, khojFrames, khojHistory } from '../../wire/khoj';
import type { Turn } from '../../wire/steps';

/** Changes the pieces of a stream before a reader gets them. */
export type Mangle = (pieces: string[]) => string[];

let lastId = 0;

export function exchange(path: string, pieces: string[], body?: unknown, sent?: unknown): TapPart[] {
  const id = ++lastId;
  return [
    { type: 'open', id, path, body: JSON.stringify(body) },
    ...(sent ? [{ type: 'sent' as const, id, text: JSON.stringify(sent) }] : []),
    ...pieces.map((text) => ({ type: 'received' as const, id, text })),
    { type: 'end', id },
  ];
}

interface Wire {
  name: ReaderName;
  version?: string;
  /** The last turn as it happens, on a connection of its own. */
  live(thread: string, turns: Turn[], mangle?: Mangle): TapPart[];
  history(thread: string, turns: Turn[]): TapPart[];
}

export const deerflow: Wire = {
  name: 'deerflow',
  live: (thread, turns, mangle = (pieces) => pieces) =>
    exchange(`/api/langgraph/threads/${thread}/runs/stream`, mangle(deerflowRun(thread, turns)), {
      input: { messages: [{ type: 'human', content: [{ type: 'text', text: turns.at(-1)?.prompt }] }] },
    }),
  history: (thread, turns) =>
    exchange(`/api/threads/${thread}/messages/page?limit=50`, [JSON.stringify(deerflowHistory(turns))]),
};

export const khoj: Wire = {
  name: 'khoj',
  live: (thread, turns, mangle = (pieces) => pieces) =>
    exchange('/api/chat/ws?client=web', mangle(khojFrames(turns[turns.length - 1])), undefined, {
      q: turns.at(-1)?.prompt,
      conversation_id: thread,
    }),
  history: (thread, turns) =>
    exchange(`/api/chat/history?conversation_id=${thread}`, [JSON.stringify(khojHistory(thread, turns))]),
};

export const khoj1: Wire = {
  ...khoj,
  version: '1',
  live: (thread, turns, mangle = (pieces) => pieces) =>
    exchange('/api/chat?client=web', mangle(khoj1Pieces(turns[turns.length - 1])), {
      q: turns.at(-1)?.prompt,
      conversation_id: thread,
    }),
};

export const dsh: Wire = {
  name: 'dsh',
  live: (thread, turns, mangle = (pieces) => pieces) =>
    exchange('/api/events.mux', mangle(dshFrames(thread, turns)[turns.length - 1].map(dshFrame))),
  history: (thread, turns) =>
    exchange('/api/session.history', [dshHistory(thread, turns)], { payload: { sessionId: thread } }),
};

export const dshRemote: Wire = {
  name: 'dsh',
  version: '0.1.5',
  live: (thread, turns, mangle = (pieces) => pieces) => {
    const items = [dshSnapshot(thread, turns.slice(0, -1)), ...dshItems(thread, turns)];
    return exchange(
      '/api/remote.mux',
      mangle(items.map((item) => dshItem('s', item))),
      undefined,
      dshOpen('s', thread),
    );
  },
  history: (thread, turns) =>
    exchange('/api/remote.mux', [dshItem('s', dshSnapshot(thread, turns))], undefined, dshOpen('s', thread)),
};

export const WIRES = [deerflow, khoj, khoj1, dsh, dshRemote].map((wire) => ({
  ...wire,
  title: [wire.name, wire.version].join(' ').trim(),
}));

/** The readers' tests match no text. */
const NO_ENGINE = { createPrivateText: () => ({ add() {}, overflowed: false }) } as unknown as Engine;

/** Feeds a reader, and applies its events as the background does. */
export function play(name: ReaderName, ...parts: TapPart[][]) {
  return playWith({ name }, ...parts);
}

/** Without a `name`, the format is recognised. */
export function playWith(
  { name, tools }: { name?: ReaderName; tools?: DeclaredTools },
  ...parts: TapPart[][]
) {
  const events: ConversationEvent[] = [];
  const unknownStreams: boolean[] = [];
  const formats = new Set<ReaderName>();
  const traffic = new Traffic(name, {
    emit: (event, format) => {
      events.push(event);
      formats.add(format);
    },
    declared: (tool) => declaredKind(tools, tool),
    shownThread: () => 't1',
    unknownStream: (_id, mayBeChat) => unknownStreams.push(mayBeChat),
  });
  for (const part of parts.flat()) traffic.read(part);
  const of = <Type extends ConversationEvent['type']>(type: Type) =>
    events.filter((event): event is Extract<ConversationEvent, { type: Type }> => event.type === type);
  function conversation(thread = 't1') {
    const made = new Conversation(NO_ENGINE);
    made.record({ type: 'followed' });
    for (const event of events) if (event.thread === thread) made.record(event);
    return made;
  }
  const sourceOf = (url: string, thread = 't1') => conversation(thread).provenance.sourceOf(url);
  const reader = {
    stop: (thread: string, app: AppLink) => traffic.stop(name ?? [...formats][0], thread, app),
  };
  return { events, of, conversation, sourceOf, reader, traffic, formats: [...formats], unknownStreams };
}

/** Every turn in order, each on a new connection. */
export function playLive(wire: Wire, turns: Turn[], mangle?: Mangle) {
  return play(wire.name, ...turns.map((_, at) => wire.live('t1', turns.slice(0, at + 1), mangle)));
}
