import { describeBody } from './describe-body';
import type { Guard } from './guard';

export function holdFetch(guard: Guard): void {
  window.fetch = new Proxy(window.fetch, {
    apply(fetch, self, args: Parameters<typeof window.fetch>): Promise<Response> {
      const [input] = args;
      const url = guard.guardedUrl(input instanceof Request ? input.url : input, 'fetch');
      return url
        ? sendWhenReleased(guard, args, (request) => Reflect.apply(fetch, self, [request]))
        : Reflect.apply(fetch, self, args);
    },
  });
}

async function sendWhenReleased(
  guard: Guard,
  args: Parameters<typeof window.fetch>,
  send: (request: Request) => Promise<Response>,
): Promise<Response> {
  // Made now, so that what is sent is what was judged.
  const request = new Request(...args);
  const { url, method, signal } = request;
  const body = await describeBody(request.clone());
  signal.throwIfAborted();
  const headers = Object.fromEntries(
    [...request.headers].filter(([name]) => name !== 'content-type' || !body),
  );
  const released = await guard.ask({ url, method, headers, body, channel: 'fetch' }, { signal });
  signal.throwIfAborted();
  if (!released) throw new TypeError('Failed to fetch');
  return send(request);
}
