import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import * as v from 'valibot';
import type { StateDir } from './state-dir';

const HEALTH_MS = 5_000;

export interface Ask {
  token?: string;
  body?: unknown;
  signal?: AbortSignal;
  timeout: number;
}

/** Node's `fetch` gives up on an answer after five minutes, and a held call may take longer. */
export async function askGate(port: number, path: string, ask: Ask): Promise<unknown> {
  const { token, body, signal, timeout } = ask;
  const sent = request({
    host: '127.0.0.1',
    port,
    path,
    signal,
    timeout,
    agent: false,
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
  if (!running || running.pid === process.pid) return undefined;
  try {
    process.kill(running.pid, 0);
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
