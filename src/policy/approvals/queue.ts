import type { PendingItem } from './pending-item';

const MAX_PER_TAB = 200;
const MAX_ITEMS = 600;
/** Keeps the queue within the quota of session storage. */
const MAX_CHARS = 2_000_000;

export interface QueueEntry {
  item: PendingItem;
  /** Equal for repeats of one request, which make one item. */
  identity: string;
}

/** What waits for the person, oldest first. It is bounded, and counts what it turns away. */
export class Queue<Entry extends QueueEntry> {
  private readonly byKey = new Map<string, { entry: Entry; size: number }>();
  private readonly keyByIdentity = new Map<string, string>();
  private readonly perTab = new Map<number | undefined, number>();
  private chars = 0;

  entries(): Entry[] {
    return [...this.byKey.values()].map(({ entry }) => entry);
  }

  get(key: string): Entry | undefined {
    return this.byKey.get(key)?.entry;
  }

  withIdentity(identity: string): Entry | undefined {
    return this.get(this.keyByIdentity.get(identity) ?? '');
  }

  isTabFull(tabId: number | undefined): boolean {
    return (this.perTab.get(tabId) ?? 0) >= MAX_PER_TAB;
  }

  hasRoom(tabId: number | undefined): boolean {
    return this.byKey.size < MAX_ITEMS && this.chars < MAX_CHARS && !this.isTabFull(tabId);
  }

  /** Adds the entry, or replaces the one with its key in place. */
  put(entry: Entry): void {
    this.uncount(entry.item.key);
    const size = JSON.stringify(entry).length;
    this.byKey.set(entry.item.key, { entry, size });
    this.keyByIdentity.set(entry.identity, entry.item.key);
    this.perTab.set(entry.item.tabId, (this.perTab.get(entry.item.tabId) ?? 0) + 1);
    this.chars += size;
  }

  remove(key: string): boolean {
    this.uncount(key);
    return this.byKey.delete(key);
  }

  private uncount(key: string): void {
    const known = this.byKey.get(key);
    if (!known) return;
    const { item, identity } = known.entry;
    if (this.keyByIdentity.get(identity) === key) this.keyByIdentity.delete(identity);
    const left = (this.perTab.get(item.tabId) ?? 1) - 1;
    if (left > 0) this.perTab.set(item.tabId, left);
    else this.perTab.delete(item.tabId);
    this.chars -= known.size;
  }
}
