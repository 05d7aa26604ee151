import type { FindingKind } from '../../engine/evidence';
import type { Channel } from '../../engine/request';
import { type Decision, failedDecision } from '../../policy/decision';
import { contextOf } from '../../policy/judge';
import type { Outcome } from '../../protocol/frame-messages';
import type { Followed } from '../conversations';
import type { Interception } from '../floor/floor';
import type { Services } from '../services';
import { possibleServer } from './chat-server';
import { entryOf, hostOf, identityOf, NAVIGATIONS, outcomeOf } from './entry-of';
import type { Judged } from './verdicts';
import type { Entry, Resume } from './waiting';

type Needs = Pick<
  Services,
  | 'engines'
  | 'conversations'
  | 'verdicts'
  | 'delivery'
  | 'waiting'
  | 'stopped'
  | 'log'
  | 'tabs'
  | 'settings'
  | 'memory'
>;

export interface Case extends Judged {
  resume: Resume;
  /** The request holds the message that the person has just sent. */
  carriesMessage?: boolean;
  /** The key of the item for a shorter form of this URL. */
  replaces?: string;
}

const PRIVATE_KINDS: readonly FindingKind[] = ['secret', 'personal', 'term', 'conversation'];
/** Once the floor has failed such a request, no element can make it again. */
const UNREPEATABLE: readonly Channel[] = ['fetch', 'websocket', 'beacon'];

/** Takes requests from their verdict to their outcome: out, into the queue, or refused. */
export class Checkpoint {
  constructor(private readonly needs: Needs) {}

  /** All cases come from one site and tab. `inFlight` says that the browser still holds them. */
  run(cases: readonly Case[], inFlight = false): Promise<Outcome[]> {
    const [first] = cases;
    if (!first) return Promise.resolve([]);
    const { conversations, verdicts } = this.needs;
    const followed = conversations.current(first.site.origin, first.tabId);
    // A renderer that rebuilds the answer on every token repeats its requests, which must not read as a message.
    const keyOf = ({ frameId, request }: Case): string =>
      `${frameId} ${verdicts.hashOf(first.site.origin, request)}`;
    const keys = cases.map(keyOf);
    const distinct = new Map<string, Case>();
    for (const [index, each] of cases.entries()) {
      const key = keys[index] as string;
      if (each.replaces || !distinct.has(key)) distinct.set(key, each);
    }
    const decisions = verdicts.decide(
      [...distinct.values()],
      verdicts.situation(first.site, followed.conversation),
    );
    const outcomes = new Map(
      [...distinct].map(([key, each], index) => [
        key,
        this.conclude(each, decisions[index] as Decision, followed, inFlight),
      ]),
    );
    return Promise.all(keys.map((key) => outcomes.get(key) as Promise<Outcome>));
  }

  /** Releases a link that is being pressed, if it is clean. Otherwise nothing happens until the click. */
  async press(link: Case): Promise<Outcome> {
    const { conversations, verdicts } = this.needs;
    const followed = conversations.current(link.site.origin, link.tabId);
    const [decision] = verdicts.decide([link], verdicts.situation(link.site, followed.conversation));
    if (decision?.basis === 'own-origin') {
      const passage = { ...link, site: link.site.origin, basis: decision.basis };
      this.needs.delivery.clear(passage);
      await this.needs.delivery.keepPage(passage);
      return plainOutcome(link, 'released', decision);
    }
    if (decision?.verdict === 'allow') return this.conclude(link, decision, followed, false);
    return plainOutcome(link, 'refused', decision ?? failedDecision('it was not judged'));
  }

  /** Data for a socket that the person or the policy let open: only evidence can stop it. */
  async message(message: Case): Promise<Outcome> {
    const { conversations, verdicts } = this.needs;
    const followed = conversations.current(message.site.origin, message.tabId);
    const situation = { ...verdicts.situation(message.site, followed.conversation), isGranted: () => true };
    const [decision = failedDecision('it was not judged')] = verdicts.decide([message], situation);
    if (decision.verdict === 'allow') return plainOutcome(message, 'released', decision);
    return this.conclude(message, decision, followed, false);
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

  /** Judges waiting elements again, after a grant, a new source or a change of mode or rules. */
  async reconsider(matches: (entry: Entry) => boolean): Promise<void> {
    const { waiting, tabs, delivery } = this.needs;
    const byFrame = new Map<string, Entry[]>();
    for (const entry of waiting.entries()) {
      if (entry.resume === 'caller' || entry.hasPayload || !matches(entry)) continue;
      const key = `${entry.item.tabId} ${entry.item.frameId} ${entry.item.site}`;
      byFrame.set(key, [...(byFrame.get(key) ?? []), entry]);
    }
    for (const entries of byFrame.values()) {
      const { tabId = -1, frameId = 0, site: origin, incognito = false } = (entries[0] as Entry).item;
      const site = await tabs.ofFrame(tabId, frameId, origin);
      if (!site) continue;
      const followed = this.needs.conversations.current(origin, tabId);
      // An item from another thread would be judged without the text that it may carry.
      const live = entries.filter(
        (entry) => waiting.get(entry.item.key) === entry && entry.thread === followed.thread,
      );
      const frame = { site, tabId, frameId, incognito, again: 'rechecked' as const };
      const cases = live.flatMap(({ request, resume, firstUrl, item }) =>
        request ? [{ ...frame, request, resume, firstUrl, replaces: item.key }] : [],
      );
      const decisions = this.needs.verdicts.decide(
        cases,
        this.needs.verdicts.situation(site, followed.conversation),
      );
      for (const [index, entry] of live.entries()) {
        const [each, decision] = [cases[index], decisions[index]];
        if (!each || !decision) continue;
        if (decision.verdict === 'allow') {
          waiting.take(entry.item.key);
          this.record(each, decision, followed);
          void delivery.resume(entry, decision.basis).catch(console.error);
        } else if (
          decision.verdict === 'block' &&
          entry.item.verdict === 'ask' &&
          entry.resume === 'element'
        ) {
          delivery.tell(each, this.stop(each, decision, followed));
        }
      }
    }
  }

  private async conclude(
    each: Case,
    decision: Decision,
    followed: Followed,
    inFlight: boolean,
  ): Promise<Outcome> {
    if (decision.verdict !== 'allow') return this.stop(each, decision, followed);
    const { delivery, waiting, verdicts } = this.needs;
    const knownRules = decision.basis === 'person' ? this.rulesAgainst(each, followed) : [];
    const passage = { ...each, site: each.site.origin, basis: decision.basis, knownRules };
    try {
      if (inFlight) delivery.clear(passage);
      else await delivery.release(passage);
    } catch (error) {
      return this.stop(each, failedDecision(error), followed);
    }
    const earlier = waiting.withIdentity(
      identityOf(each, each.resume, verdicts.hashOf(each.site.origin, each.request)),
    );
    for (const key of [each.replaces, earlier?.item.key]) if (key) waiting.take(key);
    // The request is allowed and has failed all the same. Only a dependency mends that, and the list offers one.
    if (!inFlight && each.resume === 'element' && UNREPEATABLE.includes(each.request.channel))
      this.listAsStopped(each, decision, followed);
    this.record(each, decision, followed);
    return plainOutcome(each, inFlight ? 'passed' : 'released', decision);
  }

  private stop(each: Case, judged: Decision, followed: Followed): Outcome {
    const { waiting, verdicts } = this.needs;
    const server = possibleServer(each, judged, this.needs);
    const decision: Decision = server ? { ...judged, verdict: 'ask' } : judged;
    const hash = verdicts.hashOf(each.site.origin, each.request);
    const known = waiting.withIdentity(identityOf(each, each.resume, hash));
    if (known && known.item.verdict === decision.verdict && known.item.basis === decision.basis) {
      if (each.replaces && each.replaces !== known.item.key) waiting.take(each.replaces);
      if (known.resume === 'page' && !NAVIGATIONS.includes(known.item.channel)) known.waiters++;
      return outcomeOf(known);
    }
    const key = known?.item.key ?? each.replaces;
    const isRefused =
      decision.verdict === 'block' && ['lockdown', 'person', 'shield'].includes(decision.basis);
    if (!known && !server && !each.again) this.listAsStopped(each, decision, followed);
    const isNews =
      each.again && isRefused ? !!key : waiting.get(key ?? '')?.item.verdict !== decision.verdict;
    if (isNews) this.record(each, decision, followed);
    if (isRefused) {
      if (key) waiting.take(key);
      return plainOutcome(each, 'refused', decision);
    }
    const entry = entryOf(each, decision, {
      key,
      hash,
      resume: each.resume,
      group: `${followed.site} ${followed.thread} ${followed.conversation.answer}`,
      thread: followed.thread,
      destination: this.redact(each, followed),
      held: server !== undefined || this.isHeld(each, decision),
      holdsPrivateData: this.privateDataTest(each, decision, followed),
      searchesKnown: false,
      server,
    });
    return waiting.put(entry) ? outcomeOf(entry) : plainOutcome(each, 'refused', decision);
  }

  private listAsStopped(each: Case, decision: Decision, followed: Followed): void {
    const holdsPrivateData = this.privateDataTest(each, decision, followed);
    this.needs.stopped.note(each.tabId, {
      ...each.request,
      blocked: decision.verdict === 'block',
      holdsPrivateData,
    });
  }

  /** Tells whether a part of the request's address, which is about to be stored, holds private data. */
  private privateDataTest(
    { site }: Case,
    decision: Decision,
    { conversation }: Followed,
  ): (url: string) => boolean {
    return (url) =>
      decision.findings.length > 0 &&
      this.needs.engines.current
        .inspect({ url, channel: 'image' }, contextOf({ site, conversation }))
        .findings.some((finding) => PRIVATE_KINDS.includes(finding.kind));
  }

  /** Whether something is stuck until the answer. A script's request with verdict `block` fails at once. */
  private isHeld({ resume, request, tabId }: Case, decision: Decision): boolean {
    if (resume === 'element' || request.channel === 'beacon') return false;
    if (NAVIGATIONS.includes(request.channel) || request.channel === 'frame') return true;
    // An upload that is merely too large to judge could not be repeated, as its address is often signed anew.
    const onlyLimits =
      decision.basis === 'evidence' && decision.findings.every((finding) => finding.kind === 'limit');
    return (
      (decision.verdict === 'ask' || onlyLimits) && !this.needs.stopped.isMuted(tabId, hostOf(request.url))
    );
  }

  record(each: Interception, decision: Decision, followed: Followed): void {
    const { incognito, site, request } = each;
    const destination = (): string => this.redact(each, followed);
    this.needs.log.record({
      ...decision,
      incognito,
      site: site.origin,
      channel: request.channel,
      destination,
    });
  }

  /** What the person saw when they answered this very request. */
  private rulesAgainst({ request, site }: Interception, { conversation }: Followed): string[] {
    if (!request.body) return [];
    const { findings } = this.needs.engines.current.inspect(request, contextOf({ site, conversation }));
    return findings.map((finding) => finding.rule);
  }

  private redact({ request, site }: Interception, { conversation }: Followed): string {
    return this.needs.engines.current.redactUrl(request.url, contextOf({ site, conversation }));
  }
}

function plainOutcome(
  { request, firstUrl }: Interception,
  state: Outcome['state'],
  decision: Decision,
): Outcome {
  const { url, channel } = request;
  const reason = decision.error ?? decision.findings[0]?.reason;
  return { state, basis: decision.basis, url, firstUrl, channel, host: hostOf(url), reason };
}
