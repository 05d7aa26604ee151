// DeepSeek Harness 0.1.5: one socket, on which the page opens a stream for each session that it shows.
import { dshFrames } from './dsh';
import type { Turn } from './steps';

const eventsOf = (sessionId: string, turns: Turn[]) => {
  let seq = 0;
  return dshFrames(sessionId, turns).map((frames) =>
    frames
      .flatMap((frame) => (frame.sessionId === sessionId && 'event' in frame ? frame.event : []))
      // Pieces are no longer part of the log.
      .map((event) => (event.type === 'assistant/chunk' ? event : { ...event, seq: seq++ })),
  );
};

export const dshAddress = (sessionId: string, parentSessionId?: string) =>
  parentSessionId
    ? { kind: 'subagent', parentSessionId, childSessionId: sessionId, mode: 'continuable' }
    : { kind: 'session', sessionId };

export const dshOpen = (streamId: string, sessionId: string, parent?: string) => ({
  type: 'open',
  streamId,
  endpoint: 'session/follow',
  payload: { args: { request: { address: dshAddress(sessionId, parent), assistantStream: true } } },
});

export const dshItem = (streamId: string, value: object) => JSON.stringify({ type: 'item', streamId, value });

/** A page of the log, with the turns from `from` up to `to`. */
export function dshPage(sessionId: string, turns: Turn[], from = 0, to = turns.length) {
  const events = eventsOf(sessionId, turns).slice(from, to).flat();
  const records = events.flatMap((event) =>
    event.type === 'assistant/chunk' ? [] : { type: 'event', event },
  );
  return { records, hasMore: from > 0 };
}

export const dshSnapshot = (sessionId: string, turns: Turn[], from = 0) => ({
  type: 'snapshot',
  header: { version: 3, id: sessionId },
  ...dshPage(sessionId, turns, from),
  assistantStream: { revision: 0 },
});

/** The items of the last turn as it happens. */
export function dshItems(sessionId: string, turns: Turn[]): object[] {
  return eventsOf(sessionId, turns)[turns.length - 1].map((event) => {
    if (event.type !== 'assistant/chunk') return { type: 'event', event };
    const { turn, step, chunk } = event.data as { turn: number; step: number; chunk: object };
    return { type: 'assistant-stream', frame: { type: 'chunk', attemptId: `${turn}-${step}`, chunk } };
  });
}
