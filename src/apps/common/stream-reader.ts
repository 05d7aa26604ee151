import type { ConversationEvent } from '../../policy/conversation/conversation-event';
import type { DeclaredKind } from '../../policy/settings/site';
import type { TappedRequest } from '../../protocol/tap-message';
import type { Connection } from './connections';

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
