import { DEFAULT_APP, type GateCall } from '../policy/tools/gate-call';
import { type ToolRule, toolStanding } from '../policy/tools/tool-policy';
import type { Case } from '../policy/verdict/case';
import { stricterMode } from '../policy/verdict/mode';
import { type AppPolicy, type GateConfig, policyFor } from './config';
import type { Admission, Lineage } from './threads';

/** An offline command can do what writing files can, and so has that tool's standing. */
const OFFLINE_STANDS_AS = 'write_file';

/** What a caller asks. */
export interface Asked extends Pick<GateCall, 'judgeAs' | 'offline' | 'review'> {
  case: Case;
  /** Absent for a case that stands by itself. */
  lineage?: Lineage;
  /** How long the caller can wait, if that is less than the gate's deadline. */
  waitSeconds?: number;
  /** The case's sources are the gate's own record, not the caller's claim. */
  ownSources?: boolean;
  /** The agent asks the person about writes, commands and unknown tools by itself. */
  asksItself?: boolean;
  /** Shown with the call while it is held. */
  note?: string;
}

export interface Question extends Asked {
  /** The size of the request, which tells how long it may take to judge. */
  bytes: number;
  /** Aborts when the caller goes away. A function, since only a call that waits needs one. */
  signal: () => AbortSignal;
}

/** Adds what the operator's settings and the gate's memory say about a question. */
export function describeCall(question: Asked, config: GateConfig, admission?: Admission): GateCall {
  const app = question.lineage?.app ?? DEFAULT_APP;
  const group = admission?.group;
  const policy = policyFor(config, app);
  const { standing, leftToAgent } = standingOf(question, policy);
  return {
    case: question.case,
    app,
    thread: group?.thread,
    group: `gate ${app} ${group?.thread ?? ''} ${group?.run ?? ''}`,
    mode: stricterMode(policy.mode, admission?.mode ?? question.case.mode ?? policy.mode),
    trustSources: question.ownSources || policy.trustSources,
    standing,
    judgeAs: question.judgeAs,
    offline: question.offline,
    review: question.review,
    leftToAgent,
  };
}

/** The operator's rules may name a tool as the agent does, or as the known tool that it is judged as. */
function standingOf(question: Asked, policy: AppPolicy): Pick<GateCall, 'standing' | 'leftToAgent'> {
  const { tool } = question.case;
  if (tool === undefined) return {};
  if (question.review) return { standing: { kind: 'unknown', action: 'ask' } };
  const known = question.offline ? OFFLINE_STANDS_AS : (question.judgeAs?.tool ?? tool);
  const { kind, action } = toolStanding(known, [], policy.unknownTools);
  const rule = policy.tools.find((each) => covers(each, tool) || covers(each, known));
  if (rule) return { standing: { kind, action: rule.action } };
  const leftToAgent = question.asksItself && action === 'ask-if-exposed';
  return leftToAgent ? { standing: { kind, action: 'allow' }, leftToAgent } : { standing: { kind, action } };
}

/** No tool is blocked for its kind, so a `block` can only come from the rule. */
function covers(rule: ToolRule, tool: string): boolean {
  return toolStanding(tool, [{ tool: rule.tool, action: 'block' }], 'allow').action === 'block';
}
