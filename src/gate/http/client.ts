import { hash } from 'node:crypto';
import { once } from 'node:events';
import { Agent, type RequestOptions, request } from 'node:http';
import { text } from 'node:stream/consumers';
import * as v from 'valibot';
import { messageOf } from '../../policy/explain-issues';
import type { StateDir } from '../state/state-dir';
import { newNonce, PROOF_PATH, SIGNATURE_HEADER, signer } from './signing';
import { appOf, appToken } from './tokens';

/** For a question that the gate answers at once. */
export const STATUS_MS = 5_000;
const PROOF_MS = 15_000;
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

const ProofSchema = v.object({ nonce: v.string(), proof: v.string() });

export interface Ask {
  token: string;
  body?: unknown;
  signal?: AbortSignal;
  timeout: number;
}

/** Node's `fetch` gives up on an answer after five minutes, and a held call may take longer. */
async function send(options: RequestOptions, body = ''): Promise<{ body: string; signature: unknown }> {
  const sent = request({ host: '127.0.0.1', method: body ? 'POST' : 'GET', agent: false, ...options });
  sent.on('timeout', () => sent.destroy(new Error('the gate did not answer')));
  // The gate answers a body that is too large before all of it is sent, and that write then fails.
  sent.on('error', () => undefined);
  const [response] = await once(sent.end(body), 'response');
  return { body: await text(response), signature: response.headers[SIGNATURE_HEADER] };
}

/** Has what listens on the port prove that it is the gate, and then asks it. */
export async function askGate(port: number, path: string, ask: Ask): Promise<unknown> {
  const { token, signal, timeout } = ask;
  const body = JSON.stringify(ask.body) ?? '';
  // Both requests must take one connection.
  const agent = new Agent({ keepAlive: true, maxSockets: 1 });
  try {
    const own = newNonce();
    const challenge = `${PROOF_PATH}?app=${appOf(token) ?? ''}&nonce=${own}`;
    const offer = await send({ port, agent, signal, path: challenge, timeout: Math.min(timeout, PROOF_MS) });
    const gate = v.safeParse(v.pipe(v.string(), v.parseJson(), ProofSchema), offer.body);
    const sign = signer(token, own, gate.success ? gate.output.nonce : '');
    if (!gate.success || gate.output.proof !== sign('gate')) {
      throw new Error(`the program on port ${port} did not prove that it is the gate; restart the gate`);
    }
    const digest = hash('sha256', body);
    const headers = { authorization: `Sluice ${digest} ${sign(`call ${path} ${digest}`)}` };
    const reply = await send({ port, agent, signal, path, timeout, headers }, body);
    if (reply.signature !== sign(`reply ${reply.body}`)) throw new Error("the reply is not the gate's");
    return JSON.parse(reply.body);
  } finally {
    agent.destroy();
  }
}

/** The port of the gate that uses this state directory now. A record left by a killed one does not count. */
export async function runningPort(state: StateDir): Promise<number | undefined> {
  const running = state.read('running');
  if (!running || running.pid === process.pid || !isAlive(running.pid)) return undefined;
  try {
    const health = JSON.parse((await send({ port: running.port, path: '/health', timeout: STATUS_MS })).body);
    return v.is(v.object({ instance: v.literal(running.instance) }), health) ? running.port : undefined;
  } catch {
    return undefined;
  }
}

export async function requireRunningPort(state: StateDir): Promise<number> {
  const port = await runningPort(state);
  if (port === undefined) throw notRunning(state);
  return port;
}

function notRunning(state: StateDir): Error {
  return new Error(`no gate is running on ${state.root}; start one with "sluice gate"`);
}

/** Asks for one app, whichever gate is running on a state directory at the time. */
export class GateCaller {
  constructor(
    private readonly state: StateDir,
    private readonly app: string,
  ) {}

  async ask(path: string, ask: Omit<Ask, 'token'>): Promise<unknown> {
    const running = this.state.read('running');
    if (!running || !isAlive(running.pid)) throw notRunning(this.state);
    return askGate(running.port, path, { ...ask, token: appToken(this.state.token(), this.app) });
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
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
