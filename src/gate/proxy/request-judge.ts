import { hash, randomUUID } from 'node:crypto';
import { RecentMap } from '../../engine/recent-map';
import { type GateCaller, STATUS_MS } from '../http/client';
import { isRecord } from '../json-values';
import type { Fields, Message, Request } from './messages';

const MAX_LISTED = 10_000;
const MAX_CONTINUATIONS = 100;

/** Besides a tool call, these carry words to the server that a model may have chosen. */
const READS = ['resources/read', 'resources/subscribe', 'prompts/get', 'completion/complete'];

export interface JudgeParts {
  gate: GateCaller;
  server: string;
  /** The server is reached over HTTP. */
  remote: boolean;
  waitSeconds: number;
  report: (line: string) => void;
}

export function needsVerdict({ method = '', params }: Message): boolean {
  if (method !== 'subscriptions/listen') return method === 'tools/call' || READS.includes(method);
  return isRecord(params?.notifications) && params.notifications.resourceSubscriptions !== undefined;
}

/** Puts one client's requests to the gate. */
export class RequestJudge {
  /** What the person allows "in this conversation" ends with this process, and so with the client's connection. */
  private readonly session = randomUUID();
  /** The resources that the server has listed. No model chose their addresses. */
  private readonly listed = new RecentMap<string, true>(MAX_LISTED);
  private readonly continuations = new RecentMap<string, true>(MAX_CONTINUATIONS);

  constructor(private readonly parts: JudgeParts) {}

  /** What the model is told if the request is denied. Never rejects. */
  async objection(request: Request, readsOnly: boolean, signal: AbortSignal): Promise<string | undefined> {
    const { gate, server, remote, waitSeconds, report } = this.parts;
    const { inputResponses, requestState } = request.params ?? {};
    const goesOn = inputResponses !== undefined || requestState !== undefined;
    const wasAllowed = goesOn && this.continuations.delete(keyOf(request, requestState));
    if (wasAllowed && (await this.isGateOpen(signal))) return undefined;

    const uri = request.params?.uri;
    const question = {
      ...callOf(request),
      ...{ server, remote, readsOnly, waitSeconds, session: this.session },
      // All sessions with a server are one thread, so that reconnecting brings no fresh budget.
      thread: `mcp ${server}`,
      listed: typeof uri === 'string' && this.listed.has(uri) ? [uri] : [],
    };
    const { reason, error } = await gate.check('/v1/check/mcp', question, signal);
    if (error && !signal.aborted) report(error);
    return reason;
  }

  noteResult(request: Request, { resources, resultType, requestState }: Fields): void {
    if (request.method === 'resources/list' && Array.isArray(resources)) {
      for (const each of resources) {
        if (isRecord(each) && typeof each.uri === 'string') this.listed.set(each.uri, true);
      }
    }
    // Under revision 2026-07-28, a server that needs the person's input has the client repeat the request with it.
    if (resultType === 'input_required' && needsVerdict(request)) {
      this.continuations.set(keyOf(request, requestState), true);
    }
  }

  /** A lockdown, or a gate that is down, also stops the rest of a call that was allowed. */
  private async isGateOpen(signal: AbortSignal): Promise<boolean> {
    const status = await this.parts.gate
      .ask('/v1/status', { signal, timeout: STATUS_MS })
      .catch(() => undefined);
    return isRecord(status) && status.lockdown === false;
  }
}

function callOf({ method, params = {} }: Request): { tool: unknown; args: unknown } {
  if (method === 'tools/call') return { tool: params.name, args: params.arguments };
  const { _meta, inputResponses, requestState, ...args } = params;
  return { tool: method, args };
}

function keyOf(request: Request, requestState: unknown): string {
  return hash('sha256', JSON.stringify([request.method, callOf(request), requestState]));
}
