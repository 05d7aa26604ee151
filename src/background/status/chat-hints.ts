import * as v from 'valibot';
import browser from 'webextension-polyfill';
import { isLoopbackName, originOf } from '../../policy/address';
import { profileAt } from '../../policy/settings/profiles';
import { recogniseTab } from '../conversations/recognise-tab';
import type { SettingsStore } from '../settings/settings-store';
import { Signal } from '../signal';
import { SessionSlot } from '../storage/session-slot';
import { readValidState, writeState } from '../storage/state-database';

const RECORD = 'dismissed-hints';
const RecordSchema = v.object({ version: v.literal(1), origins: v.array(v.string()) });

/** The browser itself filters these events, so no other site's page costs a call. */
const LOOPBACK = {
  url: [
    { hostEquals: 'localhost' },
    { hostSuffix: '.localhost' },
    { hostPrefix: '127.' },
    { hostContains: '::1' },
  ],
};
/** An app draws its chat some time after its page has loaded. These are the waits before each look. */
const LOOK_AFTER_MS = [0, 1_000, 4_000];

/** Knows which tabs show a chat that is not protected: a hosted one by its address, and a local one by a short look. */
export class ChatHints {
  readonly changed = new Signal<[tabId: number]>();
  readonly ready: Promise<void>;
  private dismissed: string[] = [];
  /** What was recognised in each tab on loopback. */
  private found: Record<number, { origin: string; name: string }> = {};
  private readonly slot = new SessionSlot('chat-hints', () => this.found);
  /** The latest look at each tab, which ends any earlier one. */
  private readonly looks = new Map<number, symbol>();

  constructor(private readonly settings: SettingsStore) {
    this.ready = this.load();
    const { onCommitted, onCompleted, onHistoryStateUpdated } = browser.webNavigation;
    onCommitted.addListener(({ tabId, frameId }) => void (frameId === 0 && this.forget(tabId)), LOOPBACK);
    for (const event of [onCompleted, onHistoryStateUpdated])
      event.addListener(({ tabId, frameId }) => void (frameId === 0 && this.look(tabId)), LOOPBACK);
    browser.tabs.onRemoved.addListener((tabId) => void this.forget(tabId));
  }

  /** Whether the origin is a hosted chat's. */
  isHosted(origin: string | undefined): boolean {
    return !!origin && !!profileAt(origin, this.settings.effective.knownProfiles);
  }

  /** The name of the app, if the tab should carry a hint. */
  async appIn(tabId: number): Promise<string | undefined> {
    const origin = await this.unprotectedOrigin(tabId);
    const found = this.found[tabId];
    if (!origin) return undefined;
    return found?.origin === origin
      ? found.name
      : profileAt(origin, this.settings.effective.knownProfiles)?.name;
  }

  async dismiss(origin: string): Promise<void> {
    await this.ready;
    const origins = [...new Set([...this.dismissed, origin])];
    await writeState(RECORD, { version: 1, origins });
    this.dismissed = origins;
    for (const { id = -1, url } of await browser.tabs.query({}))
      if (originOf(url) === origin) await this.changed.emit(id);
  }

  /** A private window gets no hint, since dismissing it would leave a record of the site. */
  private async unprotectedOrigin(tabId: number): Promise<string | undefined> {
    await Promise.all([this.ready, this.settings.ready]);
    const tab = await browser.tabs.get(tabId).catch(() => undefined);
    const origin = originOf(tab?.url);
    const isWanted =
      origin && !tab?.incognito && !this.settings.site(origin) && !this.dismissed.includes(origin);
    return isWanted ? origin : undefined;
  }

  private async look(tabId: number, waits = LOOK_AFTER_MS): Promise<void> {
    const turn = Symbol();
    this.looks.set(tabId, turn);
    for (const wait of waits) {
      await new Promise((resolve) => setTimeout(resolve, wait));
      const origin = this.looks.get(tabId) === turn && (await this.unprotectedOrigin(tabId));
      if (!origin || !isLoopbackName(new URL(origin).hostname) || this.found[tabId]?.origin === origin)
        return;
      const profile = await recogniseTab(tabId, this.settings.effective.knownProfiles);
      if (!profile || this.looks.get(tabId) !== turn) continue;
      this.found[tabId] = { origin, name: profile.name };
      this.slot.save();
      await this.changed.emit(tabId);
      return;
    }
  }

  private async forget(tabId: number): Promise<void> {
    this.looks.delete(tabId);
    await this.ready;
    if (!this.found[tabId]) return;
    delete this.found[tabId];
    this.slot.save();
  }

  private async load(): Promise<void> {
    const [record, found] = await Promise.all([readValidState(RECORD, RecordSchema), this.slot.load()]);
    this.dismissed = record?.origins ?? [];
    this.found = found ?? {};
    if (found) return;
    // Sluice has just been installed or started, and no event will tell of the tabs that are open.
    this.slot.save();
    for (const { id = -1, url, discarded } of await browser.tabs.query({})) {
      const origin = originOf(url);
      if (origin && !discarded && isLoopbackName(new URL(origin).hostname)) void this.look(id, [0]);
    }
  }
}
