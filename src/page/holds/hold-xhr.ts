import type { Guard } from '../guard';
import { wrapMethod } from '../wrap';
import { describeBody } from './describe-body';

/** A request to this address fails with the events of a network error. */
const NOWHERE = 'blob:null/stopped-by-sluice';

interface Opened {
  url: string;
  method: string;
  headers: Record<string, string>;
  /** Set while the request waits for its verdict. */
  waiting?: AbortController;
}

/** A synchronous request cannot wait, and is left to the floor. */
export function holdXhr(guard: Guard): void {
  const { prototype } = XMLHttpRequest;
  const { open, send } = prototype;
  const opened = new WeakMap<XMLHttpRequest, Opened>();

  const fail = (xhr: XMLHttpRequest): void => {
    Reflect.apply(open, xhr, ['GET', NOWHERE]);
    Reflect.apply(send, xhr, []);
  };

  wrapMethod(prototype, 'open', (target, xhr: XMLHttpRequest, args: unknown[]): void => {
    Reflect.apply(target, xhr, args);
    opened.get(xhr)?.waiting?.abort();
    const url = args.length < 3 || args[2] ? guard.guardedUrl(args[1], 'fetch') : undefined;
    if (url) opened.set(xhr, { url, method: String(args[0]), headers: {} });
    else opened.delete(xhr);
  });

  wrapMethod(prototype, 'setRequestHeader', (target, xhr: XMLHttpRequest, args: unknown[]): void => {
    Reflect.apply(target, xhr, args);
    const headers = opened.get(xhr)?.headers;
    const name = String(args[0]).toLowerCase();
    if (headers) headers[name] = [headers[name] ?? [], String(args[1])].flat().join(', ');
  });

  wrapMethod(prototype, 'abort', (target, xhr: XMLHttpRequest): void => {
    const waiting = opened.get(xhr)?.waiting;
    opened.delete(xhr);
    waiting?.abort();
    // Only a request that has been sent fires `abort`.
    if (waiting) fail(xhr);
    Reflect.apply(target, xhr, []);
  });

  wrapMethod(
    prototype,
    'send',
    (target, xhr: XMLHttpRequest, args: [body?: Document | XMLHttpRequestBodyInit | null]): void => {
      const request = opened.get(xhr);
      if (request?.waiting) throw new DOMException('The request has been sent already.', 'InvalidStateError');
      if (!request) Reflect.apply(target, xhr, args);
      else {
        request.waiting = new AbortController();
        const { signal } = request.waiting;
        void ask(guard, request, args[0], signal).then((released) => {
          if (signal.aborted) return;
          opened.delete(xhr);
          if (released) Reflect.apply(target, xhr, args);
          else fail(xhr);
        });
      }
    },
  );
}

async function ask(
  guard: Guard,
  { url, method, headers }: Opened,
  content: Document | XMLHttpRequestBodyInit | null | undefined,
  signal: AbortSignal,
): Promise<boolean> {
  const { 'content-type': type, ...others } = headers;
  const text = content instanceof Document ? new XMLSerializer().serializeToString(content) : content;
  const body = /^(get|head)$/i.test(method) ? undefined : await describeBody(new Response(text));
  if (signal.aborted) return false;
  const payload = body ? { headers: others, body: { ...body, type: type ?? body.type } } : { headers };
  return guard.ask({ url, method, channel: 'fetch', ...payload }, { signal });
}
