import browser from 'webextension-polyfill';
import type { LinkChoice } from '../../protocol/link-question';
import type { Conversations } from '../conversations/conversations';
import type { RequestEntry } from '../queue/entries';
import type { PendingQueue } from '../queue/pending-queue';
import type { TabSites } from '../tabs/tab-sites';
import { type FrameAddress, tellFrame } from '../tabs/tell-frame';
import type { ApprovalService } from './approval-service';
import type { ApprovalWindow } from './approval-window';
import { linkQuestionOf } from './link-question';

interface Needs {
  queue: PendingQueue;
  approvals: ApprovalService;
  approvalWindow: ApprovalWindow;
  conversations: Conversations;
  tabs: TabSites;
}

/**
 * Asks about a clean link in the chat itself, where the person clicked it. That is the one answer which a page may
 * give, since a script there could as well make a clean URL look sourced.
 */
export class LinkConfirmations {
  /** The entries whose confirmation is shown, as they were shown. */
  private shown: RequestEntry[] = [];

  constructor(private readonly needs: Needs) {
    needs.queue.changed.add(() => this.closeOutdated());
    void needs.queue.ready.then(() => this.closeOutdated());
  }

  /** Resolves with false if the item needs Sluice's own window, or no page can show it. */
  async ask(key: string): Promise<boolean> {
    const { queue, conversations, tabs } = this.needs;
    const entry = queue.get(key);
    if (entry?.kind !== 'request' || !isConfirmable(entry)) return false;
    const { site, tabId: ownTab = -1 } = entry.item;
    const { conversation } = conversations.forRequest(site, ownTab, entry.firstUrl ?? entry.request.url);
    const question = linkQuestionOf(entry, conversation.texts);
    for (const tabId of [ownTab, conversations.openerOf(ownTab) ?? -1]) {
      const chat = await tabs.ofTab(tabId);
      const frame = { tabId, frameId: chat?.frameId };
      if (chat?.site.origin !== site || !(await tellFrame(frame, 'confirm-link', question))) continue;
      const confirming = { ...entry, confirmingIn: frame };
      this.shown.push(confirming);
      if (queue.get(key) === entry) queue.put(confirming);
      else this.closeOutdated();
      // The link may have opened a blank tab in front of the chat.
      await activate(tabId);
      return true;
    }
    return false;
  }

  async answer(id: string, choice: LinkChoice, from: FrameAddress): Promise<void> {
    const { queue, approvals, approvalWindow } = this.needs;
    const entry = queue.requests().find(({ item }) => item.id === id);
    const { tabId, frameId } = entry?.confirmingIn ?? {};
    if (!entry || !isConfirmable(entry) || tabId !== from.tabId || frameId !== from.frameId)
      throw new Error('That link has changed or has been answered.');
    const { key, tabId: ownTab = from.tabId } = entry.item;
    if (choice === 'other') await approvalWindow.show(key, true);
    else if (choice === 'cancel') await queue.close(key, { verdict: 'block', basis: 'person' });
    else {
      await approvals.answer([id], 'once');
      if (ownTab !== tabId) await activate(ownTab);
    }
  }

  /** An item may be answered in the popup or run out of time. One that has gained evidence moves to the window. */
  private closeOutdated(): void {
    const { queue, approvalWindow } = this.needs;
    const current = queue.requests().filter(({ confirmingIn }) => confirmingIn);
    for (const { item, confirmingIn } of this.shown) {
      if (!confirmingIn || current.some((entry) => entry.item.id === item.id)) continue;
      void tellFrame(confirmingIn, 'close-link', item.id);
      void approvalWindow.showOnce(item.key, true);
    }
    this.shown = current;
  }
}

function isConfirmable({ item }: RequestEntry): boolean {
  return item.channel === 'link' && item.verdict === 'ask' && item.basis === 'composed-link';
}

async function activate(tabId: number): Promise<void> {
  const tab = await browser.tabs.update(tabId, { active: true }).catch(() => undefined);
  if (tab?.windowId !== undefined) await browser.windows.update(tab.windowId, { focused: true });
}
