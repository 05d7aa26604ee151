import { randomUUID } from 'node:crypto';
import { messageOf } from '../../policy/explain-issues';
import { DENIALS } from '../judging/denials';
import { argumentHeaders } from './http';
import { LIST_CHANGED, ListChanges } from './list-changes';
import {
  envelopeOf,
  type Fields,
  type Id,
  isRequest,
  type Message,
  type Peer,
  type Request,
} from './messages';
import type { Pins } from './pins';
import { needsVerdict, type RequestJudge } from './request-judge';
import { ToolList } from './tool-list';

const LIST_MS = 30_000;
/** More than the gate holds. Each takes a connection to it. */
const MAX_WAITING = 256;
const INVALID_PARAMS = -32602;
const INTERNAL_ERROR = -32603;
const HELD =
  'This tool\'s definition is new or has changed, and the user has not accepted it. It waits in Sluice\'s popup, and in "sluice gate pins".';

export interface RelayParts {
  client: Peer;
  /** A function, since the server needs the relay in order to start. */
  server: () => Peer;
  pins: Pins;
  judge: RequestJudge;
  report: (line: string) => void;
}

/**
 * Passes messages between an MCP client and a server as they are, with their own ids, so that it need not know a
 * method in order to carry it. It steps in for the requests that need a verdict, and for lists of tools.
 */
export class Relay {
  private readonly tools: ToolList;
  private readonly listChanges = new ListChanges();
  /** Requests that the server has not been given yet. */
  private readonly waiting = new Map<Id, AbortController>();
  /** The client's requests that the server has, and has not answered. */
  private readonly sent = new Map<Id, Request>();
  /** The relay's own requests to the server. */
  private readonly own = new Map<Id, (response: Message) => void>();
  /** That of the client's latest request, which the relay's own must have too. */
  private envelope?: Fields;

  constructor(private readonly parts: RelayParts) {
    this.tools = new ToolList({
      ...parts,
      fetchPage: (cursor) => this.fetchPage(cursor),
      onChange: () => {
        for (const notice of this.listChanges.notices()) this.toClient(notice);
      },
    });
  }

  /** The client has gone, so none of its waiting calls may still run. */
  withdrawAll(): void {
    for (const controller of this.waiting.values()) controller.abort();
  }

  /** For a reply that could not be read, and so may have been to any request. */
  failAll(text: string): void {
    this.parts.report(text);
    const asked = [...this.sent.values()].filter(({ method }) => method !== 'subscriptions/listen');
    for (const id of [...asked.map((request) => request.id), ...this.own.keys()])
      this.fromServer(failure(id, text));
  }

  fromClient(message: Message): void {
    this.listChanges.fromClient(message);
    if (isRequest(message)) this.envelope = envelopeOf(message);
    if (needsVerdict(message)) {
      // Without an id it is no valid request, yet a lenient server might act on it.
      if (isRequest(message)) void this.decide(message);
      return;
    }
    if (message.method === 'notifications/cancelled') {
      const id = message.params?.requestId as Id;
      const waiting = this.waiting.get(id);
      waiting?.abort();
      if (waiting) return;
      this.sent.delete(id);
    }
    this.toServer(message);
  }

  fromServer(message: Message): void {
    const { id = '', method, result } = message;
    if (method === LIST_CHANGED) this.tools.invalidate();
    const settle = method === undefined && this.own.get(id);
    if (settle) {
      settle(message);
      return;
    }
    const request = method === undefined ? this.sent.get(id) : undefined;
    if (request) this.sent.delete(id);
    if (request && result) this.parts.judge.noteResult(request, result);
    if (!this.listChanges.toClient(message, request?.method)) return;
    // Known by its shape: clients are lenient about ids, so a server could answer request 1 as "1".
    if (Array.isArray(result?.tools)) this.passList(id, result, result.tools, request);
    else this.toClient(message);
  }

  private passList(id: Id, result: Fields, listed: unknown[], request?: Request): void {
    const isWhole = request?.method === 'tools/list' && !request.params?.cursor && !result.nextCursor;
    this.tools.filter(listed, isWhole).then(
      (tools) => {
        // A list that lacks a held tool is stale as soon as the person accepts that.
        const ttlMs = tools.length < listed.length && 'ttlMs' in result ? 0 : result.ttlMs;
        this.toClient({ jsonrpc: '2.0', id, result: { ...result, tools, ttlMs } });
      },
      (error) => {
        this.parts.report(messageOf(error));
        this.toClient(failure(id, "Sluice could not compare the server's tools with their pins."));
      },
    );
  }

  private async decide(request: Request): Promise<void> {
    const { id, method, params } = request;
    const tool = method === 'tools/call' ? params?.name : undefined;
    if (method === 'tools/call' && typeof tool !== 'string') {
      return this.toClient(failure(id, 'The call names no tool.', INVALID_PARAMS));
    }
    if (this.waiting.size >= MAX_WAITING) return this.toClient(denial(request, DENIALS['pending-cap']));
    const controller = new AbortController();
    this.waiting.set(id, controller);
    const reason = await this.objection(request, tool as string | undefined, controller.signal);
    this.waiting.delete(id);
    if (controller.signal.aborted) return;
    if (reason !== undefined) return this.toClient(denial(request, reason));
    const schema = envelopeOf(request) && this.tools.definitionOf(tool as string)?.inputSchema;
    this.toServer(request, argumentHeaders(schema, params?.arguments));
  }

  /** What the model is told if the request is denied. Never rejects. */
  private async objection(
    request: Request,
    tool: string | undefined,
    signal: AbortSignal,
  ): Promise<string | undefined> {
    const { judge, report } = this.parts;
    try {
      if (tool === undefined) return await judge.objection(request, true, signal);
      const state = await this.tools.stateOf(tool);
      if (state === 'held') return HELD;
      const reason = await judge.objection(request, state === 'unasked', signal);
      // The tool may have changed while the call waited for the person.
      return reason ?? ((await this.tools.stateOf(tool)) === 'held' ? HELD : undefined);
    } catch (error) {
      report(messageOf(error));
      return DENIALS.error;
    }
  }

  private fetchPage(cursor: string | undefined): Promise<unknown> {
    const id = `sluice-${randomUUID()}`;
    return new Promise((resolve, reject) => {
      // The entry outlives a timeout, so that a late answer does not go to the client.
      const timer = setTimeout(() => reject(new Error('the server did not list its tools')), LIST_MS).unref();
      this.own.set(id, ({ result, error }) => {
        clearTimeout(timer);
        this.own.delete(id);
        if (result) resolve(result);
        else reject(new Error(`the server did not list its tools: ${error?.message}`));
      });
      this.toServer({ jsonrpc: '2.0', id, method: 'tools/list', params: { cursor, _meta: this.envelope } });
    });
  }

  private toServer(message: Message, headers?: Record<string, string>): void {
    if (isRequest(message) && !this.own.has(message.id)) this.sent.set(message.id, message);
    const { server } = this.parts;
    server()
      .send(message, headers)
      .catch((error) => {
        const text = `The MCP server could not be reached: ${messageOf(error)}`;
        if (isRequest(message)) this.fromServer(failure(message.id, text));
      });
  }

  private toClient(message: Message): void {
    this.parts.client.send(message).catch((error) => this.parts.report(messageOf(error)));
  }
}

function failure(id: Id, message: string, code = INTERNAL_ERROR): Message {
  return { jsonrpc: '2.0', id, error: { code, message } };
}

/** A model reads a tool's result. Other requests, and a client that asked for a task, can take only an error. */
function denial(request: Request, text: string): Message {
  const { id, method, params } = request;
  if (method !== 'tools/call' || params?.task) return failure(id, text);
  const resultType = envelopeOf(request) && 'complete';
  return { jsonrpc: '2.0', id, result: { resultType, content: [{ type: 'text', text }], isError: true } };
}
