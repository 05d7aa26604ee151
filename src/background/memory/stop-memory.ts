import * as v from 'valibot';
import { VERDICTS } from '../../engine/evidence';
import { RecentMap } from '../../engine/recent-map';
import type { EarlierStop } from '../../policy/verdict/precedence';
import { readValidState, writeState } from '../storage/state-database';
import { throttle } from '../throttle';

const RECORD = 'stops';
/** Apart from the answers, so that a storm of leaks pushes none of those out. */
const CAPACITY = 20_000;

const StopSchema = v.object({
  site: v.string(),
  fallback: v.picklist(VERDICTS),
  isOverlap: v.optional(v.boolean()),
});
type Stop = EarlierStop & { site: string };

const RecordSchema = v.object({ version: v.literal(1), stops: v.array(v.tuple([v.string(), StopSchema])) });

/** The requests that evidence or the person has stopped, by a keyed hash. They outlive the conversation's text. */
export class StopMemory {
  private readonly stored = new RecentMap<string, Stop>(CAPACITY);
  /** Those of private windows. */
  private readonly unstored = new RecentMap<string, Stop>(CAPACITY);
  private readonly saveSoon = throttle(
    () => writeState(RECORD, { version: 1, stops: [...this.stored] }),
    500,
  );
  readonly ready: Promise<void> = this.load();

  recall(hash: string, incognito = false): Stop | undefined {
    return (incognito ? this.unstored.get(hash) : undefined) ?? this.stored.get(hash);
  }

  /** A stop is never weakened. */
  remember(hash: string, stop: Stop, incognito = false): void {
    const known = this.recall(hash, incognito);
    if (known && VERDICTS.indexOf(known.fallback) >= VERDICTS.indexOf(stop.fallback)) return;
    (incognito ? this.unstored : this.stored).set(hash, stop);
    if (!incognito) this.saveSoon();
  }

  forgetSite(origin: string): void {
    for (const stops of [this.stored, this.unstored])
      for (const [hash, { site }] of stops) if (site === origin) stops.delete(hash);
    this.saveSoon();
  }

  private async load(): Promise<void> {
    const record = await readValidState(RECORD, RecordSchema);
    for (const [hash, stop] of record?.stops ?? []) this.stored.set(hash, stop);
  }
}
