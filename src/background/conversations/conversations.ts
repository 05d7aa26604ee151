import browser from 'webextension-polyfill';
import { parseUrl, withoutFragment } from '../../policy/address';
import {
  Conversation,
  type ConversationSnapshot,
  privateTextOf,
} from '../../policy/conversation/conversation';
import { type ConversationEvent, outputOf, TAB_THREAD } from '../../policy/conversation/conversation-event';
import type { Provenance } from '../../policy/conversation/provenance';
import { Seen, type SeenSnapshot, type SeenSummary } from '../../policy/conversation/seen';
import type { DeclaredKind } from '../../policy/settings/site';
import type { EngineHost } from '../settings/engine-host';
import { Signal } from '../signal';
import { SessionSlot } from '../storage/session-slot';
import { throttle } from '../throttle';

const PREFIX = 'conversation ';
const MAX_CONVERSATIONS = 60;
/** Beyond this much text, the conversations used longest ago give up their index until they are used again. */
const MAX_INDEXED_CHARS = 3_000_000;
/** Beyond this much, they give up their text, and their status says so. */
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
}

interface Stored extends Omit<Kept, 'seen'> {
  seen?: SeenSnapshot;
}

/** One conversation for each site and thread, in memory and in session storage. */
export class Conversations {
  readonly recorded = new Signal<[event: ConversationEvent, followed: Followed]>();
  readonly ready: Promise<void>;
  private readonly kept = new Map<string, Kept>();
  /** The thread that each tab shows, by `<tab> <site>`. */
  private shown: Record<string, string> = {};
  private readonly unsaved = new Set<string>();
  private readonly tabSlot = new SessionSlot('threads', () => this.shown);
  private readonly saveSoon = throttle(() => this.save(), 1_000);

  constructor(private readonly engines: EngineHost) {
    this.ready = this.load();
    engines.changed.add(() => {
      for (const kept of this.kept.values()) kept.state = snapshotOf(kept);
    });
    browser.tabs.onRemoved.addListener((tabId) => this.ready.then(() => this.closeTab(tabId)));
  }

  /** The conversation that a tab shows. The caller may change it. */
  current(site: string, tabId: number): Followed {
    return this.open({ site, tabId, thread: this.shown[`${tabId} ${site}`] ?? `tab:${tabId}` });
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
      const own = (id: string): string => (id === TAB_THREAD ? `tab:${tabId}` : id);
      const thread = event.thread === undefined ? undefined : own(event.thread);
      if (event.type === 'open') {
        if (thread && event.continues !== undefined)
          this.continueDraft({ site, tabId, thread }, own(event.continues));
        this.shown[`${tabId} ${site}`] = thread ?? `tab:${tabId}`;
        this.tabSlot.save();
      }
      const parent = event.type === 'side-chat' ? event.parent : undefined;
      const followed =
        thread === undefined ? this.current(site, tabId) : this.open({ site, tabId, thread, parent });
      followed.conversation.record(event);
      this.kept.get(keyOf(followed))?.seen.record(event, followed.conversation.provenance);
      if (parent) followed.conversation.placeBeside(this.open({ site, tabId, thread: parent }).conversation);
      this.shareText(event, followed);
      void this.recorded.emit(event, followed);
    }
  }

  seenIn(address: ConversationAddress): SeenSummary | undefined {
    return this.kept.get(keyOf(address))?.seen.summary();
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
    const left = Object.entries(this.shown).filter(([key]) => key.startsWith(`${tabId} `));
    for (const [key] of left) delete this.shown[key];
    this.tabSlot.save();
    const shown = Object.values(this.shown);
    const isOrphan = (kept: Kept): boolean => {
      const isIt = (thread: string): boolean => thread === kept.thread || thread === kept.parent;
      return (kept.tabId === tabId || left.some(([, thread]) => isIt(thread))) && !shown.some(isIt);
    };
    return this.drop(this.byAge().filter(isOrphan));
  }

  private open({ site, tabId, thread, parent }: ConversationAddress): Followed {
    const key = keyOf({ site, tabId, thread });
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
    });
    if (!state) void this.drop(this.byAge().slice(MAX_CONVERSATIONS));
    this.unsaved.add(key);
    this.saveSoon();
    return { ...address, conversation };
  }

  private byAge(): Kept[] {
    return [...this.kept.values()].reverse();
  }

  private trim(): void {
    let chars = 0;
    for (const [index, kept] of this.byAge().entries()) {
      const size = sizeOf(kept.state);
      chars += size;
      if (index === 0 || size === 0 || chars <= MAX_INDEXED_CHARS) continue;
      kept.state = snapshotOf(kept);
      if (chars <= MAX_CHARS) continue;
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
  }

  private async load(): Promise<void> {
    this.shown = (await this.tabSlot.load()) ?? {};
    const stored = Object.entries(await browser.storage.session.get(null).catch(() => ({})));
    const kept = stored.filter(([key]) => key.startsWith(PREFIX)).map(([, value]) => value as Stored);
    for (const each of kept.sort((a, b) => a.usedAt - b.usedAt))
      this.kept.set(keyOf(each), { ...each, seen: new Seen(each.seen) });
  }
}

function keyOf({ site, thread }: ConversationAddress): string {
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
  const coverage = [...new Map(state.coverage).set('dropped text', false)];
  return { ...state, texts: [], provenance: { sources: [], composed: '' }, dropped: true, coverage };
}
