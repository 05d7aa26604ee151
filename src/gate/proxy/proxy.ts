import { setTimeout as sleep } from 'node:timers/promises';
import { visible } from '../../library/visible';
import { messageOf } from '../../policy/explain-issues';
import { GateCaller } from '../http/client';
import type { StateDir } from '../state/state-dir';
import { reachServer } from './http';
import { type Receiver, type Server, TOO_LARGE } from './messages';
import { Pins } from './pins';
import { Relay } from './relay';
import { RequestJudge } from './request-judge';
import { readLines, startServer, writeLines } from './stdio';
import { nameOf, type Upstream } from './upstream';

/** For a client to take what the server sent last. One that has stopped reading must not keep the proxy alive. */
const LAST_WORDS_MS = 1_000;

export interface ProxyOptions {
  app: string;
  waitSeconds: number;
}

/** Serves an MCP server's messages on standard input and output, and ends when either side does. */
export async function serveProxy(state: StateDir, upstream: Upstream, options: ProxyOptions): Promise<void> {
  let lastReport = '';
  const report = (line: string): void => {
    // A flood of bad messages makes one line.
    if (line !== lastReport) console.error(`sluice: ${visible(line)}`);
    lastReport = line;
  };
  const pins = new Pins(state, nameOf(upstream));
  const gate = new GateCaller(state, options.app);
  const remote = 'url' in upstream;
  const client = writeLines(process.stdout);
  const judge = new RequestJudge({
    gate,
    server: pins.server,
    remote,
    waitSeconds: options.waitSeconds,
    report,
  });
  let server: Server;
  const relay = new Relay({ client, server: () => server, pins, judge, report });

  let ending = false;
  const end = async (status: number): Promise<void> => {
    if (ending) return;
    ending = true;
    relay.withdrawAll();
    await server.close();
    await Promise.race([client.drained(), sleep(LAST_WORDS_MS)]);
    process.exit(status);
  };
  const fromServer: Receiver = {
    receive: (message) => relay.fromServer(message),
    tooLarge: () => relay.failAll(`From the MCP server, ${TOO_LARGE}.`),
    ready: () => client.drained(),
    report: (line) => void (ending || report(`from the server: ${line}`)),
    ended() {
      if (!ending) report('the MCP server has ended');
      void client.drained().then(() => end(1));
    },
  };
  try {
    server = await (remote
      ? reachServer(upstream, fromServer)
      : startServer(upstream.command, upstream.args, fromServer));
  } catch (error) {
    throw new Error(`cannot ${remote ? 'reach' : 'start'} the MCP server: ${messageOf(error)}`);
  }
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void end(0));
  await readLines(process.stdin, {
    receive: (message) => relay.fromClient(message),
    tooLarge: () => report(`from the client: ${TOO_LARGE}, and was dropped`),
    ready: () => server.drained(),
    report: (line) => report(`from the client: ${line}`),
    ended: () => void end(0),
  });
}
