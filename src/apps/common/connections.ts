import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { parseJson } from './json';

/** What a reader does with one request or socket. */
export interface Connection {
  received(text: string): void;
  sent?(text: string): void;
  end?(): void;
}

/** Reads a reply that is one JSON value. */
export function wholeReply(read: (reply: unknown) => void): Connection {
  let text = '';
  return {
    received: (piece) => {
      text += piece;
    },
    end: () => read(parseJson(text)),
  };
}

/** Reads server-sent events, in pieces of any size. */
export function serverEvents(onEvent: (event: EventSourceMessage) => void): Connection {
  const parser = createParser({ onEvent });
  let endedInReturn = false;
  return {
    received(piece) {
      const text = endedInReturn && piece.startsWith('\n') ? piece.slice(1) : piece;
      if (piece) endedInReturn = piece.endsWith('\r');
      // Given returns, the parser takes time in the square of a piece's lines, and holds back the last event.
      parser.feed(text.replace(/\r\n?/g, '\n'));
    },
  };
}

/** Reads server-sent events whose data is JSON. `read` gets undefined for data that is not. */
export function jsonEvents(read: (event: unknown, name: string | undefined) => void): Connection {
  return serverEvents(({ data, event }) => {
    if (data && data !== '[DONE]') read(parseJson(data), event);
  });
}
