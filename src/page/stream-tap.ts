import type { TapCommand, TapMessage } from '../protocol/tap-message';
import { DSH_SELECTION_KEY } from '../protocol/tapped-routes';
import { tapFetch } from './tap-fetch';
import { createOutbox, type Outbox } from './tap-outbox';
import { sendOnSocket, tapSockets } from './tap-socket';

/** Copies the traffic that the stream readers want. Call it once, in the top frame, before the page's scripts. */
export function tapStreams(emit: (message: TapMessage) => void): void {
  const outbox = createOutbox(emit);
  tapFetch(outbox);
  tapSockets(outbox);
  tapSelection(outbox);
}

export function runTapCommand(command: unknown): void {
  const { type, id, text } = (command ?? {}) as Partial<TapCommand>;
  if (type === 'send' && typeof text === 'string') sendOnSocket(id, text);
}

/** Tabs share `localStorage`, so only the write itself tells which tab has changed conversation. */
function tapSelection(outbox: Outbox): void {
  Storage.prototype.setItem = new Proxy(Storage.prototype.setItem, {
    apply(setItem, storage, args: unknown[]): void {
      const [key, value] = args;
      if (key === DSH_SELECTION_KEY && typeof value === 'string') outbox.post({ type: 'stored', key, value });
      Reflect.apply(setItem, storage, args);
    },
  });
}
