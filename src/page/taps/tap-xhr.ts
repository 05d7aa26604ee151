import { wrapConstructor, wrapMethod } from '../wrap';
import { AI_SDK_HEADER, isEventStream, type Outbox, type Tap } from './tap-outbox';

interface Exchange {
  tap: Tap;
  headers: Map<string, string>;
  body?: string;
  /** Undefined until the reply's headers have come. */
  kind?: 'stream' | 'whole';
  copiedChars: number;
}

const exchanges = new WeakMap<XMLHttpRequest, Exchange>();

/** Copies the streams and tapped routes that the page loads with `XMLHttpRequest`. */
export function tapXhr(outbox: Outbox): void {
  const { prototype } = XMLHttpRequest;
  wrapMethod(prototype, 'open', (open, xhr: XMLHttpRequest, args: unknown[]): void => {
    finish(xhr);
    Reflect.apply(open, xhr, args);
    const tap = outbox.tapFor(args[1], String(args[0]).toUpperCase());
    if (tap) exchanges.set(xhr, { tap, headers: new Map(), copiedChars: 0 });
  });
  wrapMethod(
    prototype,
    'setRequestHeader',
    (setRequestHeader, xhr: XMLHttpRequest, args: unknown[]): void => {
      Reflect.apply(setRequestHeader, xhr, args);
      exchanges.get(xhr)?.headers.set(String(args[0]).toLowerCase(), String(args[1]));
    },
  );
  wrapMethod(prototype, 'send', (send, xhr: XMLHttpRequest, args: unknown[]): void => {
    const exchange = exchanges.get(xhr);
    if (exchange && typeof args[0] === 'string') exchange.body = args[0];
    if (exchange?.tap.route) report(exchange);
    Reflect.apply(send, xhr, args);
  });
  wrapConstructor('XMLHttpRequest', (target, args, newTarget): XMLHttpRequest => {
    const xhr: XMLHttpRequest = Reflect.construct(target, args, newTarget);
    // The first listeners, since the page's may abort the request, which empties the reply.
    for (const type of ['readystatechange', 'progress']) xhr.addEventListener(type, () => copy(xhr));
    return xhr;
  });
}

function report({ tap, body, headers }: Exchange): void {
  tap.open(body, (name) => headers.get(name));
}

function copy(xhr: XMLHttpRequest): void {
  const exchange = exchanges.get(xhr);
  if (!exchange || xhr.readyState < xhr.HEADERS_RECEIVED) return;
  exchange.kind ??= kindOfReply(xhr, exchange);
  const { tap, kind } = exchange;
  const done = xhr.readyState === xhr.DONE;
  if (!tap.ignored && (kind === 'stream' || (kind && done))) {
    const { response, responseType } = xhr;
    const text: unknown = responseType === 'json' ? JSON.stringify(response) : response;
    if (typeof text === 'string' && text.length > exchange.copiedChars) {
      tap.received(text.slice(exchange.copiedChars));
      exchange.copiedChars = text.length;
    }
  }
  if (done || !kind) finish(xhr);
}

function kindOfReply(xhr: XMLHttpRequest, exchange: Exchange): Exchange['kind'] {
  const { tap } = exchange;
  // Asking for a header that another origin does not expose would put an error in the page's console.
  const names = xhr.getAllResponseHeaders();
  const header = (name: string): string | null =>
    names.includes(`${name}:`) ? xhr.getResponseHeader(name) : null;
  if (xhr.status < 200 || xhr.status > 299 || !tap.wants(xhr.responseURL, header)) return undefined;
  if (!tap.route) report(exchange);
  if (!isEventStream(header)) return 'whole';
  tap.abort = () => xhr.abort();
  tap.stream(header(AI_SDK_HEADER));
  return 'stream';
}

function finish(xhr: XMLHttpRequest): void {
  exchanges.get(xhr)?.tap.end();
  exchanges.delete(xhr);
}
