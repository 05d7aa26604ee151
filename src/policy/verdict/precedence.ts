import type { Evidence, Verdict } from '../../engine/evidence';
import type { Basis, Decision } from './decision';

/** What the person has said about this very request before. */
export type EarlierAnswer =
  | { answer: 'block' }
  /** "Allow anyway", not used yet. Whoever keeps it spends it when the request goes out. */
  | { answer: 'override' }
  /** "Allow once", or a link that they followed. `covers` tells the rules whose evidence they saw. */
  | { answer: 'once'; basis: 'person' | 'clicked'; covers(rule: string): boolean };

/** That evidence or the person has stopped this very request before. */
export interface EarlierStop {
  /** Its verdict for when the rules find nothing any more. `allow` if what stopped it needs no conversation. */
  fallback: Verdict;
  /** It shared words with the conversation, which a source or trust in the person's own words may yet explain. */
  isOverlap?: boolean;
}

/** What speaks for a request with no evidence: a grant, its provenance, the mode or the tool's policy. */
export interface Baseline {
  basis: Basis;
  allowed: boolean;
}

/** All that bears on one request or call. */
export interface Grounds {
  evidence: Evidence;
  refusal?: 'lockdown' | 'shield' | 'tool-policy';
  paused?: boolean;
  stopped?: EarlierStop['fallback'];
  blockedHost?: boolean;
  earlier?: EarlierAnswer;
  /** The site's own origin or a dependency, on a channel that is not scored. */
  firstParty?: 'own-origin' | 'dependency';
  overBudget?: boolean;
  baseline: Baseline;
  /** An administrator forbids "Allow anyway". */
  forbidOverrides?: boolean;
}

export type Ruling = Pick<Decision, 'verdict' | 'basis' | 'overridable'>;

const allow = (basis: Basis): Ruling => ({ verdict: 'allow', basis, overridable: false });
const ask = (basis: Basis): Ruling => ({ verdict: 'ask', basis, overridable: true });
const block = (basis: Basis, overridable: boolean): Ruling => ({ verdict: 'block', basis, overridable });

/** Who overrules whom, in the browser, the threat check, the command and the gate. The first step that applies decides. */
export function applyPrecedence(grounds: Grounds): Ruling {
  const { evidence, refusal, paused, stopped, earlier, baseline } = grounds;
  const mayOverride = !grounds.forbidOverrides;

  // 1. Nothing overrides these.
  if (refusal === 'lockdown' || refusal === 'shield') return block(refusal, false);
  if (evidence.error !== undefined) return block('error', false);
  if (refusal) return block(refusal, false);

  // 2. A pause, for what nothing has stopped.
  const staysStopped = stopped !== undefined && (stopped !== 'allow' || evidence.verdict !== 'allow');
  if (paused && !staysStopped && earlier?.answer !== 'block') return allow('paused');

  // 3. What the person blocked.
  if (earlier?.answer === 'block') return block('person', true);
  if (grounds.blockedHost) return block('evidence', mayOverride);

  // 4. The site itself.
  if (grounds.firstParty) return allow(grounds.firstParty);

  // 5. Evidence, of now or from when Sluice knew more.
  if (earlier?.answer === 'override' && mayOverride) return allow('person');
  if (evidence.verdict === 'block') return block('evidence', mayOverride);
  if (stopped === 'block') return block('stopped-before', mayOverride);
  const answered = earlier?.answer === 'once' ? earlier : undefined;
  const isCovered = !!answered && evidence.findings.every(({ rule }) => answered.covers(rule));
  if (evidence.verdict === 'ask' && !isCovered) return ask('evidence');
  if (stopped === 'ask' && !answered) return ask('stopped-before');

  // 6. The budget.
  if (grounds.overBudget) return ask('budget');

  // 7. Earlier answers, grants, provenance and the mode.
  if (answered) return allow(answered.basis);
  return baseline.allowed ? allow(baseline.basis) : ask(baseline.basis);
}
