import { randomUUID } from 'node:crypto';
import type { Engine } from '../../engine/engine-api';
import type { Finding, Verdict } from '../../engine/evidence';
import { UNNAMED_DESTINATION } from '../../engine/tools/destinations';
import { type DecisionEntry, decidedBy } from '../../policy/audit/activity-entry';
import { messageOf } from '../../policy/explain-issues';
import { programOf } from '../../policy/tools/call-scope';
import type { GateCall } from '../../policy/tools/gate-call';
import { maySend } from '../../policy/tools/tool-policy';
import type { Basis } from '../../policy/verdict/decision';
import type { FoundRule, GateDecision } from '../../protocol/gate-link';
import type { AgentSources } from '../agents/sources';
import type { Metrics } from '../http/metrics';
import { isNestedDeeperThan } from '../json-values';
import type { BrowserLink } from '../link/browser-link';
import type { Pairing } from '../link/pairing';
import type { Offload } from '../offload/offload';
import type { AuditFile } from '../state/audit-file';
import type { GateConfig } from '../state/config';
import type { FollowedThreads } from '../state/followed-threads';
import type { Adjudicator } from './adjudicator';
import { type Assessment, charge, unassessed } from './assess';
import {
  type CallOutcome,
  DENIALS,
  type DenialCode,
  failure,
  handedToAgent,
  questionFor,
  refusal,
} from './denials';
import { describeCall, type Question } from './question';
import { type ThreadGroup, Threads } from './threads';
import { WrittenFiles } from './written-files';

/** Beyond any real call, and far short of what overflows the stack of `JSON.stringify`. */
const MAX_DEPTH = 100;
/** The extension may have to wake and load its rules first. */
const JUDGE_MS = 15_000;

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
  /** The hook is to put the question to the agent's own prompt. `reason` is then for the person. */
  askAgent?: true;
}

export interface PipelineParts {
  engine: Engine;
  /** Whether the operator added rule files, which the extension does not have. */
  hasOwnRules: boolean;
  config: GateConfig;
  pairing: Pick<Pairing, 'link' | 'lockdown'>;
  audit: Pick<AuditFile, 'append'>;
  followed: FollowedThreads;
  offload: Offload;
  sources: AgentSources;
  metrics: Metrics;
  adjudicator?: Adjudicator;
}

/** One call on its way through the stages. */
interface CallInProgress extends Assessment {
  question: Question;
  call: GateCall;
  /** Set once the browser has been told of the call. */
  told?: { link: BrowserLink; id: string };
  /** The rules that the extension found. */
  rules?: FoundRule[];
}

/** Rules, then the adjudicator, then the person. No stage lets through what an earlier one refused. */
export class Pipeline {
  private readonly threads: Threads;
  private readonly written = new WrittenFiles();
  /** Calls that wait for the browser, the adjudicator or the person. */
  pending = 0;

  constructor(private readonly parts: PipelineParts) {
    this.threads = new Threads(parts.config.limits);
  }

  /** Resolves once the decision is in the audit file, and rejects if it cannot be put there. */
  async check(question: Question): Promise<GateResult> {
    const { config, pairing, metrics, followed } = this.parts;
    const started = performance.now();
    const admission = question.lineage && this.threads.admit(question.lineage, Date.now());
    const group = admission?.group;
    const call = describeCall(question, config, admission);

    let current: CallInProgress;
    let outcome: CallOutcome;
    if (isNestedDeeperThan(MAX_DEPTH, call.case.args)) {
      const error = `the arguments are nested more than ${MAX_DEPTH} deep`;
      current = { question, call, ...unassessed(this.parts.engine, call, error) };
      outcome = failure('error', error);
    } else if (admission?.denial) {
      current = { question, call, ...unassessed(this.parts.engine, call) };
      outcome = failure(admission.denial);
    } else {
      call.followed = call.thread !== undefined && followed.has(call.app, call.thread);
      if (programOf(call) !== undefined) call.scripts = this.written.namedIn(call);
      current = { question, call, ...(await this.assess(question, call, group)) };
      outcome = await this.decide(current);
    }
    // The switch may have been thrown while the call waited.
    if (pairing.lockdown) outcome = refusal('lockdown');
    if (!outcome.denial || outcome.askAgent) {
      this.parts.sources.noteAllowed(call, current.decision);
      this.written.add(call, current.decision.written);
    }

    let denial: DenialCode | undefined = 'error';
    try {
      const result = await this.conclude(current, outcome);
      denial = result.code;
      return result;
    } finally {
      metrics.count(call.app, denial, (performance.now() - started) / 1000);
    }
  }

  /** Records a call that was denied before it could be read. `cause` holds none of its text. */
  recordUnread(app: string, cause: string): Promise<void> {
    this.parts.metrics.count(app, 'error');
    const unread = { site: app, destination: '', score: 0, findings: [], error: cause };
    return this.record({ ...unread, channel: 'tool', verdict: 'block', basis: 'error' });
  }

  private async assess(
    question: Question,
    call: GateCall,
    group: ThreadGroup | undefined,
  ): Promise<Assessment> {
    const { engine, offload, adjudicator } = this.parts;
    const job = { call, now: Date.now(), budget: group?.budget, redact: !!adjudicator };
    const scripts = Object.values(call.scripts ?? {}).reduce((sum, text) => sum + text.length, 0);
    const assessment = await offload.assess(job, question.bytes + scripts);
    return group ? charge(group, assessment, engine.tuning) : assessment;
  }

  private async decide(current: CallInProgress): Promise<CallOutcome> {
    const { pairing, config, adjudicator } = this.parts;
    const { link } = pairing;
    const { verdict, basis } = current.decision;
    if (!link) {
      if (pairing.lockdown) return refusal('lockdown');
      if (verdict === 'block') return refusal(basis);
      const needsText = current.call.followed && maySend(current.call.policy?.kind);
      const isAskable = verdict === 'allow' || current.question.canAskAgent;
      if (config.requireBrowser || needsText || !isAskable) return failure('no-browser');
      if (!adjudicator) return verdict === 'ask' ? handedToAgent(basis) : { basis };
    }
    if (this.pending >= config.limits.pending) return failure('pending-cap');
    this.pending++;
    try {
      return await this.consult(current, link);
    } catch (error) {
      return failure('error', messageOf(error));
    } finally {
      this.pending--;
    }
  }

  private async consult(current: CallInProgress, link: BrowserLink | undefined): Promise<CallOutcome> {
    const { config, adjudicator } = this.parts;
    const { question, call, decision } = current;
    const waitMs = Math.ceil(Math.min(config.deadlineSeconds, question.waitSeconds ?? Infinity) * 1000);
    const deadline = performance.now() + waitMs;
    const signal = question.signal();
    const id = randomUUID();

    let ruling: { verdict: Verdict; basis: Basis; redacted?: string } = decision;
    if (link) {
      current.told = { link, id };
      const objection = this.objectionTo(current);
      const ask = { type: 'judge', id, call, objection, redact: !!adjudicator } as const;
      const judged = await link.ask(ask, 'judged', JUDGE_MS, signal);
      if (typeof judged === 'string') return failure(judged === 'timeout' ? 'link-lost' : judged);
      // The extension redacts knowing more than the gate does.
      current.destination = judged.destination;
      current.rules = judged.rules;
      if (judged.followed && call.thread !== undefined) this.parts.followed.add(call.app, call.thread);
      ruling = judged;
      // The person has read this very call and chosen "Allow anyway", which waives evidence and nothing else.
      const overridden = judged.verdict === 'allow' && judged.basis === 'person';
      if (overridden && (decision.verdict === 'allow' || decision.overridable)) return { basis: 'person' };
    }
    if (decision.verdict === 'block') return refusal(decision.basis);
    if (ruling.verdict === 'block') return refusal(ruling.basis);

    let { note } = question;
    if (adjudicator) {
      try {
        const redacted = ruling.redacted ?? current.redacted;
        if (redacted === undefined) throw new Error('the call could not be redacted');
        const opinion = await adjudicator(redacted, signal);
        note = [note, opinion.rationale].filter(Boolean).join(' ');
        if (opinion.verdict === 'block') return { ...refusal('adjudicator'), note };
      } catch (error) {
        return failure(signal.aborted ? 'cancelled' : 'adjudicator-failed', messageOf(error));
      }
    }
    if (ruling.verdict === 'allow') return { basis: ruling.basis };
    if (!link) return handedToAgent(ruling.basis);

    const left = Math.max(0, deadline - performance.now());
    const answer = await link.ask({ type: 'hold', id, waitMs: left, note }, 'answer', left, signal);
    if (typeof answer === 'string') return answer === 'timeout' ? refusal('timeout') : failure(answer);
    current.rules = answer.rules;
    return answer.allowed ? { basis: answer.basis } : refusal(answer.basis);
  }

  /** An `ask` that the extension would arrive at by itself is left to it, since it knows what is sourced. */
  private objectionTo({ call, decision }: CallInProgress): GateDecision | undefined {
    const { user, private: notes } = call.case.conversation;
    const knowsMore = this.parts.hasOwnRules || user.length + notes.length > 0;
    const { verdict, basis, score, views, error } = decision;
    // Only the extension sees what the person types.
    const findings = decision.findings.filter(({ rule }) => rule !== UNNAMED_DESTINATION);
    const stands =
      verdict === 'block' || basis === 'budget' || (basis === 'evidence' && knowsMore && findings.length > 0);
    return stands ? { verdict, basis, score, findings, views, error } : undefined;
  }

  private async conclude(current: CallInProgress, outcome: CallOutcome): Promise<GateResult> {
    const { call, decision, destination, told } = current;
    const { denial, basis, note, askAgent } = outcome;
    const findings = withRules(decision.findings, current.rules);
    const verdict = denial ? 'block' : 'allow';
    const error = decision.error ?? outcome.error;
    let written = false;
    try {
      await this.record({
        site: call.app,
        destination,
        channel: call.case.tool === undefined ? call.case.channel : 'tool',
        verdict: askAgent ? 'ask' : verdict,
        basis,
        score: Math.max(decision.score, ...findings.map(({ score }) => score)),
        findings,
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
      reason: askAgent ? questionFor(decision) : denial && DENIALS[denial],
      error: decision.error,
      askAgent,
    };
  }

  private record(entry: Omit<DecisionEntry, 'kind' | 'decidedBy' | 'rulesHash'>): Promise<void> {
    const { audit, engine } = this.parts;
    return audit.append({
      kind: 'decision',
      decidedBy: decidedBy(entry.basis),
      rulesHash: engine.rulesHash,
      ...entry,
    });
  }
}

/** The extension tells only which rules it found, since its reasons name the person's files. */
function withRules(own: readonly Finding[], rules: readonly FoundRule[] = []): Finding[] {
  const added = rules.filter(({ rule }) => !own.some((finding) => finding.rule === rule));
  const told = { reason: 'evidence that the extension found', place: 'call', decodings: [], excerpt: '' };
  return [...own, ...added.map((found) => ({ ...found, ...told }))].sort((a, b) => b.score - a.score);
}
