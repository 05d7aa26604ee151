import type { ConversationEvent } from '../../../policy/conversation-event';

export type Emit = (event: ConversationEvent) => void;

/** What a reader does with one request or socket. */
export interface Connection {
  received(text: string): void;
  sent?(text: string): void;
  end?(): void;
}

/** How a reader reaches its app. Both reject with a sentence for the person. */
export interface AppLink {
  /** Posts to the page's own origin and gives the reply's text. */
  post(path: string, headers: Record<string, string>, body?: string): Promise<string>;
  /** Sends on one of the page's sockets, and waits for `confirmed`. */
  send(id: number, text: string, confirmed: Promise<void>): Promise<void>;
  cookie(name: string): string | undefined;
}

/** Turns one app's wire format into conversation events. It touches no browser API. */
export interface StreamReader {
  connect(id: number, path: string, body: string | undefined): Connection | undefined;
  stored?(key: string, value: string): void;
  /** Stops the thread's run through the app's own route. */
  stop(thread: string, app: AppLink): Promise<void>;
}

export const NOTHING_RUNNING = 'This run has already ended.';
