import type { Attempt } from '../../policy/judge';
import type { PendingItem } from '../../policy/pending-item';
import { Queue, type QueueEntry } from '../../policy/queue';
import { Signal } from '../signal';
import { SessionSlot } from '../storage/session-slot';

/**
 * How a request goes on once it is allowed: its `element` retries, the `page` sends what it has held back,
 * the `tab` repeats its navigation, a `new-tab` opens, or a `caller` in the background is told.
 */
export type Resume = 'element' | 'page' | 'tab' | 'new-tab' | 'caller';

/** A new image displaces only one that has waited this long, so that a storm does not churn the list. */
const STALE_MS = 60_000;

export type Cause = 'person' | 'timeout' | 'lockdown';
type Caller = (allowed: boolean, cause: Cause) => void;

export interface Entry extends QueueEntry {
  resume: Resume;
  /** Redacted for the log while the conversation is at hand. */
  destination: string;
  /** Without its body. Absent for a tool call. */
  request?: Attempt;
  firstUrl?: string;
  /** For `tab`: the page has stayed, and repeats the navigation itself. */
  pageKept?: boolean;
  /** The URLs inside the request that have no standing of their own. */
  unvouched?: string[];
  /** The conversation in which it was judged. */
  thread?: string;
  /** The keyed hash under which the answer is remembered. */
  hash?: string;
  /** A body or headers were judged with it, so the URL alone cannot be judged again. */
  hasPayload?: boolean;
  /** How many equal requests wait on this one item. */
  waiters: number;
  /** The window has opened for it by itself, which it does only once. */
  shown?: boolean;
}

/** The queue, kept in session storage so that it outlives the background. */
export class Waiting {
  readonly changed = new Signal();
  readonly ready: Promise<void>;
  private readonly queue = new Queue<Entry>();
  /** How many requests found no room, by tab. */
  private turnedAway: Record<number, { site: string; count: number }> = {};
  private readonly callers = new Map<string, Caller>();
  private readonly slot = new SessionSlot('waiting', () => ({
    entries: this.entries().filter((entry) => entry.resume !== 'caller'),
    turnedAway: this.turnedAway,
  }));

  constructor() {
    this.ready = this.slot.load().then((stored) => {
      for (const entry of stored?.entries ?? []) this.queue.put(entry);
      this.turnedAway = stored?.turnedAway ?? {};
    });
  }

  entries(): Entry[] {
    return this.queue.entries();
  }

  items(): PendingItem[] {
    return this.entries().map((entry) => entry.item);
  }

  get(key: string): Entry | undefined {
    return this.queue.get(key);
  }

  withIdentity(identity: string): Entry | undefined {
    return this.queue.withIdentity(identity);
  }

  overflow(): { site: string; count: number }[] {
    const bySite = new Map<string, number>();
    for (const { site, count } of Object.values(this.turnedAway))
      bySite.set(site, (bySite.get(site) ?? 0) + count);
    return [...bySite].map(([site, count]) => ({ site, count }));
  }

  /** Returns false when there is no room. The request then stays stopped, and is only counted. */
  put(entry: Entry): boolean {
    const { key, tabId, site, channel, heldUntil } = entry.item;
    const isNew = this.queue.get(key) === undefined;
    if (isNew && !this.queue.hasRoom(tabId)) this.makeRoom(tabId, heldUntil === undefined ? STALE_MS : 0);
    // Not even a storm of held requests may crowd out the link that the person has just clicked.
    const fits = !isNew || this.queue.hasRoom(tabId) || channel === 'link';
    if (fits) {
      this.queue.put(entry);
      this.touch();
    } else this.countTurnedAway(site, tabId ?? -1);
    return fits;
  }

  /**
   * Queues an item for a caller in the background, such as the gate, which also logs what becomes of it.
   * Nothing is remembered about the answer. Returns the item's key, or undefined when there is no room.
   */
  putForCaller(item: Omit<PendingItem, 'id' | 'key' | 'changedAt'>, onAnswer: Caller): string | undefined {
    const key = crypto.randomUUID();
    const whole = { ...item, key, id: crypto.randomUUID(), changedAt: Date.now() };
    if (!this.put({ item: whole, identity: key, resume: 'caller', destination: '', waiters: 1 }))
      return undefined;
    this.callers.set(key, onAnswer);
    return key;
  }

  /** Removes an entry, and returns the function that its caller left, if it has one. */
  take(key: string): Caller | undefined {
    const caller = this.callers.get(key);
    this.callers.delete(key);
    if (this.queue.remove(key)) this.touch();
    return caller;
  }

  countTurnedAway(site: string, tabId: number): void {
    this.turnedAway[tabId] = { site, count: (this.turnedAway[tabId]?.count ?? 0) + 1 };
    this.touch();
  }

  resetOverflow(matches: (tabId: number, site: string) => boolean): void {
    for (const [tabId, { site }] of Object.entries(this.turnedAway)) {
      if (!matches(Number(tabId), site)) continue;
      delete this.turnedAway[Number(tabId)];
      this.touch();
    }
  }

  /** An image can wait outside the queue: its Review button asks for it again. */
  private makeRoom(tabId: number | undefined, minimumAge: number): void {
    const ownTabOnly = this.queue.isTabFull(tabId);
    const oldest = this.entries().find(
      ({ item, resume }) => resume === 'element' && (!ownTabOnly || item.tabId === tabId),
    );
    if (!oldest || Date.now() - oldest.item.changedAt < minimumAge) return;
    this.queue.remove(oldest.item.key);
    this.countTurnedAway(oldest.item.site, oldest.item.tabId ?? -1);
  }

  private touch(): void {
    this.slot.save();
    void this.changed.emit();
  }
}
