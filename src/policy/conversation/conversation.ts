import { type Origin, USER_ORIGIN } from '../../engine/conversation/origin';
import type { Engine, PrivateText, Subject } from '../../engine/engine-api';
import { Budget, type BudgetSnapshot } from './budget';
import { type ConversationEvent, modelTextOf, START } from './conversation-event';
import { hostPassages, Mentions, type MentionsSnapshot } from './mentions';
import { Provenance, type ProvenanceSnapshot } from './provenance';

/** How much private text a snapshot holds. The engine's index has its own limit. */
const MAX_KEPT_CHARS = 1_000_000;
const MAX_ANSWER_REQUESTS = 200;
const MAX_PAGE_NAMES = 100;

export interface ConversationSnapshot {
  texts: [text: string, origin: Origin][];
  provenance: ProvenanceSnapshot;
  mentions?: MentionsSnapshot;
  budget: BudgetSnapshot;
  answer: number;
  answerRequests: Subject[];
  leakTried: boolean;
  followed: boolean;
  dropped: boolean;
  gone?: boolean;
  coverage?: [part: string, seen: boolean][];
}

export const EMPTY_CONVERSATION: Readonly<ConversationSnapshot> = {
  texts: [],
  provenance: { sources: [], composed: '' },
  budget: { buckets: [], fromPages: [], paid: [], paidEarlier: [] },
  answer: 0,
  answerRequests: [],
  leakTried: false,
  followed: false,
  dropped: false,
};

/** The private text that an event brings. */
export function privateTextOf(event: ConversationEvent): { text: string; origin: Origin } | undefined {
  if (event.type === 'private') return { text: event.text, origin: event.origin };
  return event.type === 'typed' || event.type === 'user'
    ? { text: event.text, origin: USER_ORIGIN }
    : undefined;
}

/** All that Sluice knows about one conversation. It never goes to disk. */
export class Conversation {
  readonly text: PrivateText;
  readonly provenance: Provenance;
  readonly mentions: Mentions;
  readonly budget: Budget;
  /** Counts the user's turns; requests with the same count belong to one answer. */
  answer: number;
  /** Whether a request was blocked for the private data in it. */
  leakTried: boolean;
  private followed: boolean;
  private readonly coverage: Map<string, boolean>;
  private requests: Subject[];
  private readonly kept = new Map<string, Origin>();
  private keptChars = 0;
  private dropped: boolean;
  private lostText: boolean;
  private gone: boolean;
  /** Its snapshot could not hold all of its text, such as a long document's. The page may still have it. */
  wantsText: boolean;

  constructor(engine: Engine, snapshot?: Partial<ConversationSnapshot>) {
    this.text = engine.createPrivateText();
    this.provenance = new Provenance(snapshot?.provenance);
    this.mentions = new Mentions(snapshot?.mentions);
    this.budget = new Budget(snapshot?.budget);
    this.answer = snapshot?.answer ?? 0;
    this.requests = snapshot?.answerRequests ?? [];
    this.leakTried = snapshot?.leakTried ?? false;
    this.followed = snapshot?.followed ?? false;
    this.coverage = new Map(snapshot?.coverage);
    this.dropped = this.lostText = this.wantsText = snapshot?.dropped ?? false;
    this.gone = snapshot?.gone ?? false;
    for (const [text, origin] of snapshot?.texts ?? []) this.addPrivate(text, origin);
  }

  /** Whether old text is no longer matched. */
  get overflowed(): boolean {
    return this.gone || this.lostText || this.text.overflowed;
  }

  /** Whether it has lost events that the page may still have. */
  get isGone(): boolean {
    return this.gone;
  }

  /** Whether the app loaded only the end of the history, and Sluice did not see the start as it happened. */
  get startMissing(): boolean {
    return this.coverage.get(START) === false;
  }

  /** Whether Sluice has read every search result of the thread, so that it can say that none had a URL first. */
  get knowsSearches(): boolean {
    const whole = this.coverage.has(START) && [...this.coverage.values()].every(Boolean);
    return this.followed && whole && !this.gone && !this.provenance.mayLackSources;
  }

  /** Whether its stream is read, and none of its messages is known to be missing. */
  get isWhole(): boolean {
    return this.followed && !this.overflowed && [...this.coverage.values()].every(Boolean);
  }

  /** The private text that it keeps. */
  get texts(): string[] {
    return [...this.kept.keys()];
  }

  /** The part of it that the person wrote. */
  get userTexts(): string[] {
    return this.texts.filter((text) => this.kept.get(text) === USER_ORIGIN);
  }

  /** How many characters of text it keeps. */
  get size(): number {
    return this.keptChars + this.provenance.size;
  }

  /** The requests of the current answer that have been judged. */
  get answerRequests(): readonly Subject[] {
    return this.requests;
  }

  /** Whether only pages, files and tools' results have named this host, or the one that it stands under. */
  isDictated(hostname: string): boolean {
    const { provenance, mentions } = this;
    const planted = provenance.knowsHost(hostname) ? hostname : mentions.plantedHost(hostname);
    return planted !== undefined && ![planted, hostname].some((host) => provenance.vouchesFor(host));
  }

  record(event: ConversationEvent): void {
    const { text = '', origin = '' } = privateTextOf(event) ?? {};
    this.addPrivate(text, origin);
    // Who wrote a URL first can be told only in order, so that waits until the page has sent all of it again.
    if (this.gone && event.type !== 'user') return;
    this.provenance.addComposed(modelTextOf(event));
    this.noteMentions(event);
    switch (event.type) {
      case 'open':
        this.budget.replay();
        break;
      case 'followed':
        this.followed = true;
        break;
      case 'coverage':
        if (!this.coverage.get(event.part)) this.coverage.set(event.part, event.seen);
        break;
      case 'typed':
        this.provenance.addTyped(event.text);
        break;
      case 'user':
        if (!event.history) this.startAnswer();
        break;
      case 'sources': {
        const timing = event.backdated ? 'backdated' : event.history ? 'history' : 'live';
        for (const url of event.urls) this.provenance.addSource(url, event.from, timing);
        if (event.page) this.addPageNames(event.page);
        break;
      }
    }
  }

  /**
   * Makes this a side chat of `parent`. Each learns the other's private text, since a request does not always
   * show which of them it came from. Sources, answers and budgets stay apart.
   */
  placeBeside(parent: Conversation): void {
    const own = [...this.kept];
    this.learn(parent.kept);
    parent.learn(own);
  }

  /** The page is about to send again what it has, which may not be all. */
  startReplay(isWhole: boolean): void {
    this.gone = false;
    if (isWhole) return;
    this.dropped = this.lostText = true;
    this.coverage.set('dropped text', false);
  }

  startAnswer(): void {
    this.answer++;
    this.requests = [];
    this.budget.startAnswer();
  }

  noteJudged(subjects: readonly Subject[]): void {
    const urls = new Set(subjects.map((subject) => subject.url));
    this.requests = [
      ...this.requests.filter((request) => !urls.has(request.url)),
      ...subjects.map(({ url, channel, sourced }) => ({ url, channel, sourced })),
    ].slice(-MAX_ANSWER_REQUESTS);
  }

  /** Takes back a URL that turned out to be the unfinished start of another. */
  forgetJudged(url: string): void {
    this.requests = this.requests.filter((request) => request.url !== url);
  }

  snapshot(): ConversationSnapshot {
    return {
      texts: [...this.kept],
      provenance: this.provenance.snapshot(),
      mentions: this.mentions.snapshot(),
      budget: this.budget.snapshot(),
      answer: this.answer,
      answerRequests: this.requests,
      leakTried: this.leakTried,
      followed: this.followed,
      dropped: this.dropped,
      gone: this.gone,
      coverage: [...this.coverage],
    };
  }

  private learn(texts: Iterable<[string, Origin]>): void {
    for (const [text, origin] of texts)
      if (!this.kept.has(text)) this.record({ type: 'private', text, origin });
  }

  private noteMentions(event: ConversationEvent): void {
    const wasComposed = (host: string): boolean => this.provenance.wasComposed(host);
    const { text, origin = USER_ORIGIN } = privateTextOf(event) ?? {};
    const source = origin === USER_ORIGIN ? undefined : { source: origin, isPage: false };
    if (text) this.mentions.add(hostPassages(text), wasComposed, source);
    if (event.type === 'sources' && event.page?.host)
      this.mentions.add(event.page.passages ?? [], wasComposed, { source: event.page.host, isPage: true });
  }

  private addPageNames({ host, names }: { host: string; names: string[] }): void {
    const { texts } = this;
    for (const name of names.slice(0, MAX_PAGE_NAMES)) {
      if (!texts.some((text) => text.includes(name)))
        this.provenance.addFromPage(name, host ? `a page on ${host}` : 'a web page');
    }
  }

  private addPrivate(text: string, origin: Origin): void {
    if (!text || this.kept.has(text)) return;
    this.text.add(text, origin);
    this.kept.set(text, origin);
    this.keptChars += text.length;
    if (this.keptChars <= MAX_KEPT_CHARS) return;
    // A long document must not push out what the person wrote.
    const isOwn = (each: string): number => Number(this.kept.get(each) === USER_ORIGIN);
    for (const oldest of this.texts.sort((a, b) => isOwn(a) - isOwn(b))) {
      if (this.keptChars <= MAX_KEPT_CHARS) break;
      this.kept.delete(oldest);
      this.keptChars -= oldest.length;
      this.dropped = true;
    }
  }
}
