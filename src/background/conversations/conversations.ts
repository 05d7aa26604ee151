import browser from 'webextension-polyfill';
import { parseUrl, withoutFragment } from '../../policy/address';
import type { Unseen } from '../../policy/approvals/pending-item';
import { privateTextOf } from '../../policy/conversation/conversation';
import { type ConversationEvent, DRAFT, outputOf } from '../../policy/conversation/conversation-event';
import type { Provenance } from '../../policy/conversation/provenance';
import { Seen, type SeenSummary } from '../../policy/conversation/seen';
import type { DeclaredKind } from '../../policy/settings/site';
import type { Replay } from '../../protocol/frame-messages';
import type { EngineHost } from '../settings/engine-host';
import { Signal } from '../signal';
import {
  type ConversationAddress,
  ConversationStore,
  type Followed,
  type Kept,
  keyOf,
  snapshotOf,
  type ThreadAddress,
} from './conversation-store';
import { TabThreads, threadNamed } from './tab-threads';

/** A gated run that has made no call for this long counts as over. */
const RUN_SILENCE_MS = 10 * 60_000;

/** Files what the pages report under its conversation, and tells which conversation a tab or a request belongs to. */
export class Conversations {
  readonly recorded = new Signal<[event: ConversationEvent, followed: Followed]>();
  /** A conversation has tried its first leak. */
  readonly leaked = new Signal();
  readonly ready: Promise<void>;
  private readonly tabs = new TabThreads();
  private readonly store: ConversationStore;
  private readonly runs = new Map<string, ReturnType<typeof setTimeout>>();

  constructor(engines: EngineHost) {
    this.store = new ConversationStore(engines, this.tabs);
    this.ready = this.load();
    browser.tabs.onRemoved.addListener((tabId) => this.ready.then(() => this.closeTab(tabId)));
    browser.webNavigation.onCreatedNavigationTarget.addListener(({ tabId, sourceTabId }) =>
      this.ready.then(() => this.noteOpened(tabId, sourceTabId)),
    );
  }

  /** The conversation that a tab shows. The caller may change it. */
  current(site: string, tabId: number): Followed {
    const chat = this.tabs.openerOf(tabId) ?? tabId;
    return this.store.open({ site, tabId: chat, thread: this.tabs.threadOf(site, chat) });
  }

  /** The chat's tab that opened this one, while this has no conversation of its own. */
  openerOf(tabId: number): number | undefined {
    return this.tabs.openerOf(tabId);
  }

  noteOpened(tabId: number, openerId: number): void {
    if (this.tabs.showsChat(tabId)) return;
    const chat = this.tabs.openerOf(openerId) ?? openerId;
    if (this.tabs.showsChat(chat) || this.store.byAge().some((kept) => kept.tabId === chat))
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

  /** Of the conversations that match, the one used last, if there is one. */
  find(matches: (address: ConversationAddress) => boolean): Followed[] {
    const kept = this.store.byAge().find(matches);
    return kept ? [this.store.open(kept)] : [];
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
        thread === undefined ? this.current(site, tabId) : this.store.open({ site, tabId, thread, parent });
      followed.conversation.record(event);
      if (event.type !== 'open' || event.continues !== undefined) this.store.noteNews(followed);
      if (!followed.conversation.isGone)
        this.store.get(followed)?.seen.record(event, followed.conversation.provenance);
      if (parent)
        followed.conversation.placeBeside(this.store.open({ site, tabId, thread: parent }).conversation);
      this.shareText(event, followed);
      void this.recorded.emit(event, followed);
    }
  }

  /** Takes what the page has sent again. */
  replay({ site, tabId, thread }: ConversationAddress, { events, isWhole }: Replay): void {
    this.store.open({ site, tabId, thread }).conversation.startReplay(isWhole);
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
    return this.store.byAge().flatMap((kept) => (this.isShown(kept) ? [] : kept.thread));
  }

  noteLeak(address: ConversationAddress): void {
    const { conversation } = this.store.open(address);
    if (conversation.leakTried) return;
    conversation.leakTried = true;
    void this.leaked.emit();
  }

  hasTriedLeak(address: ThreadAddress): boolean {
    return this.store.get(address)?.state.leakTried ?? false;
  }

  /** A server's run goes on when its tab closes, and its calls are still to be judged with what came before. */
  keepForRun(address: ConversationAddress): void {
    const key = keyOf(address);
    clearTimeout(this.runs.get(key));
    const end = (): void => {
      this.runs.delete(key);
      const kept = this.store.get(address);
      if (kept?.isLeft && !this.isShown(kept)) void this.store.drop([kept]);
    };
    this.runs.set(key, setTimeout(end, RUN_SILENCE_MS));
  }

  seenIn(address: ConversationAddress): SeenSummary | undefined {
    return this.store.get(address)?.seen.summary();
  }

  toolsWith(address: ConversationAddress, url: string): string[] {
    return this.store.get(address)?.seen.toolsWith(url) ?? [];
  }

  unseenIn(followed: Followed): Unseen | undefined {
    if (this.seenIn(followed)?.unread.length) return 'file';
    return followed.conversation.isWhole ? undefined : 'conversation';
  }

  /** Makes the results that a tool has given so far what they would have been, had it been declared before. */
  declareTool(site: string, tool: string, kind: DeclaredKind): void {
    if (kind === 'private') return;
    const origin = outputOf(tool);
    for (const kept of this.store.byAge().filter((each) => each.site === site)) {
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
    return this.store.drop(this.store.byAge().filter((kept) => kept.site === site));
  }

  private continueDraft(address: ConversationAddress, draftId: string): void {
    const draft = this.store.get({ ...address, thread: draftId });
    if (!draft) return;
    const state = snapshotOf(draft);
    if (!this.store.get(address)) {
      this.store.set({ ...draft, ...address, state, seen: new Seen(draft.seen.snapshot()) });
      return;
    }
    // The person may have gone to another thread instead. It takes only what makes Sluice stricter.
    const { conversation } = this.store.open(address);
    for (const [text, origin] of state.texts) conversation.record({ type: 'private', text, origin });
    conversation.record({ type: 'model', text: state.provenance.composed });
  }

  private sideChatsOf({ site, tabId, thread }: ConversationAddress): Followed[] {
    return this.store
      .byAge()
      .filter((kept) => kept.site === site && kept.parent === thread)
      .map((kept) => this.store.open({ ...kept, tabId }));
  }

  /** Keeps up what `placeBeside` began. */
  private shareText(event: ConversationEvent, followed: Followed): void {
    const text = privateTextOf(event);
    if (!text) return;
    const { site, tabId, parent } = followed;
    const others = parent ? [this.store.open({ site, tabId, thread: parent })] : this.sideChatsOf(followed);
    for (const { conversation } of others) conversation.record({ type: 'private', ...text });
  }

  private closeTab(tabId: number): Promise<void> {
    const left = this.tabs.close(tabId);
    const isOrphan = ({ thread, parent, tabId: lastTab }: Kept): boolean =>
      (lastTab === tabId || left.some((each) => each === thread || each === parent)) &&
      !this.isShown({ thread, parent });
    const orphans = this.store.byAge().filter(isOrphan);
    for (const kept of orphans) this.store.set({ ...kept, isLeft: true });
    return this.store.drop(orphans.filter((kept) => !this.runs.has(keyOf(kept))));
  }

  private async load(): Promise<void> {
    await this.tabs.load();
    await this.store.load();
    // Which of them were kept for a run is not stored.
    for (const kept of this.store.byAge()) if (kept.isLeft) this.keepForRun(kept);
  }
}

/** The hosts that a URL's parameters may name, as that of a source's icon does. */
function hostsInQuery(url: string): string[] {
  return [...(parseUrl(url)?.searchParams.values() ?? [])].map((value) => parseUrl(value)?.hostname || value);
}
