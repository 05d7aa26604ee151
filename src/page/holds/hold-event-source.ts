import { EventSource as FetchedSource } from 'eventsource';
import type { Guard } from '../guard';
import { wrapConstructor } from '../wrap';
import { fetchIfReleased } from './hold-fetch';

/**
 * The browser's `EventSource` cannot wait for a verdict, and reconnects without a word. One that leads elsewhere is
 * therefore built on `fetch`, so that each of its connections is held like any other request.
 */
export function holdEventSource(guard: Guard): void {
  const Native = EventSource;
  const send = window.fetch;

  // An error would make it try again for ever. A refusal by status ends it.
  const connect: typeof fetch = async (url, init) =>
    (await fetchIfReleased(guard, new Request(url, init), send)) ?? new Response(null, { status: 403 });

  const isSource = (value: unknown): boolean => value instanceof Native || value instanceof FetchedSource;
  wrapConstructor(
    'EventSource',
    (target, args: [string | URL, EventSourceInit?], newTarget): object => {
      const url = guard.guardedUrl(args[0], 'fetch');
      // A subclass needs a real one, and is left to the floor.
      if (!url || newTarget.prototype !== Native.prototype) return Reflect.construct(target, args, newTarget);
      return new FetchedSource(url, { withCredentials: args[1]?.withCredentials, fetch: connect });
    },
    (target, key, receiver) =>
      key === Symbol.hasInstance && receiver.prototype === Native.prototype
        ? isSource
        : Reflect.get(target, key),
  );
}
