import { wrapMethod } from '../wrap';
import { AI_SDK_HEADER, isEventStream, type Outbox, type Tap } from './tap-outbox';

/** Copies the streams and tapped routes that the page fetches. The page gets the browser's own Response object. */
export function tapFetch(outbox: Outbox): void {
  wrapMethod(window, 'fetch', (fetch, self, args: Parameters<typeof window.fetch>): Promise<Response> => {
    const [input, init] = args;
    const request = input instanceof Request ? input : undefined;
    const method = String(init?.method ?? request?.method ?? 'GET').toUpperCase();
    const tap = outbox.tapFor(request?.url ?? input, method);
    if (!tap) return Reflect.apply(fetch, self, args);
    const open = opener(tap, request, init);
    const opened = tap.route && open();
    const stop = new AbortController();
    const sent = method === 'POST' ? [input, stoppable(stop, request, init)] : args;
    const reply: Promise<Response> = Reflect.apply(fetch, self, sent);
    return reply.then(
      async (response) => {
        const header = (name: string): string | null => response.headers.get(name);
        const wanted = response.ok && tap.wants(response.url, header) && !!response.body;
        if (wanted || opened) await (opened ?? open());
        if (wanted) watch(response, tap, stop);
        else tap.end();
        return response;
      },
      (error) => {
        tap.end();
        throw error;
      },
    );
  });
}

/** Keeps what it takes to report the request later, when its reply has turned out to be a stream. */
function opener(tap: Tap, request: Request | undefined, init?: RequestInit): () => Promise<void> {
  const body = typeof init?.body === 'string' ? init.body : undefined;
  // An upload is not copied. Of a body that is already used, `fetch` will tell the page.
  const mayBeTurn = tap.route || /json|^text\/plain/.test(request?.headers.get('content-type') ?? '');
  const copy =
    mayBeTurn && request && !request.bodyUsed && !request.body?.locked && !init?.body
      ? request.clone()
      : undefined;
  return async () => {
    let headers: Headers | undefined;
    let text = body;
    try {
      headers = new Headers(init?.headers ?? request?.headers);
      if (copy) text = await copy.text();
    } catch {
      // `fetch` fails on the same fault.
    }
    tap.open(text, (name) => headers?.get(name));
  };
}

/**
 * The options of a POST that may be a turn, with a signal that "Stop run" can use as well as the page. Cancelling
 * the reply is not enough: Firefox then keeps the connection until more data comes.
 */
function stoppable(
  stop: AbortController,
  request: Request | undefined,
  init?: RequestInit,
): RequestInit | undefined {
  const signal = init?.signal === undefined ? request?.signal : init.signal;
  const isPlain = !init || Object.getPrototypeOf(init) === Object.prototype;
  const mayBeTurn = request ?? (typeof init?.body === 'string' && init.body.includes('"message'));
  if (!isPlain || !mayBeTurn || (signal && (!(signal instanceof AbortSignal) || signal.aborted))) return init;
  signal?.addEventListener('abort', () => stop.abort(signal.reason), { once: true });
  // Any option makes `fetch` forget a Request's own referrer.
  const referrer = request && { referrer: request.referrer, referrerPolicy: request.referrerPolicy };
  return { ...referrer, ...init, signal: stop.signal };
}

function watch(response: Response, tap: Tap, stop: AbortController): void {
  const { headers } = response;
  if (isEventStream((name) => headers.get(name))) {
    tap.stream(headers.get(AI_SDK_HEADER));
  } else if (tap.route?.polled || headers.get('content-type')?.includes('json')) {
    response.clone().text().then(tap.received).then(tap.end, tap.end);
    return;
  }
  Object.defineProperty(response, 'body', { value: watchedBody(response, tap, stop), configurable: true });
}

/**
 * A stream that reads the real one only when the page reads it. `clone()` would keep the connection open
 * after the page's Stop button cancels its half, and would read ahead of the page without limit.
 */
function watchedBody(response: Response, tap: Tap, stop: AbortController): ReadableStream<Uint8Array> {
  const decoder = new TextDecoder();
  // Looked up late, because `clone()` replaces it and because a reader locks out `text()`.
  const realBody = (): ReadableStream<Uint8Array<ArrayBuffer>> =>
    Reflect.get(Response.prototype, 'body', response) as ReadableStream<Uint8Array<ArrayBuffer>>;
  let reader: ReadableStreamDefaultReader<Uint8Array<ArrayBuffer>> | undefined;
  let cancelled = false;
  return new ReadableStream({
    type: 'bytes',
    start(controller) {
      tap.abort = () => {
        cancelled = true;
        const reason = new DOMException('The run was stopped.', 'AbortError');
        controller.error(reason);
        stop.abort(reason);
        (reader ?? realBody()).cancel(reason).then(tap.end, tap.end);
      };
    },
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
          if (!tap.ignored) tap.received(decoder.decode(chunk.value, { stream: true }));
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
