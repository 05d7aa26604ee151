import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { json } from 'node:stream/consumers';
import * as v from 'valibot';
import { messageOf } from '../policy/explain-issues';
import type { StateDir } from './state-dir';
import { appToken } from './tokens';

const HEALTH_MS = 5_000;
/** Well under the five seconds after which the gate closes an idle connection, perhaps under a new request. */
const IDLE_MS = 2_000;
/** On top of a call's wait. The gate gives up first, and says why. */
const MARGIN_MS = 8_000;
const UNAVAILABLE = 'The Sluice gate gave no verdict, so the call was denied.';

/** It leaves the findings behind: they would tell a hijacked model what to disguise. */
const VerdictSchema = v.object({
  verdict: v.picklist(['allow', 'block']),
  code: v.optional(v.string()),
  reason: v.optional(v.string()),
  error: v.optional(v.string()),
});
export type Verdict = v.InferOutput<typeof VerdictSchema>;

export interface Ask {
  token?: string;
  body?: unknown;
  signal?: AbortSignal;
  timeout: number;
  /** Without one, the connection is used once. */
  agent?: Agent;
}

/** Node's `fetch` gives up on an answer after five minutes, and a held call may take longer. */
export async function askGate(port: number, path: string, ask: Ask): Promise<unknown> {
  const { token, body, signal, timeout, agent = false } = ask;
  const sent = request({
    host: '127.0.0.1',
    port,
    path,
    signal,
    timeout,
    agent,
    method: body === undefined ? 'GET' : 'POST',
    headers: { 'content-type': 'application/json', ...(token ? { authorization: `Bearer ${token}` } : {}) },
  });
  sent.on('timeout', () => sent.destroy(new Error('the gate did not answer')));
  const [response] = await once(sent.end(JSON.stringify(body)), 'response');
  return json(response);
}

/** The port of the gate that uses this state directory now. A record left by a killed one does not count. */
export async function runningPort(state: StateDir): Promise<number | undefined> {
  const running = state.read('running');
  if (!running || running.pid === process.pid || !isAlive(running.pid)) return undefined;
  try {
    const health = await askGate(running.port, '/health', { timeout: HEALTH_MS });
    return v.is(v.object({ instance: v.literal(running.instance) }), health) ? running.port : undefined;
  } catch {
    return undefined;
  }
}

export async function requireRunningPort(state: StateDir): Promise<number> {
  const port = await runningPort(state);
  if (port === undefined)
    throw new Error(`no gate is running on ${state.root}; start one with "sluice gate"`);
  return port;
}

/** Asks for one app, whichever gate is running on a state directory at the time. */
export class GateCaller {
  /** The gate that has shown itself to be on its recorded port. */
  private verified?: { instance: string; port: number; token: string };
  private readonly agent = new Agent({ keepAlive: true, timeout: IDLE_MS });

  constructor(
    private readonly state: StateDir,
    private readonly app: string,
  ) {}

  async ask(path: string, ask: Omit<Ask, 'token' | 'agent'>): Promise<unknown> {
    const { port, token } = await this.find();
    return askGate(port, path, { ...ask, agent: this.agent, token });
  }

  /** Never rejects: any failure is a `block`, with the code `unavailable`. A `block` always has a reason. */
  async check(
    path: string,
    body: { waitSeconds: number } & Record<string, unknown>,
    signal?: AbortSignal,
  ): Promise<Verdict> {
    try {
      const reply = await this.ask(path, { body, signal, timeout: body.waitSeconds * 1000 + MARGIN_MS });
      const result = v.parse(VerdictSchema, reply);
      return result.verdict === 'allow'
        ? { verdict: 'allow' }
        : { ...result, reason: result.reason ?? UNAVAILABLE };
    } catch (error) {
      return { verdict: 'block', code: 'unavailable', reason: UNAVAILABLE, error: messageOf(error) };
    }
  }

  private async find(): Promise<{ port: number; token: string }> {
    const running = this.state.read('running');
    // A gate keeps its port and its token while it lives, so it need not be asked who it is before every call.
    if (running && running.instance === this.verified?.instance && isAlive(running.pid)) return this.verified;
    const port = await requireRunningPort(this.state);
    this.verified = {
      instance: running?.instance ?? '',
      port,
      token: appToken(this.state.token(), this.app),
    };
    return this.verified;
  }
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
