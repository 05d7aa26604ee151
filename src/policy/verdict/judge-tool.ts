import type { CallEvidence, CallKnowledge } from '../../engine/engine-api';
import { NO_EVIDENCE } from '../../engine/evidence';
import type { ToolCall } from '../../engine/request';
import type { Conversation } from '../conversation/conversation';
import { changesAgent } from '../tools/changes-agent';
import {
  type Circumstances,
  isHarmlessPlan,
  type ToolPolicy,
  toolPolicyBaseline,
} from '../tools/tool-policy';
import { contextOf, type JudgeContext } from './context';
import { type Decision, failedDecision } from './decision';
import { decide, type History } from './judge';
import { loadOf } from './loads';

export interface CallOptions extends History, Circumstances, Pick<ToolCall, 'scripts'> {
  /** The gate's policy for the tool. Without one, only its arguments count. */
  policy?: ToolPolicy;
  /** It runs with no network, so the addresses in it lead nowhere. */
  offline?: boolean;
  /** An MCP server's name for the tool, which may be judged under another. */
  mcpName?: string;
}

export interface CallDecision extends Decision, Pick<CallEvidence, 'dictated' | 'explained' | 'written'> {
  /** It may change the agent's memory, persona, skills or hooks. */
  changesAgent?: boolean;
}

/** Judges a tool call by its evidence and by each URL that it names. Never throws. */
export function judgeTool(given: ToolCall, context: JudgeContext, options: CallOptions = {}): CallDecision {
  try {
    const { policy, offline, scripts, mcpName = given.tool } = options;
    const call = { ...given, scripts, onlyReads: policy?.kind === 'read' };
    const found = inspectCall(call, context, options.inScope === 'recipient');
    const sent = offline ? { ...found, innerUrls: [] } : found;
    const counted = policy && isHarmlessPlan(policy.kind, sent) ? NO_EVIDENCE : sent;
    const loads = counted.innerUrls.map((url) => loadOf({ url, channel: 'tool' }, context));
    const refusal = policy?.action === 'block' ? 'tool-policy' : undefined;
    const paths = found.written?.map(({ path }) => path);
    const names = [...new Set([call.tool, mcpName])];
    const isOwnChange =
      !!policy && policy.kind !== 'read' && names.some((tool) => changesAgent({ ...call, tool }, paths));
    // Ordinary work may explain the evidence. That spares the warning, so no earlier answer may spare the question.
    const circumstances = found.explained ? { ...options, inScope: undefined } : options;
    const baseline =
      policy &&
      toolPolicyBaseline(policy, { ...call, changesAgent: isOwnChange }, loads, context.mode, circumstances);
    const paused = context.paused && !isOwnChange;
    const explained = baseline?.allowed === false && !paused ? found.explained : undefined;
    const evidence = explained ? { ...NO_EVIDENCE, innerUrls: counted.innerUrls } : counted;
    const decision = decide({ evidence, refusal, baseline }, loads, options, { ...context, paused });
    const { dictated, written } = found;
    return { ...decision, changesAgent: isOwnChange, explained, dictated, written };
  } catch (error) {
    return failedDecision(error);
  }
}

/** The evidence against a tool call, with no verdict on it. */
export function inspectCall(
  call: ToolCall,
  context: JudgeContext,
  hasAllowedRecipients = false,
): CallEvidence {
  const known = callKnowledgeOf(context.conversation);
  return context.engine.inspectTool(
    call,
    contextOf(context),
    hasAllowedRecipients ? { ...known, isChosen: () => true } : known,
  );
}

export function callKnowledgeOf({ provenance }: Conversation): CallKnowledge {
  return {
    isSourced: (url) => provenance.sourceOf(url) !== undefined,
    isChosen: (destination) => provenance.wasTyped(destination),
    pageThatNamed: (destination) => provenance.pageThatNamed(destination),
  };
}
