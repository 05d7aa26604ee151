import { DSH_SELECTION_KEY } from '../../apps/dsh/routes';
import type { TapMessage } from '../../protocol/tap-message';
import { wrapMethod } from '../wrap';
import { tapEventSources } from './tap-event-source';
import { tapFetch } from './tap-fetch';
import { createOutbox, type KnownSite, type Outbox } from './tap-outbox';
import { tapSockets } from './tap-socket';
import { tapXhr } from './tap-xhr';

/**
 * Copies the traffic that the stream readers want. Call it once, in the top frame, before the page's scripts.
 * Returns what runs a `TapCommand`.
 */
export function tapStreams(emit: (message: TapMessage) => void, site: KnownSite): (command: unknown) => void {
  const outbox = createOutbox(emit, site);
  for (const tap of [tapFetch, tapXhr, tapEventSources, tapSockets, tapSelection]) tap(outbox);
  return (command) => {
    const { type, id, text } = (command ?? {}) as Record<string, unknown>;
    const tap = outbox.find(id);
    if (type === 'send' && typeof text === 'string') tap?.send?.(text);
    else if (type === 'abort') tap?.abort?.();
    else if (type === 'ignore' && tap) tap.ignored = true;
  };
}

/** Tabs share `localStorage`, so only the write itself tells which tab has changed conversation. */
function tapSelection(outbox: Outbox): void {
  wrapMethod(Storage.prototype, 'setItem', (setItem, storage, args: unknown[]): void => {
    const [key, value] = args;
    if (key === DSH_SELECTION_KEY && typeof value === 'string') outbox.post({ type: 'stored', key, value });
    Reflect.apply(setItem, storage, args);
  });
}
