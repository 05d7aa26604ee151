import { type Evidence, NO_EVIDENCE } from '../../engine/evidence';
import type { ToolCall } from '../../engine/request';
import { isMereTalk, type ToolPolicy, toolPolicyBaseline } from '../tools/tool-policy';
import { contextOf, type JudgeContext } from './context';
import { type Decision, failedDecision } from './decision';
import { decide, type History } from './judge';
import { loadOf } from './loads';

export interface CallOptions extends History {
  /** The gate's policy for the tool. Without one, only its arguments count. */
  policy?: ToolPolicy;
  /** It runs with no network, so the addresses in it lead nowhere. */
  offline?: boolean;
}

/** Judges a tool call by its evidence and by each URL that it names. Never throws. */
export function judgeTool(call: ToolCall, context: JudgeContext, options: CallOptions = {}): Decision {
  try {
    const { policy, offline } = options;
    const found = inspectCall(call, context);
    const sent = offline ? { ...found, innerUrls: [] } : found;
    const evidence = policy && isMereTalk(policy.kind, sent) ? NO_EVIDENCE : sent;
    const loads = evidence.innerUrls.map((url) => loadOf({ url, channel: 'tool' }, context));
    const refusal = policy?.action === 'block' ? 'tool-policy' : undefined;
    const baseline = policy && toolPolicyBaseline(policy, context.mode, loads.length > 0);
    return decide({ evidence, refusal, baseline }, loads, options, context);
  } catch (error) {
    return failedDecision(error);
  }
}

/** The evidence against a tool call, with no verdict on it. */
export function inspectCall(call: ToolCall, context: JudgeContext): Evidence {
  const isSourced = (url: string): boolean => context.conversation.provenance.sourceOf(url) !== undefined;
  return context.engine.inspectTool(call, contextOf(context), isSourced);
}
