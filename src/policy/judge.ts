import type { Context, Engine, Sources, Subject } from '../engine/engine-api';
import type { Evidence } from '../engine/evidence';
import type { Channel, ToolCall, WebRequest } from '../engine/request';
import { sourceHostOf } from '../engine/web/source-hosts';
import { opensDocument, originOf, parseUrl, withoutFragment } from './address';
import { belonging } from './belonging';
import { registrableDomain } from './budget';
import type { Conversation } from './conversation';
import { type Basis, type Decision, failedDecision, plainDecision } from './decision';
import type { Mode } from './mode';
import type { Source } from './provenance';
import type { Site } from './site';

/** Everything that a verdict depends on, besides the request. */
export interface Situation {
  engine: Engine;
  mode: Mode;
  conversation: Conversation;
  now: number;
  site?: Site;
  isGranted?: (url: string, channel: Channel) => boolean;
  /** Whether the person trusts this link's host with their own words. */
  takesOwnWords?: (url: string) => boolean;
}

export interface Attempt extends WebRequest {
  /** A later hop of a request that was released. The server chose this URL, not the model. */
  redirected?: boolean;
}

/** Channels that the page fills by itself from an answer, and that are judged as a set. */
const PASSIVE: readonly Channel[] = ['image', 'media', 'frame', 'object', 'font', 'style', 'other'];
/** Bases that vouch for the whole URL, and so for whatever it wraps. */
const WHOLE_URL: readonly Basis[] = ['sourced', 'clicked', 'redirect'];
const UNMETERED: readonly Basis[] = ['local', 'own-origin', 'dependency', 'clicked', 'redirect'];

/** Judges one answer's requests and spends the conversation's budget on those that may load. Never throws. */
export function judgeRequests(attempts: readonly Attempt[], situation: Situation): Decision[] {
  try {
    const { engine, conversation, site } = situation;
    const subjects: Subject[] = attempts.map((attempt) => ({
      // What a server put into a redirect, it knew already.
      sourced: attempt.redirected || (!attempt.body && sourceOf(attempt, conversation) !== undefined),
      url: attempt.url,
      channel: attempt.channel,
      method: attempt.method,
      headers: attempt.headers,
      body: attempt.body,
      redirected: attempt.redirected,
    }));
    const unscored = (subject: Subject): boolean => !!site && belonging(site, subject)?.scored === false;
    const inSet = subjects.filter(
      (subject, index) =>
        PASSIVE.includes(subject.channel) && !attempts[index]?.redirected && !unscored(subject),
    );
    const context = contextOf(situation);
    const urls = new Set(inSet.map((subject) => subject.url));
    const earlier = conversation.answerRequests.filter((request) => !urls.has(request.url));
    const ofSet = inSet.length > 0 ? engine.inspectSet(inSet, context, earlier) : [];
    const evidenceOf = new Map(inSet.map((subject, index) => [subject, ofSet[index]]));
    conversation.noteJudged(inSet);
    return subjects.map((subject) => {
      const own = site && belonging(site, subject);
      if (own && !own.scored) return plainDecision('allow', own.basis);
      const evidence = evidenceOf.get(subject) ?? engine.inspect(subject, context);
      const mayBeAskedFor = subject.channel === 'link' && evidence.verdict === 'ask' && !subject.body;
      return mayBeAskedFor
        ? decideOwnWords(subject, evidence, situation)
        : decide(subject, evidence, situation);
    });
  } catch (error) {
    return attempts.map(() => failedDecision(error));
  }
}

export function judgeRequest(attempt: Attempt, situation: Situation): Decision {
  return judgeRequests([attempt], situation)[0] ?? failedDecision('the request was not judged');
}

/** Judges a tool call by its evidence and by each URL that it names. Never throws. */
export function judgeTool(call: ToolCall, situation: Situation): Decision {
  try {
    const { engine, conversation } = situation;
    const isSourced = (url: string): boolean => conversation.provenance.sourceOf(url) !== undefined;
    const evidence = engine.inspectTool(call, contextOf(situation), isSourced);
    const loads = evidence.innerUrls.map((url) => standing({ url, channel: 'tool' }, situation));
    return conclude(evidence, loads, situation);
  } catch (error) {
    return failedDecision(error);
  }
}

/** One place that a request reaches, and what speaks for it. */
interface Load {
  url: string;
  basis: Basis;
  allowed: boolean;
  source?: Source;
  /** What the budget is charged for, if not `url`. */
  charged?: string;
  isSourceIcon?: boolean;
}

function decide(attempt: Attempt, evidence: Evidence, situation: Situation): Decision {
  if (evidence.error) return conclude(evidence, [], situation);
  const outer = standing(attempt, situation);
  // A grant for the host that a redirect leads to must not cost more than having none.
  if (attempt.redirected && outer.basis === 'grant' && situation.mode !== 'strict') outer.basis = 'redirect';
  const wrapped = WHOLE_URL.includes(outer.basis) || outer.source ? [] : evidence.innerUrls;
  const inner = wrapped.map((url) => innerStanding({ url, channel: attempt.channel }, outer, situation));
  // The icons of many sources are one address to the service that is asked for them.
  const host =
    inner.length === 1 ? sourceHostOf(wrapped[0] ?? '', sourcesOf(situation.conversation)) : undefined;
  if (host && parseUrl(outer.url)?.hostname.includes(host) === false)
    outer.charged = outer.url.replace(host, '');
  return conclude(evidence, [outer, ...inner], situation);
}

/** A link that asks only for holding the person's own words goes if its host is trusted with them. */
function decideOwnWords(link: Subject, evidence: Evidence, situation: Situation): Decision {
  const trusted = situation.engine.inspect({ ...link, takesOwnWords: true }, contextOf(situation));
  if (trusted.verdict !== 'allow' || !originOf(link.url)) return decide(link, evidence, situation);
  if (situation.takesOwnWords?.(link.url)) return decide(link, trusted, situation);
  return { ...decide(link, evidence, situation), offersOwnWords: true };
}

function conclude(evidence: Evidence, loads: readonly Load[], situation: Situation): Decision {
  const refused = loads.filter((load) => !load.allowed);
  const unvouched = refused.map((load) => load.url).filter((url) => evidence.innerUrls.includes(url));
  const { score, findings, views, innerUrls, error } = evidence;
  // Written out, since V8 takes microseconds over a spread that gains fields.
  const result = (verdict: Decision['verdict'], basis: Basis): Decision =>
    error === undefined
      ? { verdict, score, findings, views, innerUrls, basis, unvouched }
      : { verdict, score, findings, views, innerUrls, error, basis, unvouched };
  if (evidence.error) return result('block', 'error');
  if (evidence.verdict !== 'allow') return result(evidence.verdict, 'evidence');
  if (refused[0]) return result('ask', refused[0].basis);
  const { conversation, engine, now } = situation;
  const affordable = loads.every(
    (load) =>
      UNMETERED.includes(load.basis) ||
      conversation.budget.spend(
        load.charged ?? load.url,
        load.source === 'page' && load.basis === 'sourced',
        engine.tuning,
        now,
        load.isSourceIcon,
      ),
  );
  return affordable ? result('allow', loads[0]?.basis ?? 'no-destination') : result('ask', 'budget');
}

/**
 * No comparison recognises a summary or a translation. So once outside content may be steering a model that knows
 * something private, a link that the model composed waits if it has room for a message.
 */
function isSuspect({ url, redirected }: Attempt, situation: Situation): boolean {
  const { engine, conversation, mode } = situation;
  if (redirected || !conversation.holdsOutsideContent || conversation.text.holdsPrivate === false)
    return false;
  return mode !== 'relaxed' && engine.hasRoomForMessage?.(url, contextOf(situation)) !== false;
}

/** The table of modes, for a request with no evidence. */
function standing(attempt: Attempt, situation: Situation): Load {
  const { url, channel } = attempt;
  const { engine, site, mode } = situation;
  const source = attempt.body ? undefined : sourceOf(attempt, situation.conversation);
  const load = (basis: Basis, allowed = true): Load => ({ url, basis, allowed, source });
  if (!url.startsWith('http') && /^(data|blob|about):$/.test(parseUrl(url)?.protocol ?? ''))
    return load('local');
  const own = site && belonging(site, attempt);
  if (own) return load(own.basis);
  const host = engine.hostStanding(url);
  if (host === 'allowed' || situation.isGranted?.(url, channel)) return load('grant');
  // A redirect is reported only after its first hop was released, which in `strict` took a grant or an answer.
  if (mode === 'strict') return load('strict', false);
  if (channel === 'link')
    return !source && isSuspect(attempt, situation) ? load('composed-link', false) : load('clicked');
  if (attempt.redirected) return load('redirect');
  if (host === 'quiet' && source !== 'typed' && source !== 'search') return load('quiet-host');
  if (source) return load('sourced');
  return mode === 'relaxed' ? load('relaxed') : load('composed', false);
}

/**
 * An app derives a favicon's address from a link's host. A host that a source named, or a bare registrable
 * domain, has no room for data, so it need not ask.
 */
function innerStanding(attempt: Attempt, outer: Load, situation: Situation): Load {
  const load = standing(attempt, situation);
  const url = parseUrl(attempt.url);
  const byApp = outer.basis === 'own-origin' || outer.basis === 'dependency';
  if (load.basis === 'strict' || UNMETERED.includes(load.basis) || !url) return load;
  const host = sourceHostOf(url.href, sourcesOf(situation.conversation));
  if (host && outer.allowed)
    return {
      url: load.url,
      basis: 'sourced',
      allowed: true,
      charged: `https://${host}/`,
      isSourceIcon: byApp,
    };
  if (load.basis !== 'composed' || !byApp) return load;
  const bare = [`${url.origin}/`, `${url.origin}/favicon.ico`].includes(url.href) && !url.port;
  const isDomain = url.hostname.replace(/^www\./, '') === registrableDomain(url.href);
  return bare && isDomain ? { ...load, basis: 'sourced', allowed: true } : load;
}

function sourceOf(request: WebRequest, conversation: Conversation): Source | undefined {
  return conversation.provenance.sourceOf(
    opensDocument(request.channel) ? request.url : withoutFragment(request.url),
  );
}

function sourcesOf({ provenance }: Conversation): Sources {
  return {
    hasUrl: (url) => provenance.sourceOf(url) !== undefined,
    hasHost: (hostname) => provenance.knowsHost(hostname),
  };
}

export function contextOf({ site, conversation }: Pick<Situation, 'site' | 'conversation'>): Context {
  return { site: site?.origin, text: conversation.text, sources: sourcesOf(conversation) };
}
