import browser from 'webextension-polyfill';
import {
  Conversation,
  type ConversationSnapshot,
  EMPTY_CONVERSATION,
} from '../../policy/conversation/conversation';
import { Seen, type SeenSnapshot } from '../../policy/conversation/seen';
import type { EngineHost } from '../settings/engine-host';
import { SessionSlot } from '../storage/session-slot';
import { throttle } from '../throttle';
import type { TabThreads } from './tab-threads';

const PREFIX = 'conversation ';
/** Beyond so many, the conversations used longest ago give up their text. */
const MAX_WITH_TEXT = 60;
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

export type ThreadAddress = Pick<ConversationAddress, 'site' | 'thread'>;

export interface Followed extends ConversationAddress {
  conversation: Conversation;
}

export interface Kept extends ConversationAddress {
  usedAt: number;
  state: Conversation | ConversationSnapshot;
  seen: Seen;
  /** Its last tab has closed. */
  isLeft?: boolean;
}

interface Stored extends Omit<Kept, 'seen'> {
  seen?: SeenSnapshot;
}

/** One conversation for each site and thread, in memory and in session storage, within bounds. */
export class ConversationStore {
  private readonly kept = new Map<string, Kept>();
  private readonly unsaved = new Set<string>();
  /** Those with events that are not stored yet. The list is stored at once, so that a sudden stop shows. */
  private readonly withNews = new Map<string, ConversationAddress>();
  private readonly newsSlot = new SessionSlot('unsaved-conversations', () => [...this.withNews.values()]);
  private readonly saveSoon = throttle(() => this.save(), 1_000);

  constructor(
    private readonly engines: EngineHost,
    private readonly tabs: TabThreads,
  ) {
    engines.changed.add(() => {
      for (const kept of this.kept.values()) kept.state = snapshotOf(kept);
    });
  }

  get(address: ThreadAddress): Kept | undefined {
    return this.kept.get(keyOf(address));
  }

  set(kept: Kept): void {
    this.kept.set(keyOf(kept), kept);
    this.unsaved.add(keyOf(kept));
    this.saveSoon();
  }

  /** Counts as a use, and has it stored soon, since the caller may change it. */
  open({ site, tabId, thread, parent }: ConversationAddress): Followed {
    const key = keyOf({ site, thread });
    const known = this.kept.get(key);
    const address = { site, tabId, thread, parent: parent ?? known?.parent };
    const state = known?.state;
    const conversation =
      state instanceof Conversation ? state : new Conversation(this.engines.current, state);
    this.kept.delete(key);
    this.set({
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
    return { ...address, conversation };
  }

  noteNews({ site, tabId, thread, parent }: ConversationAddress): void {
    const key = keyOf({ site, thread });
    if (this.withNews.has(key)) return;
    this.withNews.set(key, { site, tabId, thread, parent });
    void this.newsSlot.saveNow();
  }

  /** The one used last first. */
  byAge(): Kept[] {
    return [...this.kept.values()].reverse();
  }

  async drop(conversations: readonly Kept[]): Promise<void> {
    const keys = conversations.map(keyOf);
    for (const key of keys) this.kept.delete(key);
    if (keys.length > 0) await browser.storage.session.remove(keys);
  }

  async load(): Promise<void> {
    const stored = Object.entries(await browser.storage.session.get(null).catch(() => ({})));
    const kept = stored.filter(([key]) => key.startsWith(PREFIX)).map(([, value]) => value as Stored);
    for (const each of kept.sort((a, b) => a.usedAt - b.usedAt))
      this.kept.set(keyOf(each), { ...each, seen: new Seen(each.seen) });
    for (const address of (await this.newsSlot.load()) ?? []) {
      const key = keyOf(address);
      const { usedAt = Date.now(), seen = new Seen(), state, isLeft } = this.kept.get(key) ?? {};
      this.kept.set(key, {
        ...address,
        usedAt,
        seen,
        isLeft,
        state: { ...EMPTY_CONVERSATION, ...(state as ConversationSnapshot), gone: true },
      });
      this.withNews.set(key, address);
    }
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
}

export function keyOf({ site, thread }: ThreadAddress): string {
  return `${PREFIX}${site} ${thread}`;
}

export function snapshotOf({ state }: Kept): ConversationSnapshot {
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
