import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { Upstream } from './upstream';

/** The SDK's default of 10 MiB would refuse what a client that is not built on it accepts. */
export const MAX_MESSAGE_BYTES = 128 << 20;

export function transportTo(server: Upstream): Transport {
  if ('command' in server) {
    // The client has chosen this environment for the server, and the SDK would pass on only a few names.
    const env = process.env as Record<string, string>;
    return new StdioClientTransport({ ...server, env, maxBufferSize: MAX_MESSAGE_BYTES });
  }
  const options = { requestInit: { headers: Object.fromEntries(server.headers.map(parseHeader)) } };
  const url = new URL(server.url);
  return server.sse ? new SSEClientTransport(url, options) : new StreamableHTTPClientTransport(url, options);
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
