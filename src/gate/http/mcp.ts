import { type CallToolResult, Server, type Tool } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { toJsonSchema } from '@valibot/to-json-schema';
import * as v from 'valibot';
import { version } from '../../../package.json';
import { messageOf, parseOrExplain } from '../../policy/explain-issues';
import { type RunOptions, runOffline } from '../sandbox/run-offline';
import { MCP_WAIT_SECONDS } from '../state/config';
import type { StateDir } from '../state/state-dir';
import { GateCaller, STATUS_MS } from './client';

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

const RunSchema = v.strictObject({
  command: v.pipe(v.string(), v.minLength(1), v.description('A shell command. It starts in the workspace.')),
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

/** It may change or delete the workspace's files, which is what a tool with no hints is taken to do. */
const RUN_TOOL: Tool = {
  name: 'run',
  description:
    'Run a shell command in a sandbox. It has no network, can write only in the workspace and cannot read credentials. It may wait for the user.',
  inputSchema: toJsonSchema(RunSchema) as Tool['inputSchema'],
  annotations: { openWorldHint: false },
};

/** Serves MCP on standard input and output, as a client of the running gate. With `worker`, it offers `run`. */
export async function serveMcp(state: StateDir, app: string, worker?: RunOptions): Promise<void> {
  const gate = new GateCaller(state, app);
  const who = { thread: `mcp-${crypto.randomUUID()}`, waitSeconds: MCP_WAIT_SECONDS };
  const ask = (path: string, signal: AbortSignal): Promise<unknown> =>
    gate.ask(path, { signal, timeout: STATUS_MS });

  let lastRun: Promise<unknown> = Promise.resolve();
  const runCommand = (options: RunOptions, input: unknown, signal: AbortSignal): Promise<CallToolResult> => {
    const { command } = parseOrExplain(RunSchema, input);
    // One at a time: a running command could move files while those to hide from the next are being listed.
    const result = lastRun.then(async () => {
      const output = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
      const write = (stream: keyof typeof output, chunk: Buffer): void => void output[stream].push(chunk);
      const end = await runOffline(command, options, { gate, state, who, signal, write });
      if ('denial' in end) return { ...reply(end.denial), isError: true };
      const [stdout, stderr] = [output.stdout, output.stderr].map((chunks) =>
        Buffer.concat(chunks).toString(),
      );
      return { ...reply({ ...end, stdout, stderr }), isError: end.exitCode !== 0 };
    });
    lastRun = result.catch(() => undefined);
    return result;
  };

  const answer = async (
    name: string,
    input: unknown,
    signal: AbortSignal,
  ): Promise<Record<string, unknown>> => {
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
    return gate.check(
      '/v1/check',
      { ...parseOrExplain(CheckSchema, input), channel: 'tool', ...who },
      signal,
    );
  };

  const call = async (
    params: { name: string; arguments?: unknown },
    signal: AbortSignal,
  ): Promise<CallToolResult> => {
    try {
      if (worker && params.name === 'run') return await runCommand(worker, params.arguments ?? {}, signal);
      const result = await answer(params.name, params.arguments ?? {}, signal);
      return result.code === 'unavailable' ? { ...reply(result), isError: true } : reply(result);
    } catch (error) {
      const denial = params.name === 'check' ? { verdict: 'block' } : {};
      return { ...reply({ ...denial, error: messageOf(error) }), isError: true };
    }
  };

  // The client's first message decides which revision of the protocol is served.
  const connection = serveStdio(() => {
    const server = new Server({ name: 'sluice', version }, { capabilities: { tools: {} } });
    server.setRequestHandler('tools/list', () => ({ tools: worker ? [...TOOLS, RUN_TOOL] : TOOLS }));
    server.setRequestHandler('tools/call', ({ params }, { mcpReq }) => call(params, mcpReq.signal));
    return server;
  });
  // Closing aborts the calls that still wait, which takes them out of the popup.
  process.stdin.once('end', () => void connection.close());
}

function reply(value: Record<string, unknown>): CallToolResult {
  return { content: [{ type: 'text', text: JSON.stringify(value) }], structuredContent: value };
}
