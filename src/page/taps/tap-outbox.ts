import { isAppApi } from '../../apps/app-api';
import type { TappedRoute } from '../../apps/common/tapped-route';
import { streamWords, tappedRoute, wordsOnlyAt } from '../../apps/tapped-routes';
import type { Site } from '../../policy/settings/site';
import type { TapMessage, TapPart } from '../../protocol/tap-message';

const BATCH_MS = 250;
const AUTH_HEADERS = ['authorization', 'x-api-key', 'x-auth-scheme'];

export const AI_SDK_HEADER = 'x-vercel-ai-ui-message-stream';

/** Undefined until the background has answered, and null on a site that is not protected. */
export type KnownSite = () => Site | null | undefined;

type HeaderOf = (name: string) => string | null | undefined;

/** Reports on one request or socket. No method throws. */
export interface Tap {
  id: number;
  /** Without one, only a stream of server-sent events is wanted. */
  route?: TappedRoute;
  /** No reader wants it after all. */
  ignored?: boolean;
  /** Ends the request, as the page's Stop button would. */
  abort?(): void;
  /** Sends on the socket. */
  send?(text: string): void;
  open(body?: string, requestHeader?: HeaderOf): void;
  /** Whether the reply is wanted, given the address that it came from after redirects. */
  wants(address: string, header: HeaderOf): boolean;
  stream(version?: string | null): void;
  received(text: string): void;
  sent(text: string): void;
  end(): void;
}

export interface Outbox {
  post(part: TapPart): void;
  /** A tap for this address, if it belongs to the app's API. A socket and an `EventSource` have no `method`. */
  tapFor(address: unknown, method?: string): Tap | undefined;
  /** The tap with this id, while its connection is open. */
  find(id: unknown): Tap | undefined;
}

export function isEventStream(header: HeaderOf): boolean {
  return /^text\/event-stream/i.test(header('content-type') ?? '');
}

/** Keeps the copied traffic in order, and the model's words in batches. */
export function createOutbox(emit: (message: TapMessage) => void, site: KnownSite): Outbox {
  const opened = new Map<unknown, Tap>();
  const later = setTimeout;
  let parts: TapPart[] = [];
  let waiting = false;
  let lastId = 0;

  function flush(): void {
    if (parts.length === 0) return;
    const message = { parts };
    parts = [];
    try {
      emit(message);
    } catch {
      // Unreported, a URL counts as composed. The page's own code must go on.
    }
  }

  function post(part: TapPart): void {
    parts.push(part);
    flush();
  }

  function postSoon(part: TapPart): void {
    parts.push(part);
    if (waiting) return;
    waiting = true;
    later(() => {
      waiting = false;
      flush();
    }, BATCH_MS);
  }

  function apiUrl(address: unknown, method: string | undefined): URL | undefined {
    const known = site();
    if (known === null) return undefined;
    if (typeof address !== 'string' && !(address instanceof URL)) return undefined;
    const url = URL.parse(address, document.baseURI);
    return url && isAppApi(url, method, { page: location, site: known }) ? url : undefined;
  }

  function tapFor(address: unknown, method?: string): Tap | undefined {
    const url = apiUrl(address, method);
    if (!url) return undefined;
    const id = ++lastId;
    const origin = url.origin.replace(/^ws/, 'http');
    const route = tappedRoute(url.pathname + url.search);
    let wordsOnly = route && wordsOnlyAt(url.pathname + url.search);
    // A stream's first event tells its format, and with that its request is read.
    let isFirst = false;
    let isStream = false;
    const tap: Tap = {
      id,
      route,
      open(body, header) {
        opened.set(id, tap);
        const auth = AUTH_HEADERS.map((name) => [name, header?.(name)]).filter(([, value]) => value);
        post({
          ...{ type: 'open', id, method, body },
          path: url.pathname + url.search,
          origin: origin === location.origin ? undefined : origin,
          auth: Object.fromEntries(auth),
        });
      },
      wants: (from, header) =>
        (!!route || isEventStream(header)) &&
        !/^attachment/i.test(header('content-disposition') ?? '') &&
        (!from || from === url.href || apiUrl(from, method)?.origin === origin),
      stream(version) {
        wordsOnly ??= streamWords;
        isStream = isFirst = true;
        post({ type: 'stream', id, version: version ?? undefined });
      },
      received(text) {
        if (tap.ignored) return;
        const last = parts.at(-1);
        if (!wordsOnly?.(text) || isFirst) post({ type: 'received', id, text });
        // Unlike a socket's frames, a stream's pieces can be joined.
        else if (isStream && last?.type === 'received' && last.id === id) last.text += text;
        else postSoon({ type: 'received', id, text });
        isFirst &&= !text.includes('data:');
      },
      sent: (text) => post({ type: 'sent', id, text }),
      end() {
        if (opened.delete(id)) post({ type: 'end', id });
      },
    };
    return tap;
  }

  return { post, tapFor, find: (id) => opened.get(id) };
}
