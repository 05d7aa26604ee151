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
  standing: v.optional(v.object({ kind: v.picklist(TOOL_KINDS), action: v.picklist(TOOL_ACTIONS) })),
  // An extension that does not know the fields below drops them. The gate's objection then covers its evidence.
  /** The call in the words that the rules know, such as `edit` for Gemini CLI's `replace`. It is never shown. */
  judgeAs: v.optional(v.object({ tool: v.string(), args: v.unknown() })),
  /** The caller runs it in a sandbox with no network, so the addresses in it lead nowhere. */
  offline: v.optional(v.boolean()),
  /** It is an MCP tool's new definition, not a call. Allowing it lasts, and only the person's own answer does. */
  review: v.optional(v.boolean()),
  /** `standing` says `allow` only because the agent asks the person itself, which is not enough in `strict`. */
  leftToAgent: v.optional(v.boolean()),
});
export type GateCall = v.InferOutput<typeof GateCallSchema>;
