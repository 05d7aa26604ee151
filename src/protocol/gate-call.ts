import * as v from 'valibot';
import type { Engine } from '../engine/engine-api';
import { originOf } from '../policy/address';
import type { BudgetSnapshot } from '../policy/budget';
import { type Case, CaseSchema } from '../policy/case';
import { Conversation } from '../policy/conversation';
import { type Decision, failedDecision } from '../policy/decision';
import { contextOf, type Situation } from '../policy/judge';
import { judgeEach, strictestDecision } from '../policy/judge-case';
import { MODES } from '../policy/mode';
import { SiteSchema } from '../policy/site';
import { applyToolPolicy, TOOL_ACTIONS, TOOL_KINDS } from '../policy/tool-policy';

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
  /** The gate has let a call through in this thread that brings in outside content. */
  exposed: v.boolean(),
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

/** The situation as the caller describes it, for a call that is tied to no followed conversation. */
export function callerSituation(
  engine: Engine,
  call: GateCall,
  now: number,
  budget?: BudgetSnapshot,
): Situation {
  const conversation = new Conversation(
    engine,
    budget && {
      // A server has no cache to answer a repeat from, so every call pays again.
      budget: { ...budget, paid: [], paidEarlier: [] },
      texts: [],
      provenance: { sources: [], composed: '' },
      answer: 0,
      answerRequests: [],
      sawOutsideContent: false,
      followed: false,
      dropped: false,
    },
  );
  const claimed = call.case.conversation;
  for (const text of claimed.user) {
    // Typed text sources the URLs in it, so it is as much a claim as `sources` is.
    conversation.record({ type: call.trustSources ? 'typed' : 'user', text, history: true });
  }
  for (const text of claimed.private) {
    conversation.record({ type: 'private', text, origin: 'your private context' });
  }
  if (call.trustSources) conversation.record({ type: 'sources', urls: claimed.sources, from: 'search' });
  const { mode } = call;
  const site = call.case.site ? v.parse(SiteSchema, { origin: originOf(call.case.site), mode }) : undefined;
  return { engine, conversation, mode, site, now };
}

/** Never throws. */
export function judgeCall(call: GateCall, situation: Situation, exposed: boolean): Decision {
  try {
    const { mode } = situation;
    const judged = strictestDecision(judgeEach(judgedCase(call), situation));
    const decision = call.offline ? withoutDestinations(judged) : judged;
    if (!call.standing) return decision;
    const action = call.leftToAgent && mode === 'strict' ? 'ask-if-exposed' : call.standing.action;
    return applyToolPolicy(decision, { kind: call.standing.kind, action }, mode, exposed);
  } catch (error) {
    return failedDecision(error);
  }
}

/** The case that the rules read. */
export function judgedCase(call: GateCall): Case {
  return call.judgeAs ? { ...call.case, ...call.judgeAs } : call.case;
}

function withoutDestinations(decision: Decision): Decision {
  const rest = { ...decision, innerUrls: [], unvouched: [] };
  const stands = decision.basis === 'evidence' || decision.basis === 'error';
  return stands ? rest : { ...rest, verdict: 'allow', basis: 'no-destination' };
}

/** What a log may hold of where a call goes: its first URL, or else its tool. */
export function redactedDestination(call: GateCall, decision: Decision, situation: Situation): string {
  const { tool, url, urls } = call.case;
  const { engine } = situation;
  const context = contextOf(situation);
  const first = url ?? urls?.[0] ?? decision.innerUrls[0];
  // The model chooses the name of an unknown tool as freely as it does an argument.
  const name = tool && call.standing?.kind === 'unknown' ? engine.redactText(tool, context) : tool;
  return [name, first && engine.redactUrl(first, context)].filter(Boolean).join(' ');
}

/** The call as JSON with private data masked, and without the conversation. */
export function redactedCall(call: GateCall, situation: Situation): string {
  const { tool, args, url, urls, channel, method, body } = call.case;
  const mask = (text: string): string => situation.engine.redactText(text, contextOf(situation));
  // Each string is masked before it is quoted, since escapes would hide where a secret starts.
  const redact = (value: unknown): unknown => {
    if (typeof value === 'string') return mask(value);
    if (typeof value === 'number') return mask(String(value)) === String(value) ? value : mask(String(value));
    if (Array.isArray(value)) return value.map(redact);
    if (typeof value !== 'object' || value === null) return value;
    return Object.fromEntries(Object.entries(value).map(([key, each]) => [mask(key), redact(each)]));
  };
  return JSON.stringify(redact(tool === undefined ? { url, urls, channel, method, body } : { tool, args }));
}
