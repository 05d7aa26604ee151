import { DEFAULT_APP, type GateCall } from '../../policy/tools/gate-call';
import { policyForTool, ruleFor, type ToolRule } from '../../policy/tools/tool-policy';
import type { Case } from '../../policy/verdict/case';
import { stricterMode } from '../../policy/verdict/mode';
import { type AppPolicy, type GateConfig, policyFor } from '../state/config';
import type { Admission, Lineage } from './threads';

/** An offline command can do what writing files can, and so has that tool's policy. */
const OFFLINE_STANDS_AS = 'write_file';

/** What a caller asks. */
export interface Asked extends Pick<GateCall, 'judgeAs' | 'offline' | 'mcp'> {
  case: Case;
  /** Absent for a case that stands by itself. */
  lineage?: Lineage;
  /** How long the caller can wait, if that is less than the gate's deadline. */
  waitSeconds?: number;
  /** The case's sources are the gate's own record, not the caller's claim. */
  ownSources?: boolean;
  /** The agent's input shows that it will ask the person about this call itself. */
  asksItself?: boolean;
  /** The hook can hand a question to the agent's own prompt. */
  canAskAgent?: boolean;
  /** For an MCP server's tool, whose name is not believed: whether the person accepted it as one that only reads. */
  readsOnly?: boolean;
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
  return {
    case: question.case,
    app,
    thread: group?.thread,
    group: `gate ${app} ${group?.thread ?? ''} ${group?.run ?? ''}`,
    mode: stricterMode(policy.mode, admission?.mode ?? question.case.mode ?? policy.mode),
    trustSources: question.ownSources || policy.trustSources,
    policy: toolPolicyOf(question, policy),
    judgeAs: question.judgeAs,
    offline: question.offline,
    mcp: question.mcp,
    subagent: question.lineage?.subagent || question.lineage?.parent !== undefined,
    leftToAgent: question.asksItself && !ruleOf(question, policy),
  };
}

function knownName({ offline, judgeAs, case: { tool = '' } }: Asked): string {
  return offline ? OFFLINE_STANDS_AS : (judgeAs?.tool ?? tool);
}

/** The operator's rules may name a tool as the agent does, or as the known tool that it is judged as. */
function ruleOf(question: Asked, { tools }: AppPolicy): ToolRule | undefined {
  return ruleFor([question.case.tool ?? '', knownName(question)], tools);
}

function toolPolicyOf(question: Asked, policy: AppPolicy): GateCall['policy'] {
  if (question.case.tool === undefined) return undefined;
  const { unknownTools } = policy;
  const own = policyForTool(knownName(question), [], unknownTools);
  const rule = ruleOf(question, policy);
  if (rule) return { kind: own.kind === 'read' ? 'unknown' : own.kind, action: rule.action };
  if (question.readsOnly === undefined) return own;
  const isKnown = own.kind !== 'unknown' && own.kind !== 'read';
  if (!question.readsOnly)
    return own.kind === 'change'
      ? own
      : { kind: own.kind === 'fetch' ? 'fetch' : 'unknown', action: unknownTools };
  if (isKnown) return own;
  return unknownTools === 'ask-if-exposed'
    ? { kind: 'read', action: 'allow' }
    : { kind: 'unknown', action: unknownTools };
}
