import type { TapMessage, TapPart } from '../protocol/tap-message';
import { tappedRoute } from '../protocol/tapped-routes';

const BATCH_MS = 250;

/** Reports on one request or socket. No method throws. */
export interface Tap {
  id: number;
  open(body?: string): void;
  received(text: string): void;
  sent(text: string): void;
  end(): void;
}

export interface Outbox {
  post(part: TapPart): void;
  /** A tap for this address, if a reader wants its traffic. */
  tapFor(address: unknown): Tap | undefined;
}

/** Keeps the copied traffic in order, and the model's words in batches. */
export function createOutbox(emit: (message: TapMessage) => void): Outbox {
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

  function tapFor(address: unknown): Tap | undefined {
    if (typeof address !== 'string' && !(address instanceof URL)) return undefined;
    const url = URL.parse(address, document.baseURI);
    const route = url?.origin.replace(/^ws/, 'http') === location.origin && tappedRoute(url.pathname);
    if (!url || !route) return undefined;
    const id = ++lastId;
    const wordsOnly = route.wordsOnly?.();
    return {
      id,
      open: (body) => post({ type: 'open', id, path: url.pathname + url.search, body }),
      received: (text) => (wordsOnly?.(text) ? postSoon : post)({ type: 'received', id, text }),
      sent: (text) => post({ type: 'sent', id, text }),
      end: () => post({ type: 'end', id }),
    };
  }

  return { post, tapFor };
}
