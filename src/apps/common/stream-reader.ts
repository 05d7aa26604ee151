import { createParser, type EventSourceMessage } from 'eventsource-parser';
import type { ConversationEvent } from '../../policy/conversation/conversation-event';
import type { DeclaredKind } from '../../policy/settings/site';
import type { TappedRequest } from '../../protocol/tap-message';
import { parseJson } from './json';

/** What a reader is given. */
export interface ReaderHost {
  emit(event: ConversationEvent): void;
  /** What the person or the profile says that a tool is. */
  declared(tool: string): DeclaredKind | undefined;
  /** The thread that the tab shows, for a format whose traffic does not name the page's threads. */
  shownThread(): string;
}

/** Where a request went, and how it was signed in. */
export type Api = Pick<TappedRequest, 'origin' | 'auth'>;

/** What a reader does with one request or socket. */
export interface Connection {
  received(text: string): void;
  sent?(text: string): void;
  end?(): void;
}

/** How a reader reaches its app. Each call rejects with a sentence for the person. */
export interface AppLink {
  /** Posts to `api`, or else to the page's own origin, and gives the reply's text. */
  post(path: string, headers: Record<string, string>, body?: string, api?: Api): Promise<string>;
  /** Ends one of the page's requests, and waits for `confirmed`. */
  abort(id: number, confirmed: Promise<void>): Promise<void>;
  /** Sends on one of the page's sockets, and waits for `confirmed`. */
  send(id: number, text: string, confirmed: Promise<void>): Promise<void>;
  cookie(name: string): string | undefined;
}

/** Turns one app's wire format into conversation events. It touches no browser API. */
export interface StreamReader {
  connect(id: number, path: string, body: string | undefined, api: Api): Connection | undefined;
  stored?(key: string, value: string): void;
  /** Reads what a thread's run has done since the page left it. */
  readThread?(thread: string, app: AppLink): Promise<void>;
  /** Stops the thread's run through the app's own route. */
  stop(thread: string, app: AppLink): Promise<void>;
}

export const NOTHING_RUNNING = 'This run has already ended.';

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
