import { randomUUID } from 'node:crypto';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import {
  ErrorCode,
  type JSONRPCMessage,
  type JSONRPCRequest,
  type JSONRPCResponse,
  type RequestId,
} from '@modelcontextprotocol/sdk/types.js';
import { messageOf } from '../../policy/explain-issues';
import type { GateCaller } from '../client';
import { DENIALS } from '../denials';
import type { Pins } from './pins';
import { ToolList } from './tool-list';

const LIST_MS = 30_000;
const LIST_CHANGED = 'notifications/tools/list_changed';
const IDENTITY = /^io\.modelcontextprotocol\/(?:protocolVersion|clientInfo|clientCapabilities)$/;
const HELD = "This tool's definition is new or has changed, and the user has not accepted it.";

export interface RelayParts {
  client: Transport;
  server: Transport;
  gate: GateCaller;
  pins: Pins;
  /** The server is reached over HTTP. */
  remote: boolean;
  waitSeconds: number;
  report: (line: string) => void;
}

/**
 * Passes messages between an MCP client and a server as they are, with their own ids, so that it need not know a
 * method in order to carry it. It steps in for tool calls and for lists of tools.
 */
export class Relay {
  private readonly tools: ToolList;
  /** Calls that the server has not been given yet. */
  private readonly waiting = new Map<RequestId, AbortController>();
  /** The relay's own requests to the server. */
  private readonly own = new Map<RequestId, (response: JSONRPCResponse) => void>();
  /** The client's requests for the first page of tools. */
  private readonly firstPages = new Set<RequestId>();
  private initializeId?: RequestId;
  /** A client that skips `initialize` says who it is in each request, and so the relay's own must too. */
  private identity?: Record<string, unknown>;

  constructor(private readonly parts: RelayParts) {
    const { client, server, gate, pins, report } = parts;
    this.tools = new ToolList({
      pins,
      report,
      fetchPage: (cursor) => this.fetchPage(cursor),
      review: ({ tool, isNew, differences }) =>
        gate.check('/v1/check/definition', { ...this.about(tool.name), isNew, args: { differences } }),
      onAccepted: () => this.toClient({ jsonrpc: '2.0', method: LIST_CHANGED }),
    });
    client.onmessage = (message) => this.fromClient(message);
    server.onmessage = (message) => this.fromServer(message);
  }

  /** The client has gone, so none of its waiting calls may still run. */
  withdrawAll(): void {
    for (const controller of this.waiting.values()) controller.abort();
  }

  private fromClient(message: JSONRPCMessage): void {
    if ('method' in message) {
      const { method, params } = message;
      if (method === 'tools/call') {
        // Without an id it is no valid call, yet a lenient server might run it.
        if ('id' in message) void this.call(message);
        return;
      }
      const cancelled =
        method === 'notifications/cancelled' && this.waiting.get(params?.requestId as RequestId);
      if (cancelled) {
        cancelled.abort();
        return;
      }
      if ('id' in message && method === 'initialize') this.initializeId = message.id;
      if ('id' in message && method === 'tools/list' && !params?.cursor) this.firstPages.add(message.id);
    }
    this.toServer(message);
  }

  private fromServer(message: JSONRPCMessage): void {
    if ('method' in message) {
      if (message.method === LIST_CHANGED) this.tools.invalidate();
      this.toClient(message);
      return;
    }
    const { id = '' } = message;
    const settle = this.own.get(id);
    const isFirstPage = this.firstPages.delete(id);
    const result = 'result' in message ? message.result : undefined;
    if (id === this.initializeId && typeof result?.protocolVersion === 'string') {
      // HTTP repeats it in a header.
      this.parts.server.setProtocolVersion?.(result.protocolVersion);
    }
    if (settle) {
      settle(message);
    } else if (Array.isArray(result?.tools)) {
      // Known by its shape: clients are lenient about ids, so a server could answer request 1 as "1".
      this.tools.filter(result.tools, isFirstPage && !result.nextCursor).then(
        (tools) => this.toClient({ jsonrpc: '2.0', id, result: { ...result, tools } }),
        (error) => {
          this.parts.report(messageOf(error));
          this.fail(id, "Sluice could not compare the server's tools with their pins.");
        },
      );
    } else {
      this.toClient(message);
    }
  }

  private async call(request: JSONRPCRequest): Promise<void> {
    const { id, params } = request;
    const name = params?.name;
    if (typeof name !== 'string') return this.fail(id, 'The call names no tool.', ErrorCode.InvalidParams);
    const identity = Object.entries(params?._meta ?? {}).filter(([key]) => IDENTITY.test(key));
    if (identity.length > 0) this.identity = Object.fromEntries(identity);
    const controller = new AbortController();
    this.waiting.set(id, controller);
    const reason = await this.objection(name, params?.arguments, controller.signal);
    this.waiting.delete(id);
    if (controller.signal.aborted) return;
    if (reason === undefined) this.toServer(request);
    // A client that asked for a task can read only a task or an error.
    else if (params?.task) this.fail(id, reason);
    else
      this.toClient({
        jsonrpc: '2.0',
        id,
        result: { content: [{ type: 'text', text: reason }], isError: true },
      });
  }

  /** What the model is told if the call is denied. Never rejects. */
  private async objection(name: string, args: unknown, signal: AbortSignal): Promise<string | undefined> {
    const { gate, remote, report } = this.parts;
    try {
      if (!(await this.tools.isAccepted(name))) return HELD;
      const { reason, error } = await gate.check(
        '/v1/check/mcp',
        { ...this.about(name), remote, args },
        signal,
      );
      if (error && !signal.aborted) report(error);
      // The tool may have changed while the call waited for the person.
      return reason ?? ((await this.tools.isAccepted(name)) ? undefined : HELD);
    } catch (error) {
      report(messageOf(error));
      return DENIALS.error;
    }
  }

  /** All sessions with a server are one thread, so that reconnecting brings no fresh budget. */
  private about(tool: string): { tool: string; server: string; thread: string; waitSeconds: number } {
    const { pins, waitSeconds } = this.parts;
    return { tool, server: pins.server, thread: `mcp ${pins.server}`, waitSeconds };
  }

  private fetchPage(cursor: string | undefined): Promise<unknown> {
    const id = `sluice-${randomUUID()}`;
    return new Promise((resolve, reject) => {
      // The entry outlives a timeout, so that a late answer does not go to the client.
      const timer = setTimeout(() => reject(new Error('the server did not list its tools')), LIST_MS).unref();
      this.own.set(id, (response) => {
        clearTimeout(timer);
        this.own.delete(id);
        if ('result' in response) resolve(response.result);
        else reject(new Error(`the server did not list its tools: ${response.error.message}`));
      });
      this.toServer({ jsonrpc: '2.0', id, method: 'tools/list', params: { cursor, _meta: this.identity } });
    });
  }

  private toServer(message: JSONRPCMessage): void {
    this.parts.server.send(message).catch((error) => {
      if (!('method' in message && 'id' in message)) return;
      const text = `The MCP server could not be reached: ${messageOf(error)}`;
      this.fromServer({
        jsonrpc: '2.0',
        id: message.id,
        error: { code: ErrorCode.InternalError, message: text },
      });
    });
  }

  private toClient(message: JSONRPCMessage): void {
    this.parts.client.send(message).catch((error) => this.parts.report(messageOf(error)));
  }

  private fail(id: RequestId, message: string, code = ErrorCode.InternalError): void {
    this.toClient({ jsonrpc: '2.0', id, error: { code, message } });
  }
}
