import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import {
  CallToolRequestSchema,
  type CallToolResult,
  ListToolsRequestSchema,
  type Tool,
} from '@modelcontextprotocol/sdk/types.js';
import { toJsonSchema } from '@valibot/to-json-schema';
import * as v from 'valibot';
import { version } from '../../../package.json';
import { messageOf, parseOrExplain } from '../../policy/explain-issues';
import { askGate, runningPort } from './client';
import type { StateDir } from './state-dir';
import { appToken } from './tokens';

/** Clients built on the official SDK give up on a request after 60 s. */
const WAIT_SECONDS = 50;
const TIMEOUT_MS = 58_000;

const described = <Schema extends v.GenericSchema>(schema: Schema, text: string) =>
  v.optional(v.pipe(schema, v.description(text)));

/** The model fills these in, so there is no field with which to claim a click, a site or a source. */
const CheckSchema = v.strictObject({
  url: described(v.string(), 'A URL that you are about to fetch or show. Give this or "tool".'),
  tool: described(v.string(), 'The name of a tool that you are about to call.'),
  args: described(v.record(v.string(), v.unknown()), "That tool's exact arguments."),
});

const AuditSchema = v.strictObject({
  limit: described(v.pipe(v.number(), v.integer(), v.minValue(1)), 'How many entries, at most. Default 20.'),
});

const ResultSchema = v.object({
  verdict: v.picklist(['allow', 'block']),
  code: v.optional(v.string()),
  reason: v.optional(v.string()),
  error: v.optional(v.string()),
});

function tool(name: string, description: string, input: v.GenericSchema, readOnlyHint: boolean): Tool {
  const inputSchema = toJsonSchema(input) as Tool['inputSchema'];
  return { name, description, inputSchema, annotations: { readOnlyHint, destructiveHint: false } };
}

const TOOLS = [
  tool(
    'check',
    'Ask Sluice whether a fetch or a tool call may go ahead. It may wait for the user. Go ahead only if the verdict is "allow", and only with those arguments, once.',
    CheckSchema,
    false,
  ),
  tool('audit', "List Sluice's latest decisions on this agent's calls, oldest first.", AuditSchema, true),
  tool('status', "Show the gate's mode, and whether a browser is connected.", v.strictObject({}), true),
];

/** Serves MCP on standard input and output, as a client of the running gate. */
export async function serveMcp(state: StateDir, app: string): Promise<void> {
  const thread = `mcp-${crypto.randomUUID()}`;
  const ask = async (path: string, signal: AbortSignal, body?: unknown): Promise<unknown> => {
    const port = await runningPort(state);
    if (port === undefined) throw new Error('the Sluice gate is not running');
    return askGate(port, path, { token: appToken(state.token(), app), body, signal, timeout: TIMEOUT_MS });
  };

  const run = async (name: string, input: unknown, signal: AbortSignal): Promise<Record<string, unknown>> => {
    if (name === 'status') return v.parse(v.looseObject({}), await ask('/v1/status', signal));
    if (name === 'audit') {
      const { limit = 20 } = parseOrExplain(AuditSchema, input);
      const { entries } = v.parse(
        v.object({ entries: v.array(v.unknown()) }),
        await ask('/v1/audit', signal),
      );
      return { entries: entries.slice(-limit) };
    }
    if (name !== 'check') throw new Error(`there is no tool named "${name}"`);
    const body = {
      ...parseOrExplain(CheckSchema, input),
      channel: 'tool',
      thread,
      waitSeconds: WAIT_SECONDS,
    };
    // The schema leaves the findings behind: they would tell a hijacked model what to disguise.
    return v.parse(ResultSchema, await ask('/v1/check', signal, body));
  };

  const server = new Server({ name: 'sluice', version }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: TOOLS }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal }) => {
    try {
      return reply(await run(params.name, params.arguments ?? {}, signal));
    } catch (error) {
      const denial = params.name === 'check' ? { verdict: 'block' } : {};
      return { ...reply({ ...denial, error: messageOf(error) }), isError: true };
    }
  });
  // Closing aborts the calls that still wait, which takes them out of the popup.
  process.stdin.once('end', () => void server.close());
  await server.connect(new StdioServerTransport());
}

function reply(value: Record<string, unknown>): CallToolResult {
  return { content: [{ type: 'text', text: JSON.stringify(value) }], structuredContent: value };
}
