import { type ActivityEntry, boundedEntry } from '../../policy/audit/activity-entry';
import { maskedEntry } from '../../policy/audit/activity-masking';
import type { Retention } from '../../policy/audit/retention';
import { messageOf } from '../../policy/explain-issues';
import { Signal } from '../signal';
import { serially } from '../throttle';
import { activityDatabase, type LogUpdate, type TimedEntry, updateLog } from './activity-database';

/** Long enough that the write does not compete with the loads that were just released. */
const BATCH_DELAY_MS = 400;
const RETRY_DELAY_MS = 5_000;
/** Hashing a batch holds the thread that also judges requests. */
const MAX_BATCH = 250;
const MAX_QUEUED = 5_000;

/**
 * Writes the hash-chained log. It masks protected terms. Callers redact secrets and conversation text, and send
 * nothing from a private window.
 */
export class ActivityLog {
  readonly written = new Signal();
  /** Storage is full or damaged. The entries stay queued and are tried again. */
  readonly failed = new Signal<[error: Error]>();
  readonly database = activityDatabase();
  private readonly queue: TimedEntry[] = [];
  private dropped = 0;
  private mask = (text: string): string => text;
  private timer?: ReturnType<typeof setTimeout>;
  private readonly inTurn = serially();

  /** Sets how protected terms are masked in every entry from now on. */
  maskWith(mask: (text: string) => string): void {
    this.mask = mask;
  }

  /** Never throws and never waits. */
  record(entry: ActivityEntry): void {
    try {
      // A storm of requests must not push out the record of a changed setting.
      const room = entry.kind === 'change' ? 2 * MAX_QUEUED : MAX_QUEUED;
      if (this.queue.length < room)
        this.queue.push({ entry: boundedEntry(maskedEntry(entry, this.mask)), at: Date.now() });
      else this.dropped++;
    } catch {
      this.dropped++;
    }
    this.schedule(BATCH_DELAY_MS);
  }

  /** Resolves when what is queued has been written, or has failed and been reported. */
  flush(): Promise<void> {
    return this.inTurn(async () => {
      for (let left = this.queue.length; left > 0 || this.dropped > 0; left -= MAX_BATCH) {
        await this.writeBatch();
      }
    }).catch(() => this.schedule(RETRY_DELAY_MS));
  }

  /** Prunes what has expired while nothing was being written. */
  prune(): Promise<void> {
    return this.inTurn(async () => updateLog(await this.database(), { entries: [] }, Date.now()));
  }

  setRetention(retention: Retention): Promise<void> {
    const summary = `Activity is now kept for ${retention.days} days, up to ${retention.records} records`;
    return this.change(summary, { retention });
  }

  /** The chain goes on from where it was, with a record of the clearing. */
  clear(): Promise<void> {
    return this.change('Cleared the activity log', { clear: true });
  }

  private async change(summary: string, update: Omit<LogUpdate, 'entries'>): Promise<void> {
    await this.flush();
    const entries: TimedEntry[] = [{ entry: { kind: 'change', summary }, at: Date.now() }];
    await this.inTurn(() => this.write({ ...update, entries }));
  }

  private async writeBatch(): Promise<void> {
    const entries = this.queue.slice(0, MAX_BATCH);
    const taken = entries.length;
    const { dropped } = this;
    if (dropped > 0) {
      const summary = `${dropped} entries were not recorded, because the log could not keep up`;
      entries.push({ entry: { kind: 'change', summary }, at: entries.at(-1)?.at ?? Date.now() });
    }
    await this.write({ entries });
    this.queue.splice(0, taken);
    this.dropped -= dropped;
  }

  private async write(update: LogUpdate): Promise<void> {
    try {
      await updateLog(await this.database(), update, Date.now());
    } catch (cause) {
      const full = cause instanceof Error && cause.name === 'QuotaExceededError';
      const error = new Error(full ? 'storage is full' : messageOf(cause), { cause });
      void this.failed.emit(error);
      throw error;
    }
    void this.written.emit();
  }

  private schedule(delay: number): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      void this.flush();
    }, delay);
  }
}
