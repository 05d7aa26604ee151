import * as v from 'valibot';
import { TOOL_KINDS } from '../../engine/tools/catalogue';
import { CaseSchema } from '../verdict/case';
import { MODES } from '../verdict/mode';
import { TOOL_ACTIONS } from './tool-policy';

/** The app of a caller who has the gate's own token and names none. */
export const DEFAULT_APP = 'agent';

/** A case, with what the gate knows about it. The gate and the extension judge it with the same code. */
export const GateCallSchema = v.object({
  case: CaseSchema,
  app: v.string(),
  /** The conversation that the person sees. For a sub-agent, that of its topmost parent. */
  thread: v.optional(v.string()),
  /** Equal for the calls of one run. */
  group: v.string(),
  mode: v.picklist(MODES),
  trustSources: v.boolean(),
  policy: v.optional(v.object({ kind: v.picklist(TOOL_KINDS), action: v.picklist(TOOL_ACTIONS) })),
  /** The call in the words that the rules know, such as `edit` for Gemini CLI's `replace`. It is never shown. */
  judgeAs: v.optional(v.object({ tool: v.string(), args: v.unknown() })),
  /** The caller runs it in a sandbox with no network, so the addresses in it lead nowhere. */
  offline: v.optional(v.boolean()),
  /** The agent's input shows that it will ask the person about this call itself. */
  leftToAgent: v.optional(v.boolean()),
  subagent: v.optional(v.boolean()),
  /** The browser has judged a call of this thread with the conversation's text. */
  followed: v.optional(v.boolean()),
  /** The files that the call names and that earlier calls wrote, by their paths. */
  scripts: v.optional(v.record(v.string(), v.string())),
  /** It comes through the MCP proxy. `session` is one client's connection. */
  mcp: v.optional(v.object({ server: v.string(), session: v.optional(v.string()) })),
});
export type GateCall = v.InferOutput<typeof GateCallSchema>;
