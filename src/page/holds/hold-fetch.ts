import type { Guard } from '../guard';
import { wrapMethod } from '../wrap';
import { describeBody } from './describe-body';

export function holdFetch(guard: Guard): void {
  wrapMethod(window, 'fetch', (fetch, self, args: Parameters<typeof window.fetch>): Promise<Response> => {
    const [input] = args;
    const url = guard.guardedUrl(input instanceof Request ? input.url : input, 'fetch');
    return url ? fetchOrFail(guard, args, fetch) : Reflect.apply(fetch, self, args);
  });
}

async function fetchOrFail(
  guard: Guard,
  args: Parameters<typeof fetch>,
  send: typeof fetch,
): Promise<Response> {
  // Made now, so that what is sent is what was judged.
  const response = await fetchIfReleased(guard, new Request(...args), send);
  if (!response) throw new TypeError('Failed to fetch');
  return response;
}

/** Resolves with undefined if the request is refused. */
export async function fetchIfReleased(
  guard: Guard,
  request: Request,
  send: typeof fetch,
): Promise<Response | undefined> {
  const { url, method, signal } = request;
  const body = await describeBody(request.clone());
  signal.throwIfAborted();
  const headers = Object.fromEntries(
    [...request.headers].filter(([name]) => name !== 'content-type' || !body),
  );
  const released = await guard.ask({ url, method, headers, body, channel: 'fetch' }, { signal });
  signal.throwIfAborted();
  return released ? send(request) : undefined;
}
