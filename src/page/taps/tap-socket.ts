import { wrapConstructor, wrapMethod } from '../wrap';
import type { Outbox, Tap } from './tap-outbox';

const tapped = new WeakMap<WebSocket, Tap>();

/** Copies the text frames of the page's sockets to tapped routes. */
export function tapSockets(outbox: Outbox): void {
  const { prototype } = WebSocket;
  wrapMethod(prototype, 'send', (send, socket: WebSocket, args: unknown[]): void => {
    Reflect.apply(send, socket, args);
    if (typeof args[0] === 'string') tapped.get(socket)?.sent(args[0]);
  });
  wrapConstructor('WebSocket', (target, args, newTarget): WebSocket => {
    const socket: WebSocket = Reflect.construct(target, args, newTarget);
    const tap = outbox.tapFor(socket.url);
    if (tap?.route) watch(socket, tap);
    return socket;
  });
}

function watch(socket: WebSocket, tap: Tap): void {
  tapped.set(socket, tap);
  tap.send = (text) => socket.readyState === socket.OPEN && socket.send(text);
  tap.open();
  // The first listener, so it runs before the page's.
  socket.addEventListener('message', ({ data }) => {
    if (typeof data === 'string') tap.received(data);
  });
  socket.addEventListener('close', () => {
    tapped.delete(socket);
    tap.end();
  });
}
