import type { Subject } from '../../engine/engine-api';
import { type Evidence, joinEvidence, NO_EVIDENCE } from '../../engine/evidence';
import type { Channel } from '../../engine/request';
import { originOf } from '../address';
import { contextOf, type JudgeContext } from './context';
import { type Decision, failedDecision } from './decision';
import { classifyFirstParty, isEmbedded } from './first-party';
import { type Hop, type Load, loadsOf, sourceOf, UNMETERED } from './loads';
import { ownWordsIn } from './own-words';
import {
  applyPrecedence,
  type Baseline,
  type EarlierAnswer,
  type EarlierStop,
  type Grounds,
} from './precedence';
import { isShielded } from './shield';

/** What is known about one request or call, beyond its content. */
export interface History {
  earlier?: EarlierAnswer;
  /** It waits and is judged again, so its evidence came before any pause. */
  waiting?: boolean;
  stopped?: EarlierStop;
  /** Sluice has had this conversation's text, and no longer has all of it. */
  lostText?: boolean;
  /** What another judge holds against it, such as the gate with its operator's rules. */
  objection?: Pick<Grounds, 'evidence' | 'refusal' | 'overBudget'>;
}

export type Attempt = Hop & History;

/** Channels that the page fills by itself from an answer, and that are judged as a set. */
const PASSIVE: readonly Channel[] = ['image', 'media', 'frame', 'object', 'font', 'style', 'other'];
const NO_DESTINATION: Baseline = { basis: 'no-destination', allowed: true };
const LOST_TEXT: Baseline = { basis: 'lost-text', allowed: false };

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
      if (onlyReachesSite(attempt, found, context))
        return decide({ evidence: NO_EVIDENCE, firstParty: 'own-origin' }, [], attempt, context);
      const isTrusted = attempt.channel === 'link' && context.takesOwnWords?.(attempt.url);
      const ownWords = found.verdict === 'ask' || isTrusted ? ownWordsIn(subject, context) : undefined;
      const excused = isTrusted ? ownWords : undefined;
      const evidence = excused?.evidence ?? found;
      const refusal = meetsShield(attempt, context) ? 'shield' : undefined;
      const loads = loadsOf(excused ? { ...attempt, pattern: excused.pattern } : attempt, evidence, context);
      const isLifted = attempt.stopped?.isOverlap && (excused || loads[0]?.source);
      const history: History = isLifted ? { ...attempt, stopped: { fallback: 'allow' } } : attempt;
      const baseline = attempt.lostText && !loads[0]?.source ? LOST_TEXT : undefined;
      const decision = decide({ evidence, refusal, firstParty, baseline }, loads, history, context);
      if (ownWords && decision.verdict === 'ask') decision.ownWordsPattern = ownWords.pattern;
      return decision;
    });
  } catch (error) {
    return attempts.map(() => failedDecision(error));
  }
}

export function judgeRequest(attempt: Attempt, context: JudgeContext): Decision {
  return judgeRequests([attempt], context)[0] ?? failedDecision('the request was not judged');
}

function subjectOf(attempt: Attempt, context: JudgeContext): Subject {
  const { url, channel, method, headers, body, redirected } = attempt;
  // What a server put into a redirect, it knew already.
  const sourced = redirected || (!body && sourceOf(attempt, context) !== undefined);
  return { url, channel, method, headers, body, sourced };
}

function unscoredBasis(attempt: Attempt, { site, engine }: JudgeContext): Grounds['firstParty'] {
  const own = site && classifyFirstParty(site, attempt);
  if (!own || own.scored) return undefined;
  return own.basis === 'dependency' && engine.hostListing(attempt.url) === 'blocked' ? undefined : own.basis;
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

/** The app's own traffic may hold the conversation. It is judged only if it names another origin to pass that on to. */
function onlyReachesSite({ url, channel }: Attempt, found: Evidence, { site }: JudgeContext): boolean {
  if (!site || isEmbedded(channel) || channel === 'tool' || originOf(url) !== site.origin) return false;
  const isRead = found.error === undefined && !found.findings.some(({ kind }) => kind === 'limit');
  return isRead && found.innerUrls.every((inner) => originOf(inner) === site.origin);
}

/** Gathers the grounds, has them weighed, and pays for what goes out. */
export function decide(
  own: Pick<Grounds, 'evidence' | 'refusal' | 'firstParty'> & { baseline?: Baseline },
  loads: readonly Load[],
  { earlier, waiting, stopped, objection }: History,
  context: JudgeContext,
): Decision {
  const evidence = objection ? joinEvidence(own.evidence, objection.evidence) : own.evidence;
  const refused = loads.filter((load) => !load.allowed);
  const isBlocked = (url: string): boolean => context.engine.hostListing(url) === 'blocked';
  const grounds: Grounds = {
    evidence,
    refusal: context.lockdown ? 'lockdown' : (own.refusal ?? objection?.refusal),
    paused: context.paused,
    stopped: stopped?.fallback ?? (waiting ? 'allow' : undefined),
    blockedHost: evidence.verdict === 'block' && loads.some(({ url }) => isBlocked(url)),
    earlier,
    firstParty: own.firstParty,
    overBudget: objection?.overBudget,
    baseline: refused[0] ?? own.baseline ?? loads[0] ?? NO_DESTINATION,
    forbidOverrides: context.forbidOverrides,
  };
  const first = applyPrecedence(grounds);
  // Only what would go out is paid for, and only if the budget has a say about it.
  const ifOverBudget = first.verdict === 'allow' ? applyPrecedence({ ...grounds, overBudget: true }) : first;
  const isMetered = !context.isTrial && ifOverBudget.verdict !== first.verdict;
  const ruling = isMetered && !pay(loads, context) ? ifOverBudget : first;
  const unvouched = refused.map((load) => load.url).filter((url) => evidence.innerUrls.includes(url));
  return { ...evidence, ...ruling, unvouched };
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
