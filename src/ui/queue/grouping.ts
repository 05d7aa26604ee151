import type { PendingItem } from '../../policy/approvals/pending-item';
import { domainOf, isStoppedLeak } from './incident';

/** The items of one answer or one agent run, with those of each host together. Its leaks to each domain stand apart. */
export interface Group {
  key: string;
  site: string;
  items: [PendingItem, ...PendingItem[]];
  isIncident: boolean;
}

/** What to put first, besides what is held. */
export interface Focus {
  key?: string;
  tabId?: number;
}

export function groupKey(item: PendingItem): string {
  return JSON.stringify([item.site, item.group]);
}

function cardKey(item: PendingItem): string {
  return groupKey(item) + (isStoppedLeak(item) ? domainOf(item.host) : '');
}

export function isHeld(item: PendingItem): boolean {
  return item.heldUntil !== undefined;
}

/** `Map.groupBy`, which Node 20 lacks. */
function groupBy(
  items: readonly PendingItem[],
  keyOf: (item: PendingItem) => string,
): Map<string, PendingItem[]> {
  const lists = new Map<string, PendingItem[]>();
  for (const item of items) {
    const list = lists.get(keyOf(item));
    if (list) list.push(item);
    else lists.set(keyOf(item), [item]);
  }
  return lists;
}

/** A stable sort that puts first the lists with an item that passes the earliest test. */
function ranked(lists: PendingItem[][], tests: ((item: PendingItem) => boolean)[]): PendingItem[][] {
  const rank = (list: PendingItem[]): number => {
    const index = tests.findIndex((test) => list.some(test));
    return index < 0 ? tests.length : index;
  };
  return lists
    .map((list) => ({ list, rank: rank(list) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ list }) => list);
}

/** Takes items oldest first, and gives the most urgent group first, then the newest. */
export function groupItems(items: readonly PendingItem[], focus: Focus = {}): Group[] {
  const chosen = (item: PendingItem): boolean => item.key === focus.key;
  const onTab = (item: PendingItem): boolean => focus.tabId !== undefined && item.tabId === focus.tabId;
  const urgency = [chosen, isHeld, (item: PendingItem): boolean => item.findings.length > 0];
  const answers = [...groupBy(items, cardKey).values()].reverse();
  return ranked(answers, [
    chosen,
    isHeld,
    (item) => onTab(item) && isStoppedLeak(item),
    onTab,
    isStoppedLeak,
  ]).flatMap((answer): Group | [] => {
    const byUrgency = ranked(
      answer.map((item) => [item]),
      urgency,
    ).flat();
    const byHost = [...groupBy(byUrgency, (item) => item.host).values()].flat();
    const [first, ...others] = byHost;
    return first
      ? { key: cardKey(first), site: first.site, items: [first, ...others], isIncident: isStoppedLeak(first) }
      : [];
  });
}

/** The hosts of some items, the most requested first. */
export function countHosts(items: readonly PendingItem[]): { host: string; count: number }[] {
  return [...groupBy(items, (item) => item.host)]
    .map(([host, ofHost]) => ({ host, count: ofHost.length }))
    .sort((a, b) => b.count - a.count);
}
