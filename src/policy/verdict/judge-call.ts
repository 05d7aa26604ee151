import type { Engine } from '../../engine/engine-api';
import { redactedRecipients } from '../audit/call-recipients';
import type { BudgetSnapshot } from '../conversation/budget';
import type { GateCall } from '../tools/gate-call';
import type { Circumstances } from '../tools/tool-policy';
import type { Case } from './case';
import { type ContextParts, contextOf, describedConversation, type JudgeContext } from './context';
import { type Decision, failedDecision } from './decision';
import type { History } from './judge';
import { judgeEach, siteOf, strictestDecision } from './judge-case';
import type { CallDecision } from './judge-tool';

export type CallHistory = History &
  Pick<Circumstances, 'inScope'> & {
    /** Evidence or the person has stopped this very call before, so a pause does not cover it. */
    wasStopped?: boolean;
  };

/** A call's context as its caller describes it, for one that is tied to no followed conversation. */
export function callerParts(
  engine: Engine,
  call: GateCall,
  now: number,
  budget?: BudgetSnapshot,
): ContextParts {
  const { mode, trustSources: vouches } = call;
  const options = { vouches, budget: budget && { ...budget, paid: [], paidEarlier: [] } };
  const conversation = describedConversation(engine, call.case.conversation, options);
  return { engine, conversation, mode, now, site: siteOf(call.case, mode), onServer: true };
}

/** Never throws. */
export function judgeCall(call: GateCall, context: JudgeContext, history: CallHistory = {}): CallDecision {
  try {
    const { policy, leftToAgent, offline, scripts } = call;
    const mcpName = call.mcp && call.case.tool;
    const options = { ...history, policy, leftToAgent, offline, scripts, mcpName };
    const paused = context.paused && !history.wasStopped;
    return strictestDecision(judgeEach(judgedCase(call), { ...context, paused }, options));
  } catch (error) {
    return failedDecision(error);
  }
}

/** The case that the rules read. */
export function judgedCase(call: GateCall): Case {
  return call.judgeAs ? { ...call.case, ...call.judgeAs } : call.case;
}

/** What a log may hold of where a call goes: its tool, and its first URL or recipient. */
export function redactedDestination(call: GateCall, decision: Decision, context: JudgeContext): string {
  const { tool, args, url, urls } = call.case;
  const { engine } = context;
  const known = contextOf(context);
  const first = url ?? urls?.[0];
  // The model chooses the name of an unknown tool as freely as it does an argument.
  const isListed = call.policy?.kind !== 'unknown' && call.policy?.kind !== 'read';
  const name = tool && !isListed ? engine.redactText(tool, known) : tool;
  const to = first
    ? engine.redactUrl(first, known)
    : redactedRecipients(args, decision.innerUrls, engine, known)[0];
  return [name, to].filter(Boolean).join(' ');
}

/** The call as JSON with private data masked, and without the conversation. */
export function redactedCall(call: GateCall, context: JudgeContext): string {
  const { tool, args, url, urls, channel, method, body } = call.case;
  const mask = (text: string): string => context.engine.redactText(text, contextOf(context));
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
