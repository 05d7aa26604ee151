import { originOf } from '../../policy/address';
import type { PendingItem } from '../../policy/approvals/pending-item';
import { reviewHeldCalls, summariseBlockedCall, summariseHeldCalls } from '../../protocol/content-routes';
import { causeText } from '../../protocol/phrases';
import type { Services } from '../create-services';
import { heldCalls } from '../queue/run-watch';
import type { Sender } from '../router';
import { tellFrame } from '../tabs/tell-frame';

/** Lets a chat's page show that the gate holds or has blocked one of its calls, and open Sluice's window on it. */
export function announceHeldCalls({ router, queue, settings, tabs, approvalWindow }: Services): void {
  /** A call that names no conversation, as Khoj's do, has its app's name for a site. */
  const originsOf = ({ site }: PendingItem): string[] =>
    settings.effective.sites
      .filter(({ origin, profile }) => origin === site || profile === site)
      .map(({ origin }) => origin);

  // A frame inside the chat may be the model's own work, and a private window's calls are its own.
  const shownTo = <Item extends PendingItem>({ tab, frameId, url }: Sender, items: Item[]): Item[] =>
    items
      .filter((item) => frameId === 0 && !!item.incognito === !!tab?.incognito)
      .filter((item) => originsOf(item).includes(originOf(url) ?? ''));
  const callsOf = (sender: Sender): ReturnType<typeof heldCalls> =>
    shownTo(sender, heldCalls(queue)).sort((a, b) => a.heldUntil - b.heldUntil);
  const blockedCalls = (): PendingItem[] =>
    queue.entries().flatMap(({ kind, item }) => (kind === 'call' && item.verdict === 'block' ? item : []));

  router.on(summariseBlockedCall, (_input, sender) => {
    const item = shownTo(sender, blockedCalls()).at(-1);
    if (!item) return null;
    const { key, subject, host, findings } = item;
    return { key, tool: subject.kind === 'tool' ? subject.tool : host, reason: causeText({ findings }) };
  });

  router.on(summariseHeldCalls, (_input, sender) => {
    const calls = callsOf(sender);
    return calls[0] ? { count: calls.length, until: calls[0].heldUntil } : null;
  });

  router.on(reviewHeldCalls, async (_input, sender) => {
    const first = callsOf(sender)[0] ?? shownTo(sender, blockedCalls()).at(-1);
    if (first) await approvalWindow.show(first.key, true);
  });

  let known: PendingItem[] = [];
  queue.changed.add(async () => {
    const held = [...heldCalls(queue), ...blockedCalls()];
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
