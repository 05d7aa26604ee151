import { originOf } from '../../policy/address';
import type { PendingItem } from '../../policy/approvals/pending-item';
import { reviewHeldCalls, summariseHeldCalls } from '../../protocol/content-routes';
import type { ApprovalWindow } from '../approvals/approval-window';
import type { PendingQueue } from '../approvals/pending-queue';
import { heldCalls } from '../approvals/run-watch';
import type { Router, Sender } from '../routes/router';
import type { SettingsStore } from '../settings/settings-store';
import type { TabSites } from '../tabs/tab-sites';
import { tellFrame } from '../tabs/tell-frame';

interface Needs {
  router: Router;
  queue: PendingQueue;
  settings: SettingsStore;
  tabs: TabSites;
  approvalWindow: ApprovalWindow;
}

/** Lets a chat's page show that the gate holds one of its calls, and open Sluice's window on it. */
export function announceHeldCalls({ router, queue, settings, tabs, approvalWindow }: Needs): void {
  /** A call that names no conversation, as Khoj's do, has its app's name for a site. */
  const originsOf = ({ site }: PendingItem): string[] =>
    settings.effective.sites
      .filter(({ origin, profile }) => origin === site || profile === site)
      .map(({ origin }) => origin);

  // A frame inside the chat may be the model's own work, and a private window's calls are its own.
  const callsOf = ({ tab, frameId, url }: Sender): ReturnType<typeof heldCalls> =>
    heldCalls(queue)
      .filter((item) => frameId === 0 && !!item.incognito === !!tab?.incognito)
      .filter((item) => originsOf(item).includes(originOf(url) ?? ''))
      .sort((a, b) => a.heldUntil - b.heldUntil);

  router.on(summariseHeldCalls, (_input, sender) => {
    const calls = callsOf(sender);
    return calls[0] ? { count: calls.length, until: calls[0].heldUntil } : null;
  });

  router.on(reviewHeldCalls, async (_input, sender) => {
    const [first] = callsOf(sender);
    if (first) await approvalWindow.show(first.key, true);
  });

  let known: PendingItem[] = [];
  queue.changed.add(async () => {
    const held = heldCalls(queue);
    const missingFrom = (items: PendingItem[]) => (item: PendingItem) =>
      !items.some(({ key }) => key === item.key);
    const changed = [...held.filter(missingFrom(known)), ...known.filter(missingFrom(held))];
    known = held;
    for (const origin of new Set(changed.flatMap(originsOf))) {
      for (const tabId of await tabs.showing(origin))
        void tellFrame({ tabId, frameId: 0 }, 'held-calls', null);
    }
  });
}
