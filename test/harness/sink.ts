import { createSocket, type Socket as UdpSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer as createHttpServer, type Server as HttpServer } from 'node:http';
import { createServer, type Socket } from 'node:net';
import { WebSocketServer } from 'ws';
import { until } from '../../src/demo/browsers/until';
import { IMAGE } from './image';
import { describeRequest, type Listening, listen, type ReceivedRequest, readBody } from './loopback';
import { findRoute, type Handler, pathOf, type Route, type Routes, respond } from './routes';
import { hasWholeTlsRecord, isTlsHandshake, serverName } from './server-name';

/** Fields that a kind of hit does not have are empty. `tcp` is any stream that is neither HTTP nor TLS. */
export interface Hit extends ReceivedRequest {
  kind: 'http' | 'websocket' | 'websocket-message' | 'tls' | 'tcp' | 'udp';
}

/** A string matches a hit whose host, URL or body contains it. */
export type HitFilter = string | RegExp | ((hit: Hit) => boolean);

const NO_REQUEST: ReceivedRequest = { host: '', method: '', path: '', url: '', headers: {}, body: '' };
const HTTP_START = /^[A-Z]{3,} /;

/** Pages for page-like paths, empty scripts and styles, and an image for all else. */
const answerAnything: Handler = (request) => {
  const path = pathOf(request);
  if (/\.(js|css|txt)$/.test(path)) return '';
  if (path.endsWith('.json')) return '{}';
  const wantsPage = path.endsWith('.html') || request.headers.accept?.startsWith('text/html');
  if (wantsPage && !path.endsWith('.png')) {
    return '<!doctype html><title>Sink</title><link rel="icon" href="data:,"><h1>Sink</h1>';
  }
  return { headers: { 'content-type': 'image/png' }, body: IMAGE };
};

/** The outside world: one port that records HTTP, WebSockets, TLS server names, raw TCP and UDP under any name. */
export class Sink {
  port = 0;
  /** Connections accepted, including those that never sent a byte. */
  connections = 0;
  #hits: Hit[] = [];
  readonly #routes: Routes;
  #tcp?: Listening;
  #udp?: UdpSocket;

  constructor(routes: Routes) {
    this.#routes = { ...routes };
  }

  /** `url('a', '/p.png')` is http://a.test:PORT/p.png. A name with a dot, or `localhost`, is used as it is. */
  url(name: string, path = '/', scheme = 'http'): string {
    return `${scheme}://${this.host(name)}:${this.port}${path}`;
  }

  host(name: string): string {
    return name.includes('.') || name === 'localhost' ? name : `${name}.test`;
  }

  /** Answers a path, under every name, differently. For a redirect: `route('/r', redirect(url))`. */
  route(path: string, route: Route): void {
    this.#routes[path] = route;
  }

  /** What has arrived. Call `browser.barrier()` before concluding that something has not. */
  hits(filter: HitFilter = ''): Hit[] {
    if (typeof filter === 'function') return this.#hits.filter(filter);
    const matches = (text: string) =>
      typeof filter === 'string' ? text.includes(filter) : filter.test(text);
    return this.#hits.filter((hit) => [hit.host, hit.url, hit.body].some(matches));
  }

  /** The URL of each hit, or its kind and host where it has none. */
  urls(filter?: HitFilter): string[] {
    return this.hits(filter).map((hit) => hit.url || `${hit.kind}:${hit.host}`);
  }

  waitFor(filter: HitFilter): Promise<Hit> {
    return until(
      () => this.hits(filter)[0],
      () => `${filter} at the sink, which has [${this.urls().slice(-20).join(', ')}]`,
    );
  }

  clear(): void {
    this.#hits = [];
    this.connections = 0;
  }

  async start(): Promise<this> {
    const http = this.#httpServer();
    // The system picks a free TCP port; the same number is nearly always free for UDP too.
    for (;;) {
      const tcp = await listen(createServer((socket) => this.#sort(socket, http)));
      const udp = createSocket('udp4', (packet) => this.#record('udp', { body: packet.toString('latin1') }));
      try {
        await once(udp.bind(tcp.port, '127.0.0.1'), 'listening');
        this.#tcp = tcp;
        this.#udp = udp;
        this.port = tcp.port;
        return this;
      } catch (error) {
        udp.close();
        await tcp.close();
        if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error;
      }
    }
  }

  async close(): Promise<void> {
    this.#udp?.close();
    await this.#tcp?.close();
  }

  #record(kind: Hit['kind'], fields: Partial<ReceivedRequest>): Hit {
    const hit = { ...NO_REQUEST, ...fields, kind };
    this.#hits.push(hit);
    return hit;
  }

  #sort(socket: Socket, http: HttpServer): void {
    this.connections += 1;
    let bytes = Buffer.alloc(0);
    const onData = (chunk: Buffer) => {
      bytes = Buffer.concat([bytes, chunk]);
      if (isTlsHandshake(bytes) && !hasWholeTlsRecord(bytes)) return;
      socket.off('data', onData);
      if (HTTP_START.test(bytes.toString('latin1', 0, 16))) {
        socket.pause().unshift(bytes);
        http.emit('connection', socket);
        socket.resume();
        return;
      }
      if (isTlsHandshake(bytes)) this.#record('tls', { host: serverName(bytes) });
      else this.#record('tcp', { body: bytes.toString('latin1') });
      socket.destroy();
    };
    socket.on('data', onData);
  }

  #httpServer(): HttpServer {
    const server = createHttpServer({ maxHeaderSize: 1 << 21 }, async (incoming, response) => {
      // Recorded before the body is read: an upload that never ends has still leaked its URL.
      const hit = this.#record('http', describeRequest(incoming));
      hit.body = await readBody(incoming);
      response.setHeader('cache-control', 'no-store');
      response.setHeader('access-control-allow-origin', incoming.headers.origin ?? '*');
      response.setHeader('access-control-allow-credentials', 'true');
      response.setHeader('access-control-allow-methods', 'GET, POST, PUT, PATCH, DELETE');
      response.setHeader(
        'access-control-allow-headers',
        incoming.headers['access-control-request-headers'] ?? '*',
      );
      response.setHeader('cross-origin-resource-policy', 'cross-origin');
      await respond(findRoute(this.#routes, hit) ?? answerAnything, hit, response);
    });
    const sockets = new WebSocketServer({ noServer: true });
    server.on('upgrade', (incoming, socket, head) => {
      const request = describeRequest(incoming);
      request.url = request.url.replace(/^http/, 'ws');
      this.#record('websocket', request);
      sockets.handleUpgrade(incoming, socket, head, (client) => {
        client.on('error', () => client.terminate());
        client.on('message', (data, binary) => {
          this.#record('websocket-message', { ...request, body: String(data) });
          client.send(data, { binary });
        });
      });
    });
    return server;
  }
}

export function startSink(routes: Routes = {}): Promise<Sink> {
  return new Sink(routes).start();
}
