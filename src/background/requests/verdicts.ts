import { PRIVATE_KINDS } from '../../engine/evidence';
import { opensDocument, withoutFragment } from '../../policy/address';
import type { Conversation } from '../../policy/conversation/conversation';
import type { Site } from '../../policy/settings/site';
import { createContext, type JudgeContext, type Preferences } from '../../policy/verdict/context';
import { type Decision, plainDecision } from '../../policy/verdict/decision';
import { type Attempt, judgeRequest, judgeRequests } from '../../policy/verdict/judge';
import type { EarlierAnswer } from '../../policy/verdict/precedence';
import { withServerChoices } from '../../policy/verdict/server-choice';
import { causeText } from '../../protocol/phrases';
import type { Followed } from '../conversations/conversation-store';
import type { Conversations } from '../conversations/conversations';
import type { AnswerMemory, Remembered } from '../memory/answer-memory';
import type { StopMemory } from '../memory/stop-memory';
import type { PageRequest } from '../queue/entries';
import type { EngineHost } from '../settings/engine-host';
import type { Pause } from '../settings/pause';
import type { SettingsStore } from '../settings/settings-store';

interface Needs {
  settings: SettingsStore;
  engines: EngineHost;
  memory: AnswerMemory;
  stops: StopMemory;
  pause: Pause;
  conversations: Conversations;
}

export interface Judgement {
  pageRequest: PageRequest;
  decision: Decision;
  followed: Followed;
}

/** The policy's verdict, with what only the extension knows: grants, earlier answers and the switches. */
export class Verdicts {
  /** A request's hash is needed at each step of its way. */
  private readonly hashes = new WeakMap<Attempt, { site: string; hash: string }>();

  constructor(private readonly needs: Needs) {}

  preferences(): Preferences {
    const { settings, memory, pause } = this.needs;
    const { grants, lockdown, shieldedPorts, restrictions } = settings.effective;
    return {
      ...{ grants, lockdown, shieldedPorts },
      paused: pause.until !== undefined,
      forbidOverrides: restrictions.forbidOverrides,
      hashPath: (path) => memory.hash(path),
    };
  }

  context(site: Site, conversation: Conversation): JudgeContext {
    const engine = this.needs.engines.current;
    return createContext({
      engine,
      site,
      conversation,
      mode: site.mode,
      now: Date.now(),
      preferences: this.preferences(),
    });
  }

  /** Under this hash the answer to a request is remembered. */
  hashOf(site: string, request: Attempt): string {
    const known = this.hashes.get(request);
    if (known?.site === site) return known.hash;
    const { url, channel, method = 'GET', headers = {}, body } = request;
    const sent = opensDocument(channel) ? url : withoutFragment(url);
    const hash = this.needs.memory.hash(
      site,
      channel,
      method,
      sent,
      JSON.stringify(headers),
      body?.data ?? '',
    );
    this.hashes.set(request, { site, hash });
    return hash;
  }

  /** Under this hash a stop is remembered. It holds on every channel, since an image is often a link too. */
  stopHashOf(site: string, { url, channel, body }: Attempt): string {
    const sent = opensDocument(channel) ? url : withoutFragment(url);
    return this.needs.memory.hash(site, 'stopped', sent, body?.data ?? '');
  }

  /** With the fragment, which the page can read. */
  visitHash(site: string, url: string): string {
    return this.needs.memory.hash(site, 'visited', url);
  }

  /** Judges the cases of one site and tab, each in its own thread, since a tab may also show a side chat. */
  judge(cases: readonly PageRequest[], change: Partial<JudgeContext> = {}): Judgement[] {
    const threads = new Map<string, { followed: Followed; site: Site; own: PageRequest[] }>();
    for (const pageRequest of cases) {
      const { site, tabId, request, firstUrl = request.url } = pageRequest;
      const followed = this.needs.conversations.forRequest(site.origin, tabId, firstUrl);
      const thread = threads.get(followed.thread) ?? { followed, site, own: [] };
      thread.own.push(pageRequest);
      threads.set(followed.thread, thread);
    }
    return [...threads.values()].flatMap(({ followed, site, own }) => {
      const context = { ...this.context(site, followed.conversation), ...change };
      const decisions = judgeRequests(
        own.map((pageRequest) => this.attemptOf(pageRequest, context)),
        context,
      );
      return own.map((pageRequest, index) => ({
        pageRequest,
        followed,
        decision: this.settle(pageRequest, decisions[index] as Decision),
      }));
    });
  }

  /** What a link carries, if evidence of that would stop a click on it. It spends no budget and no answer. */
  leakIn(link: PageRequest): string | undefined {
    const { site, tabId, request } = link;
    const { conversation } = this.needs.conversations.forRequest(site.origin, tabId, request.url);
    const context = { ...this.context(site, conversation), paused: false, lockdown: false, isTrial: true };
    const { verdict, findings } = judgeRequest(this.attemptOf(link, context), context);
    const carried = findings.filter(
      ({ kind }) => PRIVATE_KINDS.includes(kind) || (kind === 'shape' && verdict === 'block'),
    );
    return verdict === 'allow' ? undefined : causeText({ findings: carried });
  }

  private attemptOf(pageRequest: PageRequest, context: JudgeContext): Attempt {
    const { site, request, incognito, topLevel, again } = pageRequest;
    const { memory, stops } = this.needs;
    const answer = again === 'reopened' ? undefined : this.earlierAnswer(this.recall(pageRequest));
    // A page keeps its initiator for ever, so Reload, Back and a restored session all meet the floor again.
    const mayReturn = !answer && topLevel && (request.method ?? 'GET') === 'GET';
    const visit = mayReturn
      ? this.earlierAnswer(memory.recall(this.visitHash(site.origin, request.url), incognito))
      : undefined;
    // Like a redirect's, that address is known to its server already.
    const judged = visit ? { ...pageRequest, request: { ...request, redirected: true } } : pageRequest;
    return {
      ...withServerChoices(judged, context),
      earlier: answer ?? visit,
      waiting: again !== undefined,
      stopped: stops.recall(this.stopHashOf(site.origin, request), incognito),
    };
  }

  private recall({ site, request, incognito }: PageRequest): Remembered | undefined {
    const recall = (asked: Attempt): Remembered | undefined =>
      this.needs.memory.recall(this.hashOf(site.origin, asked), incognito);
    const own = recall(request);
    if (own || request.channel !== 'link' || request.url.includes('#')) return own;
    // Apps wrap a picture in a link to itself, and its host has had that address by then.
    const asImage = recall({ url: request.url, channel: 'image' });
    return asImage?.verdict === 'allow' && !asImage.singleUse ? asImage : undefined;
  }

  private earlierAnswer(remembered: Remembered | undefined): EarlierAnswer | undefined {
    if (!remembered) return undefined;
    const { verdict, seen = [] } = remembered;
    if (verdict === 'block' || verdict === 'override') return { answer: verdict };
    const covers = (rule: string): boolean => seen.includes(this.needs.memory.hash(rule));
    return { answer: 'once', basis: verdict === 'visited' ? 'clicked' : 'person', covers };
  }

  private settle(pageRequest: PageRequest, decision: Decision): Decision {
    if (decision.verdict !== 'allow') return decision;
    // Review is pressed in the page, so it can approve nothing.
    if (pageRequest.again === 'reopened') return plainDecision('ask', 'person');
    const used = decision.basis === 'person' ? this.recall(pageRequest) : undefined;
    if (used?.singleUse) this.needs.memory.forget((answer) => answer === used);
    return decision;
  }
}
