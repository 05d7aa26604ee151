import { wrapConstructor, wrapMethod } from '../wrap';
import type { Outbox } from './tap-outbox';

/** Each source's listener, which puts an event back into the form that it had on the wire. */
const copiers = new WeakMap<EventSource, { copy(event: Event): void; end(): void }>();

/** Copies the events that the page listens for on an `EventSource`. The browser shows no others. */
export function tapEventSources(outbox: Outbox): void {
  const { prototype } = EventSource;
  const { addEventListener: listen } = EventTarget.prototype;
  wrapMethod(prototype, 'addEventListener', (add, source: EventSource, args: unknown[]): void => {
    const copier = copiers.get(source);
    if (copier) Reflect.apply(listen, source, [args[0], copier.copy]);
    Reflect.apply(add, source, args);
  });
  wrapMethod(prototype, 'close', (close, source: EventSource): void => {
    Reflect.apply(close, source, []);
    copiers.get(source)?.end();
  });
  wrapConstructor('EventSource', (target, args, newTarget): EventSource => {
    const source: EventSource = Reflect.construct(target, args, newTarget);
    const tap = outbox.tapFor(source.url);
    if (!tap) return source;
    const { origin } = new URL(source.url);
    const copy = (event: Event): void => {
      if (event.type === 'error' && source.readyState === source.CLOSED) tap.end();
      // After a redirect the origin is another.
      if (tap.ignored || !event.isTrusted || !(event instanceof MessageEvent) || event.origin !== origin)
        return;
      tap.received(`event: ${event.type}\ndata: ${event.data.replaceAll('\n', '\ndata: ')}\n\n`);
    };
    copiers.set(source, { copy, end: tap.end });
    for (const type of ['message', 'error']) Reflect.apply(listen, source, [type, copy]);
    tap.open();
    tap.stream();
    return source;
  });
}
