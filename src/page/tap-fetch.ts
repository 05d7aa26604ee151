import type { Outbox, Tap } from './tap-outbox';

/** Copies what the page fetches from tapped routes. The page gets the browser's own Response object. */
export function tapFetch(outbox: Outbox): void {
  window.fetch = new Proxy(window.fetch, {
    apply(fetch, self, args: Parameters<typeof window.fetch>): Promise<Response> {
      const [input, init] = args;
      const tap = outbox.tapFor(input instanceof Request ? input.url : input);
      if (!tap) return Reflect.apply(fetch, self, args);
      const opened = open(tap, input, init);
      const reply: Promise<Response> = Reflect.apply(fetch, self, args);
      return reply.then(
        async (response) => {
          await opened;
          watch(response, tap);
          return response;
        },
        (error) => {
          tap.end();
          throw error;
        },
      );
    },
  });
}

async function open(tap: Tap, input: RequestInfo | URL, init?: RequestInit): Promise<void> {
  let body = typeof init?.body === 'string' ? init.body : undefined;
  try {
    if (input instanceof Request && !init?.body) body = await input.clone().text();
  } catch {
    // The body is already used, which `fetch` will tell the page.
  }
  tap.open(body);
}

function watch(response: Response, tap: Tap): void {
  const ownReply = !response.redirected || new URL(response.url).origin === location.origin;
  if (!response.ok || !ownReply || !response.body) {
    tap.end();
  } else if (response.headers.get('content-type')?.includes('json')) {
    response.clone().text().then(tap.received).then(tap.end, tap.end);
  } else {
    Object.defineProperty(response, 'body', { value: watchedBody(response, tap), configurable: true });
  }
}

/**
 * A stream that reads the real one only when the page reads it. `clone()` would keep the connection open
 * after the page's Stop button cancels its half, and would read ahead of the page without limit.
 */
function watchedBody(response: Response, tap: Tap): ReadableStream<Uint8Array> {
  const decoder = new TextDecoder();
  // Looked up late, because `clone()` replaces it and because a reader locks out `text()`.
  const realBody = (): ReadableStream<Uint8Array<ArrayBuffer>> =>
    Reflect.get(Response.prototype, 'body', response) as ReadableStream<Uint8Array<ArrayBuffer>>;
  let reader: ReadableStreamDefaultReader<Uint8Array<ArrayBuffer>> | undefined;
  let cancelled = false;
  return new ReadableStream({
    type: 'bytes',
    async pull(controller) {
      reader ??= realBody().getReader();
      try {
        let chunk = await reader.read();
        // A byte stream refuses an empty chunk.
        while (chunk.value?.length === 0) chunk = await reader.read();
        if (cancelled) return;
        if (chunk.done) {
          tap.end();
          controller.close();
          controller.byobRequest?.respond(0);
        } else {
          tap.received(decoder.decode(chunk.value, { stream: true }));
          controller.enqueue(chunk.value);
        }
      } catch (error) {
        tap.end();
        throw error;
      }
    },
    cancel(reason) {
      cancelled = true;
      tap.end();
      return (reader ?? realBody()).cancel(reason);
    },
  });
}
