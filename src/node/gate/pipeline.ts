import { randomUUID } from 'node:crypto';
import type { Engine } from '../../engine/engine-api';
import type { Finding, Verdict } from '../../engine/evidence';
import { decidedBy } from '../../policy/activity-entry';
import type { Case } from '../../policy/case';
import { type Basis, type Decision, plainDecision } from '../../policy/decision';
import { messageOf } from '../../policy/explain-issues';
import type { Situation } from '../../policy/judge';
import { stricterMode } from '../../policy/mode';
import { bringsOutsideContent, toolStanding } from '../../policy/tool-policy';
import {
  callerSituation,
  type GateCall,
  judgeCall,
  redactedCall,
  redactedDestination,
} from '../../protocol/gate-call';
import type { Objection } from '../../protocol/gate-link';
import type { Adjudicator } from './adjudicator';
import type { AuditFile } from './audit-file';
import type { BrowserLink } from './browser-link';
import { type GateConfig, policyFor } from './config';
import { DENIALS, type DenialCode, failure, type Outcome, refusal } from './denials';
import type { Pairing } from './pairing';
import { type Family, type Lineage, Threads } from './threads';

/** The extension may have to wake and load its rules first. */
const JUDGE_MS = 15_000;

export interface Question {
  case: Case;
  /** Absent for a case that stands by itself. */
  lineage?: Lineage;
  /** How long the caller can wait, if that is less than the gate's deadline. */
  waitSeconds?: number;
  /** Aborts when the caller goes away. A function, since only a call that waits needs one. */
  signal: () => AbortSignal;
}

/**
 * The score and the findings are the gate's own, from what the caller sent. The extension's rest on the
 * conversation and the person's terms, which a caller could otherwise probe for.
 */
export interface GateResult {
  verdict: 'allow' | 'block';
  score: number;
  findings: Pick<Finding, 'rule' | 'reason' | 'excerpt'>[];
  code?: DenialCode;
  reason?: string;
  error?: string;
}

export interface PipelineParts {
  engine: Engine;
  /** Whether the operator added rule files, which the extension does not have. */
  hasOwnRules: boolean;
  config: GateConfig;
  pairing: Pick<Pairing, 'link' | 'lockdown'>;
  audit: Pick<AuditFile, 'append'>;
  guardOwnState: (args: unknown, decision: Decision) => Decision;
  adjudicator?: Adjudicator;
}

/** One call on its way through the stages. */
interface Passage {
  question: Question;
  call: GateCall;
  situation: Situation;
  /** By the gate's own rules. */
  decision: Decision;
  /** Set once the browser has been told of the call. */
  told?: { link: BrowserLink; id: string };
  /** As the extension redacted it, knowing more than the gate does. */
  destination?: string;
}

/** Rules, then the adjudicator, then the person. No stage lets through what an earlier one refused. */
export class Pipeline {
  private readonly threads: Threads;
  /** Calls that wait for the browser, the adjudicator or the person. */
  pending = 0;

  constructor(private readonly parts: PipelineParts) {
    this.threads = new Threads(parts.config.limits);
  }

  /** Resolves once the decision is in the audit file, and rejects if it cannot be put there. */
  async check(question: Question): Promise<GateResult> {
    const { engine, pairing, guardOwnState } = this.parts;
    const now = Date.now();
    const admission = question.lineage && this.threads.admit(question.lineage, now);
    const family = admission?.family;
    const call = this.describe(question, family, admission?.mode ?? question.case.mode);
    const situation = callerSituation(engine, call, now, family?.budget);
    const passage: Passage = { question, call, situation, decision: plainDecision('block', 'error') };

    let outcome: Outcome;
    if (admission?.denial) {
      outcome = failure(admission.denial);
    } else {
      // The gate follows no conversation, so for all it knows outside content has entered.
      passage.decision = guardOwnState(call.case.args, judgeCall(call, situation, true));
      if (family) family.budget = situation.conversation.budget.snapshot();
      outcome = await this.decide(passage);
    }
    // The switch may have been thrown while the call waited.
    if (pairing.lockdown) outcome = refusal('lockdown');
    if (family && !outcome.denial && bringsOutsideContent(call.standing?.kind ?? 'fetch', passage.decision)) {
      family.exposed = true;
    }
    return this.conclude(passage, outcome);
  }

  private describe(question: Question, family: Family | undefined, asked: Case['mode']): GateCall {
    const app = question.lineage?.app ?? 'agent';
    const policy = policyFor(this.parts.config, app);
    const { tool } = question.case;
    return {
      case: question.case,
      app,
      thread: family?.thread,
      group: `gate ${app} ${family?.thread ?? ''} ${family?.run ?? ''}`,
      mode: stricterMode(policy.mode, asked ?? policy.mode),
      trustSources: policy.trustSources,
      standing: tool === undefined ? undefined : toolStanding(tool, policy.tools, policy.unknownTools),
      exposed: family?.exposed ?? false,
    };
  }

  private async decide(passage: Passage): Promise<Outcome> {
    const { pairing, config, adjudicator } = this.parts;
    const { link } = pairing;
    const { verdict, basis } = passage.decision;
    if (!link) {
      if (pairing.lockdown) return refusal('lockdown');
      if (verdict === 'block') return refusal(basis);
      if (verdict === 'ask' || config.requireBrowser) return failure('no-browser');
      if (!adjudicator) return { basis };
    }
    if (this.pending >= config.limits.pending) return failure('pending-cap');
    this.pending++;
    try {
      return await this.consult(passage, link);
    } catch (error) {
      return failure('error', messageOf(error));
    } finally {
      this.pending--;
    }
  }

  private async consult(passage: Passage, link: BrowserLink | undefined): Promise<Outcome> {
    const { config, adjudicator } = this.parts;
    const { question, call, decision } = passage;
    const waitMs = Math.ceil(Math.min(config.deadlineSeconds, question.waitSeconds ?? Infinity) * 1000);
    const deadline = performance.now() + waitMs;
    const signal = question.signal();
    const id = randomUUID();

    let ruling: { verdict: Verdict; basis: Basis; redacted?: string } = decision;
    if (link) {
      passage.told = { link, id };
      const objection = this.objectionTo(passage);
      const ask = { type: 'judge', id, call, objection, redact: !!adjudicator } as const;
      const judged = await link.ask(ask, 'judged', JUDGE_MS, signal);
      if (typeof judged === 'string') return failure(judged === 'timeout' ? 'link-lost' : judged);
      passage.destination = judged.destination;
      ruling = judged;
      // The person has read this very call and chosen "Allow anyway", which waives evidence and nothing else.
      const overridden = judged.verdict === 'allow' && judged.basis === 'person';
      const waivable = decision.verdict !== 'block' || decision.basis === 'evidence';
      if (overridden && waivable) return { basis: 'person' };
    }
    if (decision.verdict === 'block') return refusal(decision.basis);
    if (ruling.verdict === 'block') return refusal(ruling.basis);

    let note: string | undefined;
    if (adjudicator) {
      try {
        const redacted = ruling.redacted ?? redactedCall(call, passage.situation);
        const opinion = await adjudicator(redacted, signal);
        note = opinion.rationale;
        if (opinion.verdict === 'block') return { ...refusal('adjudicator'), note };
      } catch (error) {
        return failure(signal.aborted ? 'cancelled' : 'adjudicator-failed', messageOf(error));
      }
    }
    if (ruling.verdict === 'allow') return { basis: ruling.basis };
    if (!link) return failure('no-browser');

    const left = Math.max(0, deadline - performance.now());
    const answer = await link.ask({ type: 'hold', id, waitMs: left, note }, 'answer', left, signal);
    if (typeof answer === 'string') return answer === 'timeout' ? refusal('timeout') : failure(answer);
    return answer.allowed ? { basis: answer.basis } : refusal(answer.basis);
  }

  /** An `ask` that the extension would arrive at by itself is left to it, since it knows what is sourced. */
  private objectionTo({ call, decision }: Passage): Objection | undefined {
    const { user, private: notes } = call.case.conversation;
    const knowsMore = this.parts.hasOwnRules || user.length + notes.length > 0;
    const { verdict, basis, score, findings, views, error } = decision;
    const stands = verdict === 'block' || basis === 'budget' || (basis === 'evidence' && knowsMore);
    return stands ? { verdict, basis, score, findings, views, error } : undefined;
  }

  private async conclude(passage: Passage, outcome: Outcome): Promise<GateResult> {
    const { call, decision, situation, told } = passage;
    const { denial, basis, note } = outcome;
    const verdict = denial ? 'block' : 'allow';
    const error = decision.error ?? outcome.error;
    let written = false;
    try {
      await this.parts.audit.append({
        kind: 'decision',
        site: call.app,
        destination: passage.destination ?? redactedDestination(call, decision, situation),
        channel: call.case.tool === undefined ? call.case.channel : 'tool',
        verdict,
        basis,
        decidedBy: decidedBy(basis),
        score: decision.score,
        findings: decision.findings,
        rulesHash: this.parts.engine.rulesHash,
        error,
      });
      written = true;
    } finally {
      const end = written
        ? { allowed: !denial, basis, note, error }
        : ({ allowed: false, basis: 'error', error: 'The gate could not write its audit file.' } as const);
      told?.link.send({ type: 'settled', id: told.id, ...end });
    }
    return {
      verdict,
      score: decision.score,
      findings: decision.findings.map(({ rule, reason, excerpt }) => ({ rule, reason, excerpt })),
      code: denial,
      reason: denial && DENIALS[denial],
      error: decision.error,
    };
  }
}
