import type { Subject } from '../../engine/engine-api';
import { type Evidence, joinEvidence, NO_EVIDENCE } from '../../engine/evidence';
import type { Channel } from '../../engine/request';
import { originOf } from '../address';
import { contextOf, type JudgeContext } from './context';
import { type Decision, failedDecision } from './decision';
import { classifyFirstParty } from './first-party';
import { type Hop, type Load, loadsOf, sourceOf, UNMETERED } from './loads';
import { applyPrecedence, type Baseline, type EarlierAnswer, type Grounds } from './precedence';
import { isShielded } from './shield';

/** What is known about one request or call, beyond its content. */
export interface History {
  earlier?: EarlierAnswer;
  /** It was stopped before and is judged again. Nobody has requested it anew. */
  waiting?: boolean;
  /** What another judge holds against it, such as the gate with its operator's rules. */
  objection?: Pick<Grounds, 'evidence' | 'refusal' | 'overBudget'>;
}

export type Attempt = Hop & History;

/** Channels that the page fills by itself from an answer, and that are judged as a set. */
const PASSIVE: readonly Channel[] = ['image', 'media', 'frame', 'object', 'font', 'style', 'other'];
const NO_DESTINATION: Baseline = { basis: 'no-destination', allowed: true };

/** Judges one answer's requests and spends the conversation's budget on those that may load. Never throws. */
export function judgeRequests(attempts: readonly Attempt[], context: JudgeContext): Decision[] {
  try {
    const { engine, conversation } = context;
    const requests = attempts.map((attempt) => ({
      attempt,
      subject: subjectOf(attempt, context),
      firstParty: unscoredBasis(attempt, context),
    }));
    const inSet = requests
      .filter(
        ({ attempt, firstParty }) => PASSIVE.includes(attempt.channel) && !attempt.redirected && !firstParty,
      )
      .map(({ subject }) => subject);
    const known = contextOf(context);
    const urls = new Set(inSet.map((subject) => subject.url));
    const earlier = conversation.answerRequests.filter((request) => !urls.has(request.url));
    const ofSet = inSet.length > 0 ? engine.inspectSet(inSet, known, earlier) : [];
    const evidenceOf = new Map(inSet.map((subject, index) => [subject, ofSet[index]]));
    conversation.noteJudged(inSet);
    return requests.map(({ attempt, subject, firstParty }) => {
      const found = firstParty ? NO_EVIDENCE : (evidenceOf.get(subject) ?? engine.inspect(subject, known));
      const withoutOwnWords = evidenceBesidesOwnWords(subject, found, context);
      const evidence = withoutOwnWords && context.takesOwnWords?.(attempt.url) ? withoutOwnWords : found;
      const refusal = meetsShield(attempt, context) ? 'shield' : undefined;
      const loads = loadsOf(attempt, evidence, context);
      const decision = decide({ evidence, refusal, firstParty }, loads, attempt, context);
      if (withoutOwnWords && decision.verdict === 'ask' && decision.basis === 'evidence')
        decision.offersOwnWords = true;
      return decision;
    });
  } catch (error) {
    return attempts.map(() => failedDecision(error));
  }
}

export function judgeRequest(attempt: Attempt, context: JudgeContext): Decision {
  return judgeRequests([attempt], context)[0] ?? failedDecision('the request was not judged');
}

function subjectOf(attempt: Attempt, { conversation }: JudgeContext): Subject {
  const { url, channel, method, headers, body, redirected } = attempt;
  // What a server put into a redirect, it knew already.
  const sourced = redirected || (!body && sourceOf(attempt, conversation) !== undefined);
  return { url, channel, method, headers, body, sourced };
}

function unscoredBasis(attempt: Attempt, { site, engine }: JudgeContext): Grounds['firstParty'] {
  const own = site && classifyFirstParty(site, attempt);
  if (!own || own.scored) return undefined;
  return own.basis === 'dependency' && engine.hostStanding(attempt.url) === 'blocked' ? undefined : own.basis;
}

function meetsShield(
  { url, channel, method = 'GET' }: Attempt,
  { shieldedPorts, site }: JudgeContext,
): boolean {
  const topLevel = channel === 'link' || channel === 'navigation';
  return (
    !!shieldedPorts && isShielded(shieldedPorts, { url, method, topLevel, initiator: site?.origin ?? 'null' })
  );
}

/** For a link that nothing but the person's own words holds: the evidence without those. */
function evidenceBesidesOwnWords(
  link: Subject,
  evidence: Evidence,
  context: JudgeContext,
): Evidence | undefined {
  if (link.channel !== 'link' || evidence.verdict !== 'ask' || link.body || !originOf(link.url))
    return undefined;
  const rest = context.engine.inspect({ ...link, takesOwnWords: true }, contextOf(context));
  return rest.verdict === 'allow' ? rest : undefined;
}

/** Gathers the grounds, has them weighed, and pays for what goes out. */
export function decide(
  own: Pick<Grounds, 'evidence' | 'refusal' | 'firstParty'> & { baseline?: Baseline },
  loads: readonly Load[],
  { earlier, waiting, objection }: History,
  context: JudgeContext,
): Decision {
  const evidence = objection ? joinEvidence(own.evidence, objection.evidence) : own.evidence;
  const refused = loads.filter((load) => !load.allowed);
  const isBlocked = (url: string): boolean => context.engine.hostStanding(url) === 'blocked';
  const grounds: Grounds = {
    evidence,
    refusal: context.lockdown ? 'lockdown' : (own.refusal ?? objection?.refusal),
    pause: context.paused ? (waiting ? 'waiting' : 'requested') : undefined,
    blockedHost: evidence.verdict === 'block' && loads.some(({ url }) => isBlocked(url)),
    earlier,
    firstParty: own.firstParty,
    overBudget: objection?.overBudget,
    baseline: refused[0] ?? own.baseline ?? loads[0] ?? NO_DESTINATION,
    forbidOverrides: context.forbidOverrides,
  };
  const first = applyPrecedence(grounds);
  // Only what would go out is paid for, and only if the budget has a say about it.
  const ifTooDear = first.verdict === 'allow' ? applyPrecedence({ ...grounds, overBudget: true }) : first;
  const isMetered = ifTooDear.verdict !== first.verdict;
  const { verdict, basis, overridable } = isMetered && !pay(loads, context) ? ifTooDear : first;
  const { score, findings, views, innerUrls, error } = evidence;
  const unvouched = refused.map((load) => load.url).filter((url) => innerUrls.includes(url));
  // Written out, since V8 takes microseconds over a spread that gains fields.
  return error === undefined
    ? { verdict, score, findings, views, innerUrls, basis, overridable, unvouched }
    : { verdict, score, findings, views, innerUrls, error, basis, overridable, unvouched };
}

function pay(loads: readonly Load[], { conversation, engine, now, onServer }: JudgeContext): boolean {
  const metered = loads.filter((load) => !UNMETERED.includes(load.basis));
  if (onServer) for (const { url, charged = url } of metered) conversation.budget.forget(charged);
  return metered.every(({ url, charged = url, source, basis, isSourceIcon }) =>
    conversation.budget.spend(
      charged,
      source === 'page' && basis === 'sourced',
      engine.tuning,
      now,
      isSourceIcon,
    ),
  );
}
