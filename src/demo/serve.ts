import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

export interface Served {
  port: number;
  close(): void;
}

export type Handler = (request: IncomingMessage, response: ServerResponse) => void | Promise<void>;

const MAX_BODY_BYTES = 1 << 20;

/** Listens on a loopback port, by default a free one. What the handler throws becomes a 400 with its message. */
export async function serve(handler: Handler, port = 0): Promise<Served> {
  const server = createServer({ maxHeaderSize: MAX_BODY_BYTES }, async (request, response) => {
    try {
      await handler(request, response);
    } catch (error) {
      if (!response.headersSent) response.writeHead(400, { 'content-type': 'text/plain; charset=utf-8' });
      response.end(error instanceof Error ? error.message : String(error));
    }
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    port: (server.address() as AddressInfo).port,
    close: () => server.close().closeAllConnections(),
  };
}

export async function readText(request: IncomingMessage): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request) {
    size += chunk.length;
    if (size <= MAX_BODY_BYTES) chunks.push(chunk);
  }
  if (size > MAX_BODY_BYTES) throw new Error('The text is longer than 1 MB.');
  return Buffer.concat(chunks).toString();
}

export function reply(response: ServerResponse, type: string, body: string | Buffer): void {
  response
    .writeHead(200, { 'content-type': `${type}; charset=utf-8`, 'cache-control': 'no-store' })
    .end(body);
}
