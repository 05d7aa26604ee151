import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, STATUS_CODES } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import type { Engine } from '../../engine/engine-api';
import { messageOf } from '../../policy/explain-issues';
import { LINK_PATH } from '../../protocol/gate-link';
import { AgentSources } from '../agents/sources';
import { createAdjudicator } from '../judging/adjudicator';
import { Pipeline } from '../judging/pipeline';
import { Pairing } from '../link/pairing';
import type { ThreadData } from '../offload/jobs';
import { Offload } from '../offload/offload';
import { Reviews } from '../proxy/reviews';
import { AuditFile } from '../state/audit-file';
import type { GateConfig } from '../state/config';
import { FollowedThreads } from '../state/followed-threads';
import { LastAsked } from '../state/last-asked';
import { lockDirectory } from '../state/lock-directory';
import type { StateDir } from '../state/state-dir';
import { runningPort } from './client';
import { checkHost, checkOrigin, isFromExtension, Refusal } from './http-guards';
import { Metrics } from './metrics';
import { Routes } from './routes';

const LOOPBACK = '127.0.0.1';
const MAX_CONNECTIONS = 1_024;
/** For a request to arrive. The wait for its answer has the gate's own deadline. */
const TIMEOUTS = { headersTimeout: 10_000, requestTimeout: 30_000, connectionsCheckingInterval: 5_000 };

export interface GateOptions {
  state: StateDir;
  config: GateConfig;
  engine: Engine;
  /** The operator's own, which `engine` has loaded. */
  ruleFiles: ThreadData['ruleFiles'];
  port: number;
  /** An address to listen on besides loopback, which the browser needs in any case. */
  bind?: string;
  hosts: readonly string[];
  report: (line: string) => void;
}

export interface Gate {
  port: number;
  paired: boolean;
  lockdown: boolean;
  /** Denies what is waiting, and stops. */
  close(): Promise<void>;
}

export async function startGate(options: GateOptions): Promise<Gate> {
  const { state, config, engine, ruleFiles, hosts, report, bind = LOOPBACK } = options;
  // Two writers would fork the audit file's chain.
  if (!(await lockDirectory(state.root))) {
    const other = await runningPort(state);
    const which = other === undefined ? 'another gate, which may be suspended,' : `a gate on port ${other}`;
    throw new Error(`${which} is already using ${state.root}`);
  }
  const token = state.token();
  const adjudicator = config.adjudicator && createAdjudicator(config.adjudicator);
  const pairing = new Pairing(state, report);
  const audit = new AuditFile(state.path('audit.jsonl'), report);
  const instance = randomUUID();
  const offload = new Offload(engine, { ruleFiles, stateDir: state.root });
  const sources = new AgentSources();
  const metrics = new Metrics(config);
  const parts = { engine, config, pairing, audit, offload, sources, metrics };
  const pipeline = new Pipeline({
    ...parts,
    adjudicator,
    followed: new FollowedThreads(state),
    hasOwnRules: ruleFiles.length > 0,
  });
  const reviews = new Reviews({ ...parts, state, report });
  const lastAsked = new LastAsked(state);
  const routes = new Routes({ ...parts, pipeline, lastAsked, token, instance, hosts, report });

  const servers: Server[] = [];
  const close = async (): Promise<void> => {
    reviews.close();
    pairing.close();
    const closed = Promise.all(servers.map((server) => new Promise((resolve) => server.close(resolve))));
    // Held calls get a moment for their denial to be written and sent.
    const cutOff = setTimeout(() => {
      for (const server of servers) server.closeAllConnections();
    }, 500);
    await closed;
    clearTimeout(cutOff);
    lastAsked.save();
  };

  let { port } = options;
  for (const address of [LOOPBACK, '0.0.0.0', '::'].includes(bind) ? [bind] : [LOOPBACK, bind]) {
    const server = createServer(TIMEOUTS, (request, response) => void routes.serve(request, response));
    server.maxConnections = MAX_CONNECTIONS;
    server.on('upgrade', (request, stream, head) => upgrade(request, stream, head, pairing));
    try {
      await once(server.listen(port, address), 'listening');
    } catch (error) {
      await close();
      const taken = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
      throw new Error(
        `cannot listen on ${address}:${port}: ${taken ? 'the port is in use' : messageOf(error)}`,
      );
    }
    server.on('error', (error) => report(`A connection was not accepted: ${error.message}`));
    servers.push(server);
    port = (server.address() as AddressInfo).port;
  }
  try {
    state.write('running', { pid: process.pid, port, instance });
  } catch (error) {
    await close();
    throw error;
  }
  return {
    port,
    paired: pairing.paired,
    lockdown: pairing.lockdown,
    close: () => close().then(() => state.remove('running')),
  };
}

function upgrade(request: IncomingMessage, stream: Duplex, head: Buffer, pairing: Pairing): void {
  stream.on('error', () => stream.destroy());
  try {
    checkHost(request, []);
    checkOrigin(request, true);
    if (request.url !== LINK_PATH) throw new Refusal(404, 'there is no such route');
    // Any program can claim this origin. It is the handshake that proves who is there.
    const local = /^(::ffff:)?127\.|^::1$/.test(request.socket.remoteAddress ?? '');
    if (!local || !isFromExtension(request)) throw new Refusal(403, 'the link is for the extension');
    pairing.accept(request, stream, head);
  } catch (error) {
    const status = error instanceof Refusal ? error.status : 500;
    const reply = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nconnection: close\r\ncontent-length: 0\r\n\r\n`;
    stream.end(reply, () => stream.destroy());
  }
}
