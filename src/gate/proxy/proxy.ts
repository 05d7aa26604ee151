import { setTimeout as sleep } from 'node:timers/promises';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { visible } from '../../library/visible';
import { messageOf } from '../../policy/explain-issues';
import { GateCaller } from '../client';
import type { StateDir } from '../state-dir';
import { MAX_MESSAGE_BYTES, transportTo } from './connect';
import { Pins } from './pins';
import { Relay } from './relay';
import { nameOf, type Upstream } from './upstream';

const GOODBYE_MS = 2_000;

export interface ProxyOptions {
  app: string;
  waitSeconds: number;
}

/** Serves an MCP server's messages on standard input and output, and ends when either side does. */
export async function serveProxy(state: StateDir, upstream: Upstream, options: ProxyOptions): Promise<void> {
  const report = (line: string): void => console.error(`sluice: ${visible(line)}`);
  const server = transportTo(upstream);
  const client = new StdioServerTransport(process.stdin, process.stdout, {
    maxBufferSize: MAX_MESSAGE_BYTES,
  });
  const relay = new Relay({
    client,
    server,
    gate: new GateCaller(state, options.app),
    pins: new Pins(state, nameOf(upstream)),
    remote: 'url' in upstream,
    waitSeconds: options.waitSeconds,
    report,
  });
  try {
    await server.start();
  } catch (error) {
    await server.close();
    throw new Error(`cannot ${'url' in upstream ? 'reach' : 'start'} the MCP server: ${messageOf(error)}`);
  }

  let ending = false;
  const end = async (status: number): Promise<void> => {
    if (ending) return;
    ending = true;
    relay.withdrawAll();
    if (server instanceof StreamableHTTPClientTransport) {
      await Promise.race([server.terminateSession().catch(() => undefined), sleep(GOODBYE_MS)]);
    }
    await server.close();
    // What the server sent last is written first.
    process.stdout.write('', () => process.exit(status));
  };
  // A parser's message would quote the line, which may be private.
  const cause = (error: Error): string =>
    error instanceof SyntaxError || /Zod/.test(error.name)
      ? 'a message that is not JSON-RPC was dropped'
      : error.message;
  client.onerror = (error) => report(`from the client: ${cause(error)}`);
  server.onerror = (error) => ending || report(`from the server: ${cause(error)}`);
  client.onclose = () => void end(1);
  server.onclose = () => {
    if (!ending) report('the MCP server has ended');
    void end(1);
  };
  process.stdin.once('end', () => void end(0));
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void end(0));
  await client.start();
}
