import { type Digest, digestOf } from '../../policy/audit/activity-digest';
import { type ActivityRecord, isReadable } from '../../policy/audit/activity-entry';
import {
  type ActivityFilter,
  type ActivityRow,
  type ActivitySummary,
  isUnfiltered,
  matcherFor,
  type Run,
  rowOf,
  runsOf,
  summarise,
} from '../../policy/audit/activity-query';
import { reasonText, translated } from '../../protocol/phrases';
import { serially } from '../throttle';
import { readLog } from './activity-database';
import type { ActivityLog } from './activity-log';

/** Small enough that requests are judged between two reads without a noticeable wait. */
const READ_AT_ONCE = 1_000;
const FORGET_AFTER_MS = 5 * 60_000;

/** A record is found by the words on the screen, as well as by the English that it holds. */
function searchableRow(record: ActivityRecord): ActivityRow {
  const { entry } = record;
  const row = rowOf(record);
  const shown =
    entry.kind === 'change' ? [translated('change', entry.summary)] : entry.findings.map(reasonText);
  for (const text of shown.map((each) => each.toLowerCase()))
    if (!row.text.includes(text)) row.text += ` ${text}`;
  return row;
}

/** Filters the log through an index in memory, which exists only while someone is looking. */
export class ActivitySearch {
  private rows: ActivityRow[] = [];
  private lastRead = 0;
  private readonly inTurn = serially();
  private forgetting?: ReturnType<typeof setTimeout>;

  constructor(private readonly log: ActivityLog) {}

  async find(filter: ActivityFilter): Promise<Run[]> {
    if (!isUnfiltered(filter)) return runsOf(await this.matching(filter));
    // The newest records can be shown at once, while the index is still being read.
    await this.log.flush();
    const { after, head } = (await readLog(await this.log.database(), 0, 0)).state;
    return head.seq > after.seq ? [[head.seq, after.seq + 1]] : [];
  }

  async summarise(filter: ActivityFilter): Promise<ActivitySummary & { sites: string[] }> {
    const now = new Date();
    const summary = summarise(await this.matching(filter), now.getTime(), -now.getTimezoneOffset() * 60_000);
    const sites = new Set<string>();
    for (const { site } of this.rows) if (site) sites.add(site);
    return { ...summary, sites: [...sites].sort() };
  }

  async digest(hours: number): Promise<Digest> {
    return digestOf(await this.matching({ hours }));
  }

  private async matching(filter: ActivityFilter): Promise<ActivityRow[]> {
    clearTimeout(this.forgetting);
    this.forgetting = setTimeout(() => this.forget(), FORGET_AFTER_MS);
    await this.inTurn(() => this.catchUp());
    return this.rows.filter(matcherFor(filter, Date.now()));
  }

  private forget(): void {
    this.rows = [];
    this.lastRead = 0;
  }

  private async catchUp(): Promise<void> {
    await this.log.flush();
    const database = await this.log.database();
    for (let first = true; ; first = false) {
      const { state, records } = await readLog(database, this.lastRead + 1, READ_AT_ONCE);
      // The database was deleted and begun again.
      if (first && state.head.seq < this.lastRead) {
        this.forget();
        continue;
      }
      const kept = this.rows.findIndex((row) => row.seq > state.after.seq);
      this.rows.splice(0, kept < 0 ? this.rows.length : kept);
      for (const record of records) if (isReadable(record)) this.rows.push(searchableRow(record));
      this.lastRead = records.at(-1)?.seq ?? this.lastRead;
      if (records.length < READ_AT_ONCE) return;
    }
  }
}
