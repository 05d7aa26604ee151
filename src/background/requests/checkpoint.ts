import { type FindingKind, PRIVATE_KINDS } from '../../engine/evidence';
import type { Channel } from '../../engine/request';
import { originOf } from '../../policy/address';
import { contextOf } from '../../policy/verdict/context';
import { type Decision, failedDecision } from '../../policy/verdict/decision';
import { classifyFirstParty } from '../../policy/verdict/first-party';
import type { Outcome } from '../../protocol/frame-messages';
import type { DecisionLog } from '../activity/decision-log';
import type { Followed } from '../conversations/conversation-store';
import type { Conversations } from '../conversations/conversations';
import type { Interception } from '../floor/floor';
import type { AnswerMemory } from '../memory/answer-memory';
import type { StopMemory } from '../memory/stop-memory';
import type { StoppedHosts } from '../memory/stopped-hosts';
import type { PageRequest, RequestEntry } from '../queue/entries';
import {
  entryOf,
  hostOf,
  identityOf,
  isHeld,
  NAVIGATIONS,
  outcomeOf,
  plainOutcome,
  showsSame,
} from '../queue/entry-of';
import type { PendingQueue } from '../queue/pending-queue';
import type { EngineHost } from '../settings/engine-host';
import type { SettingsStore } from '../settings/settings-store';
import { possibleServer } from './chat-server';
import type { Delivery, OutgoingRequest } from './delivery';
import { SentWatch } from './sent-watch';
import { toolToAskAbout } from './tool-question';
import type { Judgement, Verdicts } from './verdicts';

interface Needs {
  engines: EngineHost;
  conversations: Conversations;
  verdicts: Verdicts;
  delivery: Delivery;
  queue: PendingQueue;
  stopped: StoppedHosts;
  log: DecisionLog;
  settings: SettingsStore;
  memory: AnswerMemory;
  stops: StopMemory;
}

/** Once the floor has failed such a request, no element can make it again. */
const UNREPEATABLE: readonly Channel[] = ['fetch', 'websocket', 'beacon'];
/** Refusals that the person has nothing more to say about, and that so get no item. */
const WITHOUT_ITEM: readonly Decision['basis'][] = ['lockdown', 'shield', 'person'];

/** Takes requests from their verdict to their outcome: out, into the queue, or refused. */
export class Checkpoint {
  /** A right-click presses a link too. Only what leaves is logged. */
  private readonly unsent = new SentWatch();

  constructor(private readonly needs: Needs) {}

  /** All cases come from one site and tab. `inFlight` says that the browser still holds them. */
  run(cases: readonly PageRequest[], inFlight = false): Promise<Outcome[]> {
    const { verdicts } = this.needs;
    // A renderer that rebuilds the answer on every token repeats its requests, which must not read as a message.
    const keyOf = ({ site, frameId, request }: PageRequest): string =>
      `${frameId} ${verdicts.hashOf(site.origin, request)}`;
    const distinct = new Map<string, PageRequest>();
    for (const pageRequest of cases)
      if (pageRequest.replaces || !distinct.has(keyOf(pageRequest)))
        distinct.set(keyOf(pageRequest), pageRequest);
    const outcomes = new Map(
      verdicts
        .judge([...distinct.values()])
        .map((judgement) => [keyOf(judgement.pageRequest), this.conclude(judgement, inFlight)]),
    );
    return Promise.all(cases.map((pageRequest) => outcomes.get(keyOf(pageRequest)) as Promise<Outcome>));
  }

  /** Releases a link that is being pressed, if it is clean. Otherwise nothing happens until the click. */
  async press(link: PageRequest): Promise<Outcome> {
    const { verdicts, delivery } = this.needs;
    const [judgement] = verdicts.judge([link]) as [Judgement];
    const { decision, followed } = judgement;
    const { url } = link.request;
    if (decision.verdict !== 'allow') return plainOutcome(link, 'refused', decision);
    if (!originOf(url)) return this.conclude(judgement, false);
    const outgoing = outgoingOf(judgement);
    if (classifyFirstParty(link.site, link.request)?.scored === false) {
      delivery.markReleased(outgoing);
      await delivery.keepPage(outgoing);
    } else {
      this.unsent.watch(url, () => this.record(link, decision, followed));
      await delivery.release(outgoing);
    }
    return plainOutcome(link, 'released', decision);
  }

  /** Data for a socket that the person or the policy let open: only evidence can stop it. */
  async message(message: PageRequest): Promise<Outcome> {
    const [judgement] = this.needs.verdicts.judge([message], { isGranted: () => true }) as [Judgement];
    const { decision } = judgement;
    return decision.verdict === 'allow' ? plainOutcome(message, 'released', decision) : this.stop(judgement);
  }

  /** Whether the real body of a released request shows evidence that its release did not know of. */
  hasNewEvidence({ site, tabId, request }: Interception, knownRules: readonly string[]): boolean {
    const { conversation } = this.needs.conversations.current(site.origin, tabId);
    const { findings, error } = this.needs.engines.current.inspect(
      request,
      contextOf({ site, conversation }),
    );
    return (
      error !== undefined || findings.some(({ kind, rule }) => kind !== 'limit' && !knownRules.includes(rule))
    );
  }

  record(pageRequest: Interception, decision: Decision, followed: Followed): void {
    const { incognito, site, request } = pageRequest;
    const destination = (): string => this.redact(pageRequest, followed);
    this.needs.log.record({
      ...decision,
      incognito,
      site: site.origin,
      channel: request.channel,
      destination,
    });
  }

  /** Puts a request that does not go out into the queue, or brings its item up to date, or refuses it. */
  stop({ pageRequest, decision: judged, followed }: Judgement): Outcome {
    const { queue, verdicts } = this.needs;
    const server = possibleServer(pageRequest, judged, this.needs);
    const foundBy = toolToAskAbout(pageRequest, judged, followed, this.needs);
    // Until that question is answered, what looks like a leak may be ordinary use.
    const isQuestion = server !== undefined || foundBy !== undefined;
    const decision: Decision = isQuestion ? { ...judged, verdict: 'ask' } : judged;
    const known = this.entryFor(pageRequest);
    const stopHash = known?.stopHash ?? verdicts.stopHashOf(pageRequest.site.origin, pageRequest.request);
    if (!isQuestion) this.rememberStop({ pageRequest, decision, followed }, stopHash);
    const key = known?.item.key ?? pageRequest.replaces;
    if (known && pageRequest.replaces && pageRequest.replaces !== key) queue.withdraw(pageRequest.replaces);
    const joins = known?.resume === 'page' && !pageRequest.again && !NAVIGATIONS.includes(known.item.channel);
    if (joins) queue.countWaiters(known, 1);
    const unseen = this.needs.conversations.unseenIn(followed);
    const namesSameFiles = (known?.item.unseen === 'file') === (unseen === 'file');
    if (known && namesSameFiles && showsSame(known.item, decision) && known.item.foundBy === foundBy)
      return outcomeOf(known);
    if (!server && (!pageRequest.again || decision.findings.length > 0))
      this.listAsStopped(pageRequest, decision, followed, !known && !pageRequest.again);

    if (decision.verdict === 'block' && WITHOUT_ITEM.includes(decision.basis)) {
      if (known) void queue.close(known.item.key, { verdict: 'block', basis: decision.basis });
      else if (!pageRequest.again) this.record(pageRequest, decision, followed);
      if (!known && key) queue.withdraw(key);
      return plainOutcome(pageRequest, 'refused', decision);
    }
    if (queue.get(key ?? '')?.item.verdict !== decision.verdict) this.record(pageRequest, decision, followed);
    const { conversation } = followed;
    const entry = entryOf(pageRequest, decision, {
      ...{ key, server, known, stopHash, foundBy },
      hash: verdicts.hashOf(pageRequest.site.origin, pageRequest.request),
      group: `${followed.site} ${followed.thread} ${conversation.answer}`,
      thread: followed.thread,
      destination: this.redact(pageRequest, followed),
      held:
        server !== undefined ||
        isHeld(
          pageRequest,
          decision,
          this.needs.stopped.isMuted(pageRequest.tabId, hostOf(pageRequest.request.url)),
        ),
      holdsPrivateData: this.privateDataTest(pageRequest, decision, followed),
      searchesKnown: conversation.knowsSearches,
      unseen,
      mentions: conversation.mentions,
      mayNotLast: (origin) => {
        if (conversation.leakTried) return 'leak';
        return conversation.isDictated(new URL(origin).hostname) ? 'dictated' : undefined;
      },
      hasBudget: conversation.budget.hasRoomFor(
        pageRequest.request.url,
        this.needs.engines.current.tuning,
        Date.now(),
      ),
    });
    return queue.put(entry) ? outcomeOf(entry) : plainOutcome(pageRequest, 'refused', decision);
  }

  private async conclude(judgement: Judgement, inFlight: boolean): Promise<Outcome> {
    const { pageRequest, decision, followed } = judgement;
    if (decision.verdict !== 'allow') return this.stop(judgement);
    const { delivery, queue } = this.needs;
    try {
      if (inFlight) delivery.markReleased(outgoingOf(judgement));
      else await delivery.release(outgoingOf(judgement));
    } catch (error) {
      return this.stop({ pageRequest, followed, decision: failedDecision(error) });
    }
    for (const key of [pageRequest.replaces, this.entryFor(pageRequest)?.item.key])
      if (key) queue.withdraw(key);
    // The request is allowed and has failed all the same. Only a dependency mends that, and the list offers one.
    if (!inFlight && pageRequest.resume === 'element' && UNREPEATABLE.includes(pageRequest.request.channel))
      this.listAsStopped(pageRequest, decision, followed, true);
    this.record(pageRequest, decision, followed);
    return plainOutcome(pageRequest, inFlight ? 'passed' : 'released', decision);
  }

  private rememberStop({ pageRequest, decision, followed }: Judgement, hash: string): void {
    const { basis, verdict, findings } = decision;
    const has = (kinds: readonly FindingKind[]): boolean => findings.some(({ kind }) => kinds.includes(kind));
    const wasLeak = this.needs.stops.recall(hash, pageRequest.incognito)?.fallback === 'block';
    if (verdict === 'block' && (wasLeak || has(PRIVATE_KINDS))) this.needs.conversations.noteLeak(followed);
    if (basis !== 'evidence') return;
    const fallback = has(['conversation', 'set']) ? verdict : 'allow';
    this.needs.stops.remember(
      hash,
      { site: pageRequest.site.origin, fallback, isOverlap: !has(['set']) },
      pageRequest.incognito,
    );
  }

  private entryFor(pageRequest: PageRequest): RequestEntry | undefined {
    const { queue, verdicts } = this.needs;
    // A request that is judged again has lost its body, and with it its hash.
    const own = pageRequest.again && queue.get(pageRequest.replaces ?? '');
    if (own && own.kind === 'request') return own;
    return queue.withIdentity(
      identityOf(pageRequest, verdicts.hashOf(pageRequest.site.origin, pageRequest.request)),
    );
  }

  private listAsStopped(
    pageRequest: PageRequest,
    decision: Decision,
    followed: Followed,
    isNew: boolean,
  ): void {
    this.needs.stopped.note(pageRequest.tabId, {
      ...pageRequest.request,
      isNew,
      blocked: decision.verdict === 'block',
      suspect: decision.verdict !== 'allow' && decision.findings.length > 0,
      holdsPrivateData: this.privateDataTest(pageRequest, decision, followed),
    });
  }

  /** Tells whether a part of the request's address, which is about to be stored, holds private data. */
  private privateDataTest(
    { site }: PageRequest,
    decision: Decision,
    { conversation }: Followed,
  ): (url: string) => boolean {
    return (url) =>
      decision.findings.length > 0 &&
      this.needs.engines.current
        .inspect({ url, channel: 'image' }, contextOf({ site, conversation }))
        .findings.some((finding) => PRIVATE_KINDS.includes(finding.kind));
  }

  private redact({ request, site }: Interception, { conversation }: Followed): string {
    return this.needs.engines.current.redactUrl(request.url, contextOf({ site, conversation }));
  }
}

function outgoingOf({ pageRequest, decision }: Judgement): OutgoingRequest {
  const knownRules = decision.basis === 'person' ? decision.findings.map(({ rule }) => rule) : [];
  return { ...pageRequest, site: pageRequest.site.origin, basis: decision.basis, knownRules };
}
