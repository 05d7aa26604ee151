import type { PendingItem } from '../../policy/approvals/pending-item';
import { Queue } from '../../policy/approvals/queue';
import type { LoggedAnswer } from '../../policy/audit/activity-entry';
import type { Decision } from '../../policy/verdict/decision';
import type { DecisionLog } from '../activity/decision-log';
import type { Conversations } from '../conversations/conversations';
import { Signal } from '../signal';
import { SessionSlot } from '../storage/session-slot';
import type { CallEntry, Entry, RequestEntry } from './entries';
import { withoutLastingAnswers } from './entry-of';

/** A new image displaces only one that has waited this long, so that a storm does not churn the list. */
const STALE_MS = 60_000;

export interface Resolution extends Partial<Pick<Decision, 'score' | 'findings'>> {
  verdict: 'allow' | 'block';
  basis: Decision['basis'];
  answer?: LoggedAnswer;
  undoId?: string;
}

/** With `withdrawn`, nobody wants the request any more. It stays unsent, and the log has its stop already. */
export type Ending = Resolution | 'withdrawn';

/** Carries out how a request ends. */
interface Delivery {
  resume(entry: RequestEntry, basis: Decision['basis']): Promise<void>;
  refuse(entry: RequestEntry, basis: Decision['basis']): void;
}

/** What waits for the person. It is kept in session storage, and an item leaves it only through `close`. */
export class PendingQueue {
  readonly changed = new Signal();
  readonly ready: Promise<void>;
  private readonly list = new Queue<Entry>();
  /** The keys of the items that are being answered, which nothing else may touch. */
  private readonly claimed = new Set<string>();
  /** How many requests found no room, by tab. */
  private turnedAway: Record<number, { site: string; count: number }> = {};
  private readonly slot = new SessionSlot('waiting', () => ({
    entries: this.requests(),
    turnedAway: this.turnedAway,
  }));

  constructor(
    private readonly needs: { delivery: Delivery; log: DecisionLog; conversations: Conversations },
  ) {
    needs.conversations.leaked.add(() => {
      for (const entry of this.entries()) if (this.offersTooMuch(entry)) this.put(entry);
    });
    this.ready = this.slot.load().then((stored) => {
      for (const entry of stored?.entries ?? []) this.list.put(entry);
      this.turnedAway = stored?.turnedAway ?? {};
    });
  }

  entries(): Entry[] {
    return this.list.entries().filter(({ item }) => !this.claimed.has(item.key));
  }

  requests(): RequestEntry[] {
    return this.entries().filter((entry) => entry.kind === 'request');
  }

  items(): PendingItem[] {
    return this.entries().map((entry) => entry.item);
  }

  get(key: string): Entry | undefined {
    return this.claimed.has(key) ? undefined : this.list.get(key);
  }

  withIdentity(identity: string): RequestEntry | undefined {
    const entry = this.get(this.list.withIdentity(identity)?.item.key ?? '');
    return entry?.kind === 'request' ? entry : undefined;
  }

  overflow(): { site: string; count: number }[] {
    const bySite = new Map<string, number>();
    for (const { site, count } of Object.values(this.turnedAway))
      bySite.set(site, (bySite.get(site) ?? 0) + count);
    return [...bySite].map(([site, count]) => ({ site, count }));
  }

  /** Adds an entry or changes it. Returns false when there is no room: it then stays stopped, and is only counted. */
  put(entry: Entry): boolean {
    const { key, tabId, site, channel, heldUntil } = entry.item;
    const isNew = this.list.get(key) === undefined;
    if (isNew && !this.list.hasRoom(tabId)) this.makeRoom(tabId, heldUntil === undefined ? STALE_MS : 0);
    // Not even a storm of held requests may crowd out the link that the person has just clicked.
    const fits = !isNew || this.list.hasRoom(tabId) || channel === 'link';
    if (fits) {
      this.list.put(
        this.offersTooMuch(entry) ? { ...entry, item: withoutLastingAnswers(entry.item, 'leak') } : entry,
      );
      this.touch();
    } else this.countTurnedAway(site, tabId ?? -1);
    return fits;
  }

  /** Returns the key of the call's item, or undefined when there is no room. */
  putCall(
    item: Omit<PendingItem, 'id' | 'key' | 'changedAt'>,
    thread: string | undefined,
    onAnswer: CallEntry['onAnswer'],
  ): string | undefined {
    const key = crypto.randomUUID();
    const whole = { ...item, key, id: crypto.randomUUID(), changedAt: Date.now() };
    return this.put({ kind: 'call', item: whole, identity: key, thread, onAnswer }) ? key : undefined;
  }

  /** Keeps these entries from everyone else while `answer` runs. Those that it does not close wait on. */
  async claim(entries: readonly Entry[], answer: () => Promise<void>): Promise<void> {
    for (const { item } of entries) this.claimed.add(item.key);
    try {
      await answer();
    } finally {
      for (const { item } of entries) this.claimed.delete(item.key);
      this.touch();
    }
  }

  /** The one way out. It logs the end and tells the page or the gate. If a release fails, the entry waits on. */
  async close(key: string, ending: Ending): Promise<void> {
    const entry = this.list.get(key);
    if (!entry) return;
    const { delivery, log } = this.needs;
    this.list.remove(key);
    this.touch();
    if (ending === 'withdrawn') {
      if (entry.kind === 'request' && entry.resume === 'page') delivery.refuse(entry, entry.item.basis);
    } else if (entry.kind === 'call')
      entry.onAnswer(ending.verdict === 'allow', ending.basis, {
        answer: ending.answer,
        undoId: ending.undoId,
      });
    else {
      if (ending.verdict === 'block') delivery.refuse(entry, ending.basis);
      else
        await delivery.resume(entry, ending.basis).catch((error) => {
          this.put(entry);
          throw error;
        });
      log.record({ ...entry.item, ...ending, destination: () => entry.destination });
    }
  }

  withdraw(key: string): void {
    if (!this.claimed.has(key)) void this.close(key, 'withdrawn');
  }

  /** An equal request has joined the entry, or has been given up. The entry goes with the last one. */
  countWaiters(entry: RequestEntry, change: 1 | -1): void {
    entry.waiters += change;
    if (entry.waiters > 0) this.slot.save();
    else this.withdraw(entry.item.key);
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

  /** A conversation that has tried a leak gets no lasting answer, but to the question about its server. */
  private offersTooMuch({ item, thread }: Entry): boolean {
    const mayLast = !item.server && (item.grantOrigins.length > 0 || !!item.scopes?.length);
    return (
      mayLast && thread !== undefined && this.needs.conversations.hasTriedLeak({ site: item.site, thread })
    );
  }

  /** An image can wait outside the queue: its Review button asks for it again. */
  private makeRoom(tabId: number | undefined, minimumAge: number): void {
    const ownTabOnly = this.list.isTabFull(tabId);
    const oldest = this.requests().find(
      ({ item, resume }) => resume === 'element' && (!ownTabOnly || item.tabId === tabId),
    );
    if (!oldest || Date.now() - oldest.item.changedAt < minimumAge) return;
    this.withdraw(oldest.item.key);
    this.countTurnedAway(oldest.item.site, oldest.item.tabId ?? -1);
  }

  private touch(): void {
    this.slot.save();
    void this.changed.emit();
  }
}
