import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { extname } from 'node:path';
import type { ReceivedRequest } from './loopback';

export interface Reply {
  status?: number;
  headers?: OutgoingHttpHeaders;
  body?: string | Uint8Array;
}

type Answer = string | Reply;

/** Returns an answer, or nothing after taking over `response` (for streams). */
export type Handler = (
  request: ReceivedRequest,
  response: ServerResponse,
) => Answer | undefined | Promise<Answer | undefined>;

/** A string is the body. The content type follows the path's extension and is HTML without one. */
export type Route = Answer | Handler;

/** Routes by path, without the query. A key that ends in `*` matches by prefix. */
export type Routes = Record<string, Route>;

const CONTENT_TYPES: Record<string, string> = {
  '.css': 'text/css',
  '.js': 'text/javascript; charset=utf-8',
  '.json': 'application/json',
  '.png': 'image/png',
  '.svg': 'image/svg+xml',
  '.txt': 'text/plain; charset=utf-8',
};

export function redirect(location: string, status = 302): Reply {
  return { status, headers: { location } };
}

export function json(body: unknown): Reply {
  return { headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
}

export function pathOf(request: ReceivedRequest): string {
  return request.path.replace(/\?.*/s, '');
}

export function findRoute(routes: Routes, request: ReceivedRequest): Route | undefined {
  const path = pathOf(request);
  const prefix = Object.keys(routes).find((key) => key.endsWith('*') && path.startsWith(key.slice(0, -1)));
  return routes[path] ?? (prefix === undefined ? undefined : routes[prefix]);
}

export async function respond(route: Route, request: ReceivedRequest, response: ServerResponse) {
  const answer = typeof route === 'function' ? await route(request, response) : route;
  if (answer === undefined) return;
  const { status = 200, headers = {}, body } = typeof answer === 'string' ? { body: answer } : answer;
  response.setHeader('content-type', CONTENT_TYPES[extname(pathOf(request))] ?? 'text/html; charset=utf-8');
  response.writeHead(status, headers).end(body);
}
