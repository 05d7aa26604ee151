import { setTimeout as sleep } from 'node:timers/promises';
import {
  type JSONRPCMessage,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client';
import { isRecord } from '../json-values';
import { envelopeOf, type Id, isRequest, type Message, type Receiver, type Server } from './messages';
import { pacedFetch } from './paced-fetch';
import type { Upstream } from './upstream';

const GOODBYE_MS = 2_000;

export async function reachServer(
  upstream: Extract<Upstream, { url: string }>,
  receiver: Receiver,
): Promise<Server> {
  const url = new URL(upstream.url);
  const options = {
    requestInit: { headers: Object.fromEntries(upstream.headers.map(parseHeader)) },
    fetch: (input: string | URL, init: RequestInit = {}) => pacedFetch(new URL(input), init, receiver.ready),
  };
  const transport: Transport = upstream.sse
    ? new SSEClientTransport(url, options)
    : new StreamableHTTPClientTransport(url, options);
  /** The requests that have no answer yet. */
  const open = new Map<Id, { request: Message; stream: AbortController }>();

  transport.onmessage = (received) => {
    const message = received as Message;
    const { id, method, result } = message;
    if (method === undefined && id !== undefined) {
      const isHandshake = open.get(id)?.request.method === 'initialize';
      if (isHandshake && typeof result?.protocolVersion === 'string')
        transport.setProtocolVersion?.(result.protocolVersion);
      open.delete(id);
    }
    receiver.receive(message);
  };
  // A parser's message would quote the line, which may be private.
  transport.onerror = (error) =>
    receiver.report(
      /Syntax|Zod/.test(error.name) ? 'a message that is not JSON-RPC was dropped' : error.message,
    );
  try {
    await transport.start();
  } catch (error) {
    await transport.close();
    throw error;
  }
  transport.onclose = () => receiver.ended();

  return {
    async send(message, headers) {
      if (message.method === 'notifications/cancelled') {
        const id = message.params?.requestId as Id;
        const cancelled = open.get(id);
        open.delete(id);
        // Revision 2026-07-28 cancels a request by hanging up on it.
        if (cancelled && envelopeOf(cancelled.request)) return cancelled.stream.abort();
      }
      if (!isRequest(message)) return transport.send(message as JSONRPCMessage);
      const stream = new AbortController();
      open.set(message.id, { request: message, stream });
      const onRequestStreamEnd = (): void => {
        if (!open.delete(message.id)) return;
        const error = { code: -32603, message: 'The MCP server hung up before it answered.' };
        receiver.receive({ jsonrpc: '2.0', id: message.id, error });
      };
      try {
        await transport.send(message as JSONRPCMessage, {
          headers,
          requestSignal: stream.signal,
          onRequestStreamEnd,
        });
      } catch (error) {
        if (open.delete(message.id)) throw error;
      }
    },
    drained: async () => undefined,
    async close() {
      if (transport instanceof StreamableHTTPClientTransport) {
        await Promise.race([transport.terminateSession().catch(() => undefined), sleep(GOODBYE_MS)]);
      }
      await transport.close();
    },
  };
}

/** A value may name a variable, which keeps a key out of the list of processes. */
function parseHeader(header: string): [string, string] {
  const colon = header.indexOf(':');
  const value = header.slice(colon + 1).replace(/\$\{(\w+)\}/g, (_whole, name: string) => {
    const found = process.env[name];
    if (!found) throw new Error(`a --header names the variable ${name}, which is not set`);
    return found;
  });
  return [header.slice(0, colon), value.trim()];
}

/** The arguments that a tool's schema wants repeated as headers. A client that speaks to the proxy sends none. */
export function argumentHeaders(schema: unknown, value: unknown): Record<string, string> {
  if (!isRecord(schema)) return {};
  const { properties, 'x-mcp-header': name } = schema;
  if (isRecord(properties) && isRecord(value)) {
    const inner = Object.entries(properties).map(([key, each]) => argumentHeaders(each, value[key]));
    return Object.assign({}, ...inner);
  }
  if (typeof name !== 'string' || !['string', 'number', 'boolean'].includes(typeof value)) return {};
  const text = String(value);
  const isPlain = /^[ -~]+$/.test(text) && text === text.trim() && !text.startsWith('=?base64?');
  return { [`mcp-param-${name}`]: isPlain ? text : `=?base64?${Buffer.from(text).toString('base64')}?=` };
}
