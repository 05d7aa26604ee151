import type { IncomingMessage, ServerResponse } from 'node:http';
import type * as v from 'valibot';
import { messageOf, parseOrExplain } from '../../policy/explain-issues';
import { isAltered, replySignature, SIGNATURE_HEADER } from './signing';

const LOOPBACK_HOSTS = ['localhost', '127.0.0.1', '[::1]'];
const EXTENSION_ORIGIN = /^(chrome|moz)-extension:\/\/[\w-]+$/;

/** A request that is turned away before anything is judged. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** The name in a Host header, without its port. */
export function hostNameOf(host: string): string | undefined {
  return /^([\w.-]+|\[[\da-f:.]+\])(?::\d+)?$/.exec(host.toLowerCase())?.[1];
}

/** A name that was rebound to this machine still shows in the Host header. */
export function checkHost(request: IncomingMessage, extraHosts: readonly string[]): void {
  const name = hostNameOf(request.headers.host ?? '') ?? '';
  if (!LOOPBACK_HOSTS.includes(name) && !extraHosts.includes(name)) {
    throw new Refusal(421, 'the gate does not answer to this host name; see --allow-host');
  }
}

export function isFromExtension(request: IncomingMessage): boolean {
  return EXTENSION_ORIGIN.test(request.headers.origin ?? '');
}

/** No web page has business here, not even one on another port of this machine. */
export function checkOrigin(request: IncomingMessage, extensionMayAsk: boolean): void {
  if (request.headers.origin !== undefined && !(extensionMayAsk && isFromExtension(request))) {
    throw new Refusal(403, 'requests from web pages are refused');
  }
}

export interface Body {
  json: unknown;
  bytes: number;
}

export function readJson(request: IncomingMessage, maxBytes: number): Promise<Body> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const refuse = (): void => reject(new Refusal(413, `the body is larger than ${maxBytes} bytes`));
    if (Number(request.headers['content-length']) > maxBytes) refuse();
    // What comes after the limit is read and dropped: a sender that is cut off never sees the status.
    request.on('data', (chunk: Buffer) => {
      if (size <= maxBytes && size + chunk.length > maxBytes) refuse();
      size += chunk.length;
      if (size <= maxBytes) chunks.push(chunk);
    });
    request.on('error', () => reject(new Refusal(400, 'the body was cut short')));
    request.on('end', () => {
      if (size > maxBytes) return;
      const body = Buffer.concat(chunks);
      if (isAltered(request, body))
        return reject(new Refusal(401, 'the body is not the one that was signed'));
      try {
        resolve({ json: JSON.parse(body.toString()), bytes: size });
      } catch {
        reject(new Refusal(400, 'the body is not JSON'));
      }
    });
  });
}

export function parseBody<Schema extends v.GenericSchema>(
  schema: Schema,
  body: unknown,
): v.InferOutput<Schema> {
  try {
    return parseOrExplain(schema, body);
  } catch (error) {
    throw new Refusal(400, messageOf(error));
  }
}

export function sendJson(response: ServerResponse, status: number, value: unknown): void {
  sendText(response, status, 'application/json; charset=utf-8', JSON.stringify(value));
}

export function sendText(response: ServerResponse, status: number, type: string, body: string): void {
  if (status === 401) response.setHeader('www-authenticate', 'Bearer');
  const signature = replySignature(response.req, body);
  if (signature) response.setHeader(SIGNATURE_HEADER, signature);
  response.writeHead(status, {
    'content-type': type,
    'content-length': Buffer.byteLength(body),
    'cache-control': 'no-store',
    'x-content-type-options': 'nosniff',
  });
  response.end(body);
}

/** Aborts if the caller hangs up before it has its answer. */
export function hangUpSignal(response: ServerResponse): AbortSignal {
  const controller = new AbortController();
  if (response.destroyed) controller.abort();
  else response.once('close', () => controller.abort());
  return controller.signal;
}
