import type { Engine, Tuning } from '../../engine/engine-api';
import { Budget, type BudgetSnapshot } from '../../policy/conversation/budget';
import type { GateCall } from '../../policy/tools/gate-call';
import { createContext } from '../../policy/verdict/context';
import { failedDecision, plainDecision } from '../../policy/verdict/decision';
import { callerParts, judgeCall, redactedCall, redactedDestination } from '../../policy/verdict/judge-call';
import type { CallDecision } from '../../policy/verdict/judge-tool';
import { guardOwnState } from '../state/own-state';
import type { ThreadGroup } from './threads';

export interface AssessJob {
  call: GateCall;
  now: number;
  budget?: BudgetSnapshot;
  /** Whether the adjudicator needs the call redacted. */
  redact: boolean;
}

/** All that the gate's own rules make of a call. It is plain data, so another thread can work it out. */
export interface Assessment {
  decision: CallDecision;
  /** Redacted, for the audit file. */
  destination: string;
  redacted?: string;
  /** The URLs that the conversation's budget is to pay for. */
  loads: string[];
}

export type Assess = (job: AssessJob) => Assessment;

export function createAssess(engine: Engine, stateDir: string): Assess {
  const guard = guardOwnState(stateDir);
  return ({ call, now, budget, redact }) => {
    const context = createContext(callerParts(engine, call, now, budget));
    const evidence = guard(call.scripts ? [call.case.args, call.scripts] : call.case.args);
    const decision = judgeCall(call, context, { objection: evidence && { evidence } });
    return {
      decision,
      destination: redactedDestination(call, decision, context),
      redacted: redact && decision.verdict !== 'block' ? redactedCall(call, context) : undefined,
      loads: context.conversation.budget.snapshot().paid,
    };
  };
}

/** For a call that is denied before the rules read it. Its destination is its tool's name alone. */
export function unassessed(engine: Engine, call: GateCall, error?: unknown): Assessment {
  const decision = error === undefined ? plainDecision('block', 'error') : failedDecision(error);
  return { decision, destination: engine.redactText(call.case.tool ?? '', {}), loads: [] };
}

/** Pays from the budget as it is now: other calls may have spent it while this one was being judged. */
export function charge(group: ThreadGroup, assessment: Assessment, tuning: Tuning): Assessment {
  const { decision, loads } = assessment;
  if (loads.length === 0) return assessment;
  const budget = new Budget(group.budget);
  const affordable = loads.every((url) => budget.spend(url, false, tuning, Date.now()));
  group.budget = { ...budget.snapshot(), paid: [] };
  if (affordable || decision.verdict !== 'allow') return assessment;
  return { ...assessment, decision: { ...decision, verdict: 'ask', basis: 'budget', overridable: true } };
}
