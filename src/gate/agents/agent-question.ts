import { posix } from 'node:path';
import * as v from 'valibot';
import type { GateCall } from '../../policy/tools/gate-call';
import { parseBody, Refusal } from '../http/http-guards';
import { IdSchema, parseCase, WaitSchema } from '../http/read-question';
import type { Caller } from '../http/tokens';
import { isRecord } from '../json-values';
import type { Asked } from '../judging/question';
import { type GateConfig, ownSettings } from '../state/config';
import type { Agent } from './agent';
import { AGENTS } from './agents';
import type { AgentSources } from './sources';

const PERSONS_SOURCES = ['user', 'sdk'];

/** The three agents with command hooks share these names, and the OpenCode plugin adopts them. */
const SESSION = {
  session_id: IdSchema,
  /** Set within a sub-agent. */
  agent_id: IdSchema,
  cwd: v.nullish(v.string()),
};

const CallSchema = v.object({
  ...SESSION,
  turn_id: IdSchema,
  prompt_id: IdSchema,
  permission_mode: v.nullish(v.string()),
  tool_name: v.string(),
  tool_input: v.optional(v.unknown()),
  // Added by the hook.
  project_dir: v.nullish(v.string()),
  waitSeconds: WaitSchema,
});

const EventSchema = v.object({
  ...SESSION,
  prompt: v.nullish(v.string()),
  /** Who made the prompt. Claude Code also reports those that a timer, a hook or another agent made. */
  source: v.nullish(v.string()),
  tool_name: v.nullish(v.string()),
  tool_input: v.optional(v.unknown()),
  tool_response: v.optional(v.unknown()),
});

interface Parts {
  config: GateConfig;
  sources: AgentSources;
}

/** Reads what a command-line agent gives its hook before a tool call. */
export function agentQuestion(body: unknown, caller: Caller, { config, sources }: Parts): Asked {
  const { app, agent } = agentOf(caller);
  const event = parseBody(CallSchema, body);
  const { tool_name: tool, tool_input: args, session_id: thread, cwd } = event;
  const session = `${app} ${thread}`;
  const started = agent.modelChoosesCwd ? undefined : cwd;
  const project = event.project_dir || sources.projectOf(session) || started || undefined;
  const judgeAs = translate(agent, tool, args);
  // The shell may have left the project's top, and its relative paths start where it is.
  if (judgeAs?.tool === 'bash' && cwd && cwd !== project) judgeAs.args = { cwd, ...(judgeAs.args as object) };
  const workspace = ownFolderOf(agent, tool, args) ?? project;
  const conversation = { sources: sources.sourcedIn(session, args), user: sources.typedIn(session, args) };
  const { permission_mode: mode } = event;
  const promised = ownSettings(config, app)?.asksItself;
  const shown = mode ? agent.asksIn?.(mode, judgeAs?.tool ?? tool) : undefined;
  const willAsk = promised !== false && (shown ?? promised);
  return {
    case: parseCase({ tool, args, workspace, conversation }),
    judgeAs,
    lineage: {
      app,
      thread: thread || undefined,
      run: event.turn_id || event.prompt_id || undefined,
      subagent: !!event.agent_id,
    },
    waitSeconds: event.waitSeconds ?? undefined,
    ownSources: true,
    asksItself: willAsk && !agent.unprompted?.includes(tool),
    canAskAgent: agent.takesQuestions && promised !== false,
  };
}

/** Takes the sources from a prompt, or from the result of a search. */
export function noteAgentEvent(body: unknown, caller: Caller, { config, sources }: Parts): void {
  const { app, agent } = agentOf(caller);
  const { typedPart, searchResults } = agent;
  const event = parseBody(EventSchema, body);
  if (!event.session_id) return;
  const session = `${app} ${event.session_id}`;
  if (event.tool_name) {
    sources.addSearch(session, event.tool_input, searchResults?.(event.tool_name, event.tool_response) ?? []);
    return;
  }
  // A sub-agent's prompt is its parent model's words.
  if (event.agent_id) return;
  if (event.cwd) sources.setProject(session, event.cwd);
  const isPersons = !event.source || PERSONS_SOURCES.includes(event.source);
  if (event.prompt && isPersons && (ownSettings(config, app)?.typedUrls ?? true)) {
    sources.addPrompt(session, typedPart?.(event.prompt) ?? event.prompt);
  }
}

function agentOf({ app = '' }: Caller): { app: string; agent: Agent } {
  const agent = AGENTS.get(app);
  if (!agent) throw new Refusal(403, `this takes the token of one of ${[...AGENTS.keys()].join(', ')}`);
  return { app, agent };
}

function translate({ tools }: Agent, tool: string, args: unknown): GateCall['judgeAs'] {
  const translation = Object.hasOwn(tools, tool) ? tools[tool] : undefined;
  if (typeof translation === 'string') return { tool: translation, args: args ?? {} };
  return isRecord(args) ? translation?.(args) : undefined;
}

/** The folder stands in for the workspace, so that working in it is no evidence. */
function ownFolderOf({ ownFolder }: Agent, tool: string, args: unknown): string | undefined {
  const path = isRecord(args) ? (args.file_path ?? args.filePath) : undefined;
  if (typeof path !== 'string') return undefined;
  return ownFolder?.(tool)?.exec(posix.normalize(path.replaceAll('\\', '/')))?.[0];
}
