import type { PendingItem } from '../../policy/approvals/pending-item';
import { domainOf, isStoppedLeak } from './incident';

export type Items = [PendingItem, ...PendingItem[]];
type Test = (item: PendingItem) => boolean;

/** The items of one answer or one agent run, with those of each host together. Its leaks to each domain stand apart. */
export interface Group {
  key: string;
  site: string;
  items: Items;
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
function groupBy(items: readonly PendingItem[], keyOf: (item: PendingItem) => string): Items[] {
  const lists = new Map<string, Items>();
  for (const item of items) {
    const list = lists.get(keyOf(item));
    if (list) list.push(item);
    else lists.set(keyOf(item), [item]);
  }
  return [...lists.values()];
}

/** The place of the first test that one of the items passes. */
function rankOf(items: readonly PendingItem[], tests: Test[]): number {
  const index = tests.findIndex((test) => items.some(test));
  return index < 0 ? tests.length : index;
}

/** Takes items oldest first, and gives the most urgent group first, then the newest. */
export function groupItems(items: readonly PendingItem[], focus: Focus = {}): Group[] {
  const chosen: Test = (item) => item.key === focus.key;
  const onTab: Test = (item) => focus.tabId !== undefined && item.tabId === focus.tabId;
  const ofGroups: Test[] = [
    chosen,
    isHeld,
    (item) => onTab(item) && isStoppedLeak(item),
    onTab,
    isStoppedLeak,
  ];
  const ofItems: Test[] = [chosen, isHeld, (item) => item.findings.length > 0];
  return groupBy(items, cardKey)
    .reverse()
    .sort((a, b) => rankOf(a, ofGroups) - rankOf(b, ofGroups))
    .map((answer) => {
      const [first] = answer.sort((a, b) => rankOf([a], ofItems) - rankOf([b], ofItems));
      const byHost = groupBy(answer, (item) => item.host).flat() as Items;
      return { key: cardKey(first), site: first.site, items: byHost, isIncident: isStoppedLeak(first) };
    });
}

/** The hosts of some items, the most requested first. */
export function countHosts(items: readonly PendingItem[]): { host: string; count: number }[] {
  return groupBy(items, (item) => item.host)
    .map((ofHost) => ({ host: ofHost[0].host, count: ofHost.length }))
    .sort((a, b) => b.count - a.count);
}
