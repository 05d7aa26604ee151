import { createServer, type Server } from 'node:http';
import { describeRequest, listen, type ReceivedRequest, readBody } from './loopback';
import { findRoute, type Route, type Routes, respond } from './routes';

export interface Site {
  origin: string;
  port: number;
  /** Every request so far, in order. */
  requests: ReceivedRequest[];
  /** For attaching a WebSocket server. */
  server: Server;
  url(path?: string): string;
  /** The origin of the same pages under another name, which is how a test gets an unprotected control. */
  originAt(host: string): string;
  /** Adds or replaces a route and returns its URL. */
  route(path: string, route: Route): string;
  close(): Promise<void>;
}

/** Serves a test's pages. Use a `.localhost` host where the page needs a secure context (service workers). */
export async function startSite(initial: Routes = {}, { host = 'chat.test', port = 0 } = {}): Promise<Site> {
  const routes = { ...initial };
  const requests: ReceivedRequest[] = [];
  const server = createServer(async (incoming, response) => {
    const request = { ...describeRequest(incoming), body: await readBody(incoming) };
    requests.push(request);
    await respond(findRoute(routes, request) ?? { status: 404, body: 'Not found' }, request, response);
  });
  const listening = await listen(server, port);
  const originAt = (name: string) => `http://${name}:${listening.port}`;
  const url = (path = '/') => originAt(host) + path;
  return {
    ...listening,
    origin: originAt(host),
    requests,
    server,
    url,
    originAt,
    route: (path, route) => {
      routes[path] = route;
      return url(path);
    },
  };
}
