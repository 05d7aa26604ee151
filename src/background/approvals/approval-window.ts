import browser from 'webextension-polyfill';
import type { Conversations } from '../conversations/conversations';
import type { PendingQueue } from '../queue/pending-queue';
import { RunWatch } from '../queue/run-watch';
import { SessionSlot } from '../storage/session-slot';
import { tellFrame } from '../tabs/tell-frame';
import { serially } from '../throttle';
import type { ApprovalService } from './approval-service';

const SIZE = { width: 520, height: 680 };
const MAX_TYPING_MS = 20_000;
const ASK_AGAIN_MS = 1_000;

interface Needs {
  ready(): Promise<unknown>;
  queue: PendingQueue;
  approvals: ApprovalService;
  conversations: Conversations;
}

/** Sluice's own window. There is never more than one. */
export class ApprovalWindow {
  private open: { windowId?: number; tabId?: number } = {};
  private readonly slot = new SessionSlot('approval-window', () => this.open);
  private readonly inTurn = serially();
  private readonly run: RunWatch;

  constructor(private readonly needs: Needs) {
    this.run = new RunWatch(needs);
    void this.inTurn(async () => {
      this.open = (await this.slot.load()) ?? {};
    });
    browser.tabs.onRemoved.addListener((tabId) => {
      const closedAt = Date.now();
      void this.inTurn(async () => {
        if (tabId !== this.open.tabId) return;
        this.open = {};
        this.slot.save();
        await needs.ready();
        needs.approvals.deny(
          ({ item, shown }) => item.heldUntil !== undefined && !!shown && item.changedAt < closedAt,
          'person',
        );
        this.run.forget();
      });
    });
  }

  /**
   * Closes a window that has nothing left to show. Unlike the person's closing it, this denies nothing. While a
   * run goes on, the window stays for its next call, and is told in how many milliseconds to ask again. The
   * window keeps that timer, since the background may be stopped.
   */
  closeIfDone(tabId: number): Promise<number | null> {
    return this.inTurn(async () => {
      if (this.needs.queue.items().some((item) => item.heldUntil !== undefined)) return ASK_AGAIN_MS;
      if (tabId === this.open.tabId) {
        const { msLeft } = this.run;
        if (msLeft > 0) return msLeft;
        this.open = {};
        this.slot.save();
        this.run.forget();
      }
      await browser.tabs.remove(tabId);
      return null;
    });
  }

  /** For a held item. An open window lists every held item already. */
  async showOnce(key: string, focused: boolean): Promise<void> {
    const entry = this.needs.queue.get(key);
    if (entry?.item.heldUntil === undefined || entry.shown) return;
    await this.show(key, focused);
  }

  /** For an item that no page holds. Firefox focuses every new window, so this waits while a chat is typed in. */
  async showWhenQuiet(key: string): Promise<void> {
    const [{ id: tabId = -1 } = {}] = await browser.tabs.query({ active: true, lastFocusedWindow: true });
    await tellFrame({ tabId, frameId: 0 }, 'await-quiet', null, MAX_TYPING_MS);
    await this.showOnce(key, false);
  }

  /** Only something that the person has just done may take the focus. */
  show(key: string, focused: boolean): Promise<void> {
    return this.inTurn(async () => {
      const entry = this.needs.queue.get(key);
      if (!entry) return;
      this.needs.queue.put({ ...entry, shown: true });
      await this.showPage(`/approval.html?key=${encodeURIComponent(key)}`, focused);
    });
  }

  /** For what has no item: an alert, a lockdown, or a host that the page needs. */
  showPopup(tabId: number): Promise<void> {
    return this.inTurn(() => this.showPage(`/popup.html?tab=${tabId}`, true));
  }

  private async showPage(path: string, focused: boolean): Promise<void> {
    const url = browser.runtime.getURL(path);
    const { windowId, tabId } = this.open;
    if (
      windowId !== undefined &&
      tabId !== undefined &&
      (await browser.tabs.get(tabId).catch(() => undefined))
    ) {
      if (focused) await browser.tabs.update(tabId, { url });
      await browser.windows.update(windowId, focused ? { focused } : { drawAttention: true });
      return;
    }
    const window = await browser.windows.create({ url, type: 'popup', focused, ...SIZE });
    this.open = { windowId: window.id, tabId: window.tabs?.[0]?.id };
    this.slot.save();
  }
}
