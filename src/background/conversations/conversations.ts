import browser from 'webextension-polyfill';
import { parseUrl, withoutFragment } from '../../policy/address';
import type { Unseen } from '../../policy/approvals/pending-item';
import {
  Conversation,
  type ConversationSnapshot,
  EMPTY_CONVERSATION,
  privateTextOf,
} from '../../policy/conversation/conversation';
import { type ConversationEvent, DRAFT, outputOf } from '../../policy/conversation/conversation-event';
import type { Provenance } from '../../policy/conversation/provenance';
import { Seen, type SeenSnapshot, type SeenSummary } from '../../policy/conversation/seen';
import type { DeclaredKind } from '../../policy/settings/site';
import type { Replay } from '../../protocol/frame-messages';
import type { EngineHost } from '../settings/engine-host';
import { Signal } from '../signal';
import { SessionSlot } from '../storage/session-slot';
import { throttle } from '../throttle';
import { TabThreads, threadNamed } from './tab-threads';

const PREFIX = 'conversation ';
/** Beyond so many, the conversations used longest ago give up their text. */
const MAX_WITH_TEXT = 60;
/** A gated run that has made no call for this long counts as over. */
const RUN_SILENCE_MS = 10 * 60_000;
const MAX_CONVERSATIONS = 300;
/** Beyond this much text, the conversations used longest ago give up their index until they are used again. */
const MAX_INDEXED_CHARS = 3_000_000;
/** Beyond this much, they give up their text. The page sends it again when it is needed. */
const MAX_CHARS = 5_000_000;

export interface ConversationAddress {
  site: string;
  /** The tab that used it last. */
  tabId: number;
  thread: string;
  /** For a side chat, the thread that it is shown beside. */
  parent?: string;
}

export interface Followed extends ConversationAddress {
  conversation: Conversation;
}

interface Kept extends ConversationAddress {
  usedAt: number;
  state: Conversation | ConversationSnapshot;
  seen: Seen;
  /** Its last tab has closed. */
  isLeft?: boolean;
}

interface Stored extends Omit<Kept, 'seen'> {
  seen?: SeenSnapshot;
}

/** One conversation for each site and thread, in memory and in session storage. */
export class Conversations {
  readonly recorded = new Signal<[event: ConversationEvent, followed: Followed]>();
  /** A conversation has tried its first leak. */
  readonly leaked = new Signal();
  readonly ready: Promise<void>;
  private readonly kept = new Map<string, Kept>();
  private readonly tabs = new TabThreads();
  private readonly runs = new Map<string, ReturnType<typeof setTimeout>>();
  private readonly unsaved = new Set<string>();
  /** Those with events that are not stored yet. The list is stored at once, so that a sudden stop shows. */
  private readonly withNews = new Map<string, ConversationAddress>();
  private readonly newsSlot = new SessionSlot('unsaved-conversations', () => [...this.withNews.values()]);
  private readonly saveSoon = throttle(() => this.save(), 1_000);

  constructor(private readonly engines: EngineHost) {
    this.ready = this.load();
    engines.changed.add(() => {
      for (const kept of this.kept.values()) kept.state = snapshotOf(kept);
    });
    browser.tabs.onRemoved.addListener((tabId) => this.ready.then(() => this.closeTab(tabId)));
    browser.webNavigation.onCreatedNavigationTarget.addListener(({ tabId, sourceTabId }) =>
      this.ready.then(() => this.noteOpened(tabId, sourceTabId)),
    );
  }

  /** The conversation that a tab shows. The caller may change it. */
  current(site: string, tabId: number): Followed {
    const chat = this.tabs.openerOf(tabId) ?? tabId;
    return this.open({ site, tabId: chat, thread: this.tabs.threadOf(site, chat) });
  }

  /** The chat's tab that opened this one, while this has no conversation of its own. */
  openerOf(tabId: number): number | undefined {
    return this.tabs.openerOf(tabId);
  }

  noteOpened(tabId: number, openerId: number): void {
    if (this.tabs.showsChat(tabId)) return;
    const chat = this.tabs.openerOf(openerId) ?? openerId;
    if (this.tabs.showsChat(chat) || this.byAge().some((kept) => kept.tabId === chat))
      this.tabs.setOpener(tabId, chat);
  }

  /** The conversation that a tab shows, then its side chats. */
  shownIn(site: string, tabId: number): Followed[] {
    const main = this.current(site, tabId);
    return [main, ...this.sideChatsOf(main)];
  }

  /** The shown conversation that a request belongs to: the one that names its URL, or else the main one. */
  forRequest(site: string, tabId: number, url: string): Followed {
    const main = this.current(site, tabId);
    const sideChats = this.sideChatsOf(main);
    if (sideChats.length === 0) return main;
    const whose = (names: (provenance: Provenance) => boolean): Followed | undefined =>
      [main, ...sideChats].find(({ conversation }) => names(conversation.provenance));
    return (
      whose((provenance) => !!(provenance.sourceOf(url) ?? provenance.sourceOf(withoutFragment(url)))) ??
      whose((provenance) => provenance.wasComposed(url)) ??
      whose((provenance) => hostsInQuery(url).some((host) => provenance.knowsHost(host))) ??
      main
    );
  }

  /** The conversations that match, the one used last first. */
  find(matches: (address: ConversationAddress) => boolean, limit = 1): Followed[] {
    return this.byAge()
      .filter(matches)
      .slice(0, limit)
      .map((kept) => this.open(kept));
  }

  record(site: string, tabId: number, events: readonly ConversationEvent[]): void {
    for (const event of events) {
      const thread = event.thread === undefined ? undefined : threadNamed(event.thread, tabId);
      const isNewChat = event.type === 'open' && (thread === undefined || thread.startsWith(DRAFT));
      if (!isNewChat) this.tabs.setOpener(tabId, undefined);
      if (event.type === 'open') {
        if (thread && event.continues !== undefined)
          this.continueDraft({ site, tabId, thread }, threadNamed(event.continues, tabId));
        this.tabs.show(site, tabId, thread);
      }
      const parent = event.type === 'side-chat' ? event.parent : undefined;
      const followed =
        thread === undefined ? this.current(site, tabId) : this.open({ site, tabId, thread, parent });
      followed.conversation.record(event);
      if (event.type !== 'open' || event.continues !== undefined) this.noteNews(followed);
      if (!followed.conversation.isGone)
        this.kept.get(keyOf(followed))?.seen.record(event, followed.conversation.provenance);
      if (parent) followed.conversation.placeBeside(this.open({ site, tabId, thread: parent }).conversation);
      this.shareText(event, followed);
      void this.recorded.emit(event, followed);
    }
  }

  /** Takes what the page has sent again. */
  replay({ site, tabId, thread }: ConversationAddress, { events, isWhole }: Replay): void {
    this.open({ site, tabId, thread }).conversation.startReplay(isWhole);
    this.record(
      site,
      tabId,
      events.map((event) => ({ ...event, thread, history: true })),
    );
  }

  /** Whether some tab shows this conversation, or the one that it stands beside. */
  isShown({ thread, parent }: Pick<ConversationAddress, 'thread' | 'parent'>): boolean {
    return [thread, parent].some((each) => this.tabs.isShown(each));
  }

  /** The threads that no tab shows. */
  hiddenThreads(): string[] {
    return this.byAge().flatMap((kept) => (this.isShown(kept) ? [] : kept.thread));
  }

  noteLeak(address: ConversationAddress): void {
    const { conversation } = this.open(address);
    if (conversation.leakTried) return;
    conversation.leakTried = true;
    void this.leaked.emit();
  }

  hasTriedLeak(address: Pick<ConversationAddress, 'site' | 'thread'>): boolean {
    return this.kept.get(keyOf(address))?.state.leakTried ?? false;
  }

  /** A server's run goes on when its tab closes, and its calls are still to be judged with what came before. */
  keepForRun(address: ConversationAddress): void {
    const key = keyOf(address);
    clearTimeout(this.runs.get(key));
    const end = (): void => {
      this.runs.delete(key);
      const kept = this.kept.get(key);
      if (kept?.isLeft && !this.isShown(kept)) void this.drop([kept]);
    };
    this.runs.set(key, setTimeout(end, RUN_SILENCE_MS));
  }

  seenIn(address: ConversationAddress): SeenSummary | undefined {
    return this.kept.get(keyOf(address))?.seen.summary();
  }

  toolsWith(address: ConversationAddress, url: string): string[] {
    return this.kept.get(keyOf(address))?.seen.toolsWith(url) ?? [];
  }

  unseenIn(followed: Followed): Unseen | undefined {
    if (this.seenIn(followed)?.unread.length) return 'file';
    return followed.conversation.isWhole ? undefined : 'conversation';
  }

  /** Makes the results that a tool has given so far what they would have been, had it been declared before. */
  declareTool(site: string, tool: string, kind: DeclaredKind): void {
    if (kind === 'private') return;
    const origin = outputOf(tool);
    for (const kept of this.byAge().filter((each) => each.site === site)) {
      const sources = kept.seen.sourcesIfDeclared(tool, kind);
      if (sources.length === 0) continue;
      const state = snapshotOf(kept);
      kept.state = { ...state, texts: state.texts.filter((text) => text[1] !== origin) };
      kept.seen.forgetText(origin);
      this.record(
        site,
        kept.tabId,
        sources.map((event) => ({ ...event, thread: kept.thread })),
      );
    }
  }

  forgetSite(site: string): Promise<void> {
    return this.drop(this.byAge().filter((kept) => kept.site === site));
  }

  private continueDraft(address: ConversationAddress, draftId: string): void {
    const draft = this.kept.get(keyOf({ ...address, thread: draftId }));
    if (!draft) return;
    const state = snapshotOf(draft);
    if (!this.kept.has(keyOf(address))) {
      this.kept.set(keyOf(address), { ...draft, ...address, state, seen: new Seen(draft.seen.snapshot()) });
      return;
    }
    // The person may have gone to another thread instead. It takes only what makes Sluice stricter.
    const { conversation } = this.open(address);
    for (const [text, origin] of state.texts) conversation.record({ type: 'private', text, origin });
    conversation.record({ type: 'model', text: state.provenance.composed });
  }

  private sideChatsOf({ site, tabId, thread }: ConversationAddress): Followed[] {
    return this.byAge()
      .filter((kept) => kept.site === site && kept.parent === thread)
      .map((kept) => this.open({ ...kept, tabId }));
  }

  /** Keeps up what `placeBeside` began. */
  private shareText(event: ConversationEvent, followed: Followed): void {
    const text = privateTextOf(event);
    if (!text) return;
    const { site, tabId, parent } = followed;
    const others = parent ? [this.open({ site, tabId, thread: parent })] : this.sideChatsOf(followed);
    for (const { conversation } of others) conversation.record({ type: 'private', ...text });
  }

  private closeTab(tabId: number): Promise<void> {
    const left = this.tabs.close(tabId);
    const isOrphan = ({ thread, parent, tabId: lastTab }: Kept): boolean =>
      (lastTab === tabId || left.some((each) => each === thread || each === parent)) &&
      !this.isShown({ thread, parent });
    const orphans = this.byAge().filter(isOrphan);
    for (const kept of orphans) {
      kept.isLeft = true;
      this.unsaved.add(keyOf(kept));
    }
    this.saveSoon();
    return this.drop(orphans.filter((kept) => !this.runs.has(keyOf(kept))));
  }

  private open({ site, tabId, thread, parent }: ConversationAddress): Followed {
    const key = keyOf({ site, thread });
    const known = this.kept.get(key);
    const address = { site, tabId, thread, parent: parent ?? known?.parent };
    const state = known?.state;
    const conversation =
      state instanceof Conversation ? state : new Conversation(this.engines.current, state);
    this.kept.delete(key);
    this.kept.set(key, {
      ...address,
      usedAt: Date.now(),
      state: conversation,
      seen: known?.seen ?? new Seen(),
      isLeft: known?.isLeft && known.tabId === tabId,
    });
    if (!state)
      void this.drop(
        this.byAge()
          .slice(MAX_CONVERSATIONS)
          .filter((kept) => !this.tabs.isShown(kept.thread)),
      );
    this.unsaved.add(key);
    this.saveSoon();
    return { ...address, conversation };
  }

  private noteNews({ site, tabId, thread, parent }: ConversationAddress): void {
    const key = keyOf({ site, thread });
    if (this.withNews.has(key)) return;
    this.withNews.set(key, { site, tabId, thread, parent });
    void this.newsSlot.saveNow();
  }

  private byAge(): Kept[] {
    return [...this.kept.values()].reverse();
  }

  private trim(): void {
    let chars = 0;
    for (const [index, kept] of this.byAge().entries()) {
      const size = sizeOf(kept.state);
      chars += size;
      const isRecent = index < MAX_WITH_TEXT;
      if (index === 0 || size === 0 || (isRecent && chars <= MAX_INDEXED_CHARS)) continue;
      kept.state = snapshotOf(kept);
      if (isRecent && chars <= MAX_CHARS) continue;
      kept.state = withoutText(kept.state);
      kept.seen = new Seen();
      this.unsaved.add(keyOf(kept));
    }
  }

  private async drop(conversations: readonly Kept[]): Promise<void> {
    const keys = conversations.map(keyOf);
    for (const key of keys) this.kept.delete(key);
    if (keys.length > 0) await browser.storage.session.remove(keys);
  }

  private async save(): Promise<void> {
    this.trim();
    const keys = [...this.unsaved];
    this.unsaved.clear();
    for (const key of keys) {
      const kept = this.kept.get(key);
      if (!kept) continue;
      const state = snapshotOf(kept);
      const stored: Stored = { ...kept, state, seen: kept.seen.snapshot() };
      await browser.storage.session
        .set({ [key]: stored })
        // Storage is full.
        .catch(() =>
          browser.storage.session.set({ [key]: { ...stored, state: withoutText(state), seen: undefined } }),
        )
        .catch(console.error);
    }
    const stored = keys.filter((key) => !this.unsaved.has(key) && this.withNews.delete(key));
    if (stored.length > 0) await this.newsSlot.saveNow();
  }

  private async load(): Promise<void> {
    await this.tabs.load();
    const stored = Object.entries(await browser.storage.session.get(null).catch(() => ({})));
    const kept = stored.filter(([key]) => key.startsWith(PREFIX)).map(([, value]) => value as Stored);
    for (const each of kept.sort((a, b) => a.usedAt - b.usedAt))
      this.kept.set(keyOf(each), { ...each, seen: new Seen(each.seen) });
    // Which of them were kept for a run is not stored.
    for (const each of this.kept.values()) if (each.isLeft) this.keepForRun(each);
    for (const address of (await this.newsSlot.load()) ?? []) {
      const key = keyOf(address);
      const { usedAt = Date.now(), seen = new Seen(), state } = this.kept.get(key) ?? {};
      this.kept.set(key, {
        ...address,
        usedAt,
        seen,
        state: { ...EMPTY_CONVERSATION, ...(state as ConversationSnapshot), gone: true },
      });
      this.withNews.set(key, address);
    }
  }
}

function keyOf({ site, thread }: Pick<ConversationAddress, 'site' | 'thread'>): string {
  return `${PREFIX}${site} ${thread}`;
}

/** The hosts that a URL's parameters may name, as that of a source's icon does. */
function hostsInQuery(url: string): string[] {
  return [...(parseUrl(url)?.searchParams.values() ?? [])].map((value) => parseUrl(value)?.hostname || value);
}

function snapshotOf({ state }: Kept): ConversationSnapshot {
  return state instanceof Conversation ? state.snapshot() : state;
}

function sizeOf(state: Kept['state']): number {
  if (state instanceof Conversation) return state.size;
  return state.texts.reduce((size, [text]) => size + text.length, state.provenance.composed.length);
}

/** What the model wrote is lost with the text, so nothing sourced is kept either. */
function withoutText(state: ConversationSnapshot): ConversationSnapshot {
  return { ...state, texts: [], provenance: { sources: [], composed: '' }, mentions: undefined, gone: true };
}
