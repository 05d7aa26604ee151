import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import type { AddressInfo, Server, Socket } from 'node:net';
import { buffer } from 'node:stream/consumers';

export interface Listening {
  port: number;
  close(): Promise<void>;
}

/** Listens on loopback. Closing also drops open connections, which browsers keep for minutes. */
export async function listen(server: Server, port = 0): Promise<Listening> {
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => {
    sockets.add(socket);
    socket.on('close', () => sockets.delete(socket));
    socket.on('error', () => socket.destroy());
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    port: (server.address() as AddressInfo).port,
    close: async () => {
      for (const socket of sockets) socket.destroy();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

export interface ReceivedRequest {
  /** The host name without its port. */
  host: string;
  method: string;
  /** The path with its query. */
  path: string;
  url: string;
  headers: IncomingMessage['headers'];
  body: string;
}

export function describeRequest(request: IncomingMessage): ReceivedRequest {
  const authority = request.headers.host ?? '';
  const path = request.url ?? '/';
  return {
    host: authority.replace(/:\d+$/, ''),
    method: request.method ?? 'GET',
    path,
    url: `http://${authority}${path}`,
    headers: request.headers,
    body: '',
  };
}

/** The body as text; empty if the sender gave up half way. */
export function readBody(request: IncomingMessage): Promise<string> {
  return buffer(request).then(String, () => '');
}
