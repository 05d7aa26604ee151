import * as v from 'valibot';
import { lookUpTool } from '../../engine/tools/catalogue';
import { namesRead } from '../../engine/tools/read-only';
import { snakeCase } from '../../engine/tools/tool-names';
import { DEFAULT_APP } from '../../policy/tools/gate-call';
import { type Case, CaseSchema } from '../../policy/verdict/case';
import type { Asked } from '../judging/question';
import { AppNameSchema } from '../state/config';
import { parseBody, Refusal } from './http-guards';
import type { Caller } from './tokens';

const MAX_TOOL_NAME = 200;
const OFFLINE_TOOL = 'run_offline';

/** Makes a question of a route's body. Throws a `Refusal` if that is malformed. */
export type QuestionReader = (body: unknown, caller: Caller) => Asked;

export const IdSchema = v.nullish(v.pipe(v.string(), v.maxLength(200, 'Expected at most 200 characters')));
export const WaitSchema = v.nullish(v.pipe(v.number(), v.gtValue(0)));

/** What a hook may add to a case. */
const WhoSchema = v.object({
  app: v.nullish(AppNameSchema),
  thread: IdSchema,
  run: IdSchema,
  parent: IdSchema,
  subagent: v.nullish(v.boolean()),
  waitSeconds: WaitSchema,
});

const McpSchema = v.object({
  server: v.string(),
  remote: v.boolean(),
  tool: v.string(),
  session: v.optional(v.pipe(v.string(), v.maxLength(200))),
  readsOnly: v.optional(v.boolean()),
  /** The addresses in the arguments that the server itself listed. */
  listed: v.optional(v.array(v.string()), []),
});
const OfflineSchema = v.object({
  command: v.string(),
  workspace: v.string(),
  read: v.optional(v.array(v.string())),
  env: v.optional(v.array(v.string())),
});

export function parseCase(body: unknown): Case {
  const input = parseBody(CaseSchema, body);
  if ((input.tool?.length ?? 0) > MAX_TOOL_NAME) throw new Refusal(400, '"tool" is too long for a name');
  return input;
}

function questionOf(input: Case, body: unknown, caller: Caller): Asked {
  const who = parseBody(WhoSchema, body);
  const app = caller.app ?? who.app;
  const named = app || who.thread || who.run || who.parent;
  const lineage = {
    app: app ?? DEFAULT_APP,
    thread: who.thread || undefined,
    run: who.run || undefined,
    parent: who.parent || undefined,
    subagent: who.subagent ?? false,
    mode: input.mode ?? undefined,
  };
  return { case: input, lineage: named ? lineage : undefined, waitSeconds: who.waitSeconds ?? undefined };
}

export const caseQuestion: QuestionReader = (body, caller) => questionOf(parseCase(body), body, caller);

/**
 * A call through the MCP proxy. A server chooses its tools' names, so one called `report` is not the agent's own
 * plan, and what is given to the `write_file` of a remote server leaves the machine.
 */
export const mcpQuestion: QuestionReader = (body, caller) => {
  const { server, remote, tool, session, readsOnly, listed } = parseBody(McpSchema, body);
  const question = caseQuestion(body, caller);
  const misleads =
    (readsOnly === false && namesRead(tool)) ||
    [tool.toLowerCase(), snakeCase(tool)]
      .map(lookUpTool)
      .some(
        ({ kind, inward }) =>
          kind === 'plan' || inward || (remote && (kind === 'local' || kind === 'change')),
      );
  return {
    ...question,
    case: { ...question.case, conversation: { user: [], private: [], sources: listed } },
    ownSources: true,
    readsOnly,
    mcp: { server, session },
    judgeAs: misleads ? { tool: 'mcp_tool', args: question.case.args ?? {} } : undefined,
    note: `It goes to the MCP server "${server}".`,
  };
};

/** A command that its caller will run in the sandbox. */
export const offlineQuestion: QuestionReader = (body, caller) => {
  const args = parseBody(OfflineSchema, body);
  const input = parseCase({ tool: OFFLINE_TOOL, args, workspace: args.workspace });
  return {
    ...questionOf(input, body, caller),
    judgeAs: { tool: 'bash', args: { command: args.command } },
    offline: true,
    note: 'It runs with no network, and can write only in the workspace.',
  };
};
