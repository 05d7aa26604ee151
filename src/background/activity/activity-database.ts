import type { DBSchema, IDBPDatabase, IDBPTransaction } from 'idb';
import * as v from 'valibot';
import { type ActivityEntry, type ActivityRecord, isReadable } from '../../policy/audit/activity-entry';
import { CHAIN_START, type ChainLink, linkOf, nextRecord } from '../../policy/audit/audit-chain';
import { LinkSchema } from '../../policy/audit/audit-verifier';
import { DEFAULT_RETENTION, type Retention, RetentionSchema } from '../../policy/audit/retention';
import { reopening } from '../storage/reopening';

export const DATABASE_NAME = 'sluice-activity';
const DATABASE_VERSION = 1;

const DAY_MS = 24 * 60 * 60 * 1000;

const StateSchema = v.object({
  /** The last record that was pruned. */
  after: LinkSchema,
  /** The last record that was written. Kept apart from the records, so that losing the newest shows. */
  head: LinkSchema,
  retention: RetentionSchema,
  /** How many decisions each rule has found evidence in. Pruning does not lower them. */
  hits: v.array(v.tuple([v.string(), v.number()])),
});
export type LogState = v.InferOutput<typeof StateSchema>;

interface Schema extends DBSchema {
  records: { key: number; value: ActivityRecord };
  state: { key: 'state'; value: LogState };
  keys: { key: 'signing'; value: CryptoKeyPair };
}
export type ActivityDatabase = IDBPDatabase<Schema>;
type Transaction<Mode extends IDBTransactionMode> = IDBPTransaction<Schema, ('records' | 'state')[], Mode>;

export interface TimedEntry {
  entry: ActivityEntry;
  at: number;
}

export interface LogUpdate {
  entries: readonly TimedEntry[];
  retention?: Retention;
  /** Prunes every record that is there, before the entries are added. */
  clear?: boolean;
}

export function activityDatabase(): () => Promise<ActivityDatabase> {
  return reopening<Schema>(DATABASE_NAME, DATABASE_VERSION, (created) => {
    created.createObjectStore('records', { keyPath: 'seq' });
    created.createObjectStore('state');
    created.createObjectStore('keys');
  });
}

/** Appends and prunes in one transaction, so the chain never has a half-written end. */
export async function updateLog(database: ActivityDatabase, update: LogUpdate, now: number): Promise<void> {
  const transaction = database.transaction(['records', 'state'], 'readwrite');
  const write = async (): Promise<void> => {
    const records = transaction.objectStore('records');
    const state = await readState(transaction);
    if (update.retention) state.retention = update.retention;
    if (update.clear) {
      await records.clear();
      state.after = state.head;
      state.hits = [];
    }
    const hits = new Map(state.hits);
    const writes = update.entries.map(({ entry, at }) => {
      const record = nextRecord(state.head, entry, at);
      state.head = linkOf(record);
      if (entry.kind === 'decision') {
        for (const rule of new Set(entry.findings.map((finding) => finding.rule))) {
          hits.set(rule, (hits.get(rule) ?? 0) + (entry.count ?? 1));
        }
      }
      return records.put(record);
    });
    await Promise.all(writes);
    const after = await prune(transaction, state, now);
    await transaction.objectStore('state').put({ ...state, after, hits: [...hits] }, 'state');
  };
  await Promise.all([
    write().catch((error: unknown) => {
      if (!transaction.error) transaction.abort();
      throw error;
    }),
    transaction.done,
  ]);
}

/** The state, and up to `count` records from number `from` on, as of one moment. */
export async function readLog(
  database: ActivityDatabase,
  from: number,
  count: number,
): Promise<{ state: LogState; records: ActivityRecord[] }> {
  const transaction = database.transaction(['records', 'state']);
  const state = await readState(transaction);
  const store = transaction.objectStore('records');
  return { state, records: count > 0 ? await store.getAll(IDBKeyRange.lowerBound(from), count) : [] };
}

export async function readRecords(database: ActivityDatabase, seqs: number[]): Promise<ActivityRecord[]> {
  const { store } = database.transaction('records');
  return (await Promise.all(seqs.map((seq) => store.get(seq)))).filter(isReadable);
}

async function readState(transaction: Transaction<'readonly' | 'readwrite'>): Promise<LogState> {
  const stored = await transaction.objectStore('state').get('state');
  if (v.is(StateSchema, stored)) return stored;
  // A new log, or a damaged state. Records that are missing from the start then stay missing to a verifier.
  const newest = await transaction.objectStore('records').openCursor(null, 'prev');
  const head = newest ? { seq: newest.key, hash: newest.value.hash } : CHAIN_START;
  return { after: CHAIN_START, head, retention: DEFAULT_RETENTION, hits: [] };
}

/** Returns the last record that is gone. */
async function prune(
  transaction: Transaction<'readwrite'>,
  state: LogState,
  now: number,
): Promise<ChainLink> {
  const records = transaction.objectStore('records');
  const cutoff = new Date(now - state.retention.days * DAY_MS).toISOString();
  let gone = Math.max(state.after.seq, state.head.seq - state.retention.records);
  const isExpired = async (seq: number): Promise<boolean> =>
    ((await records.get(IDBKeyRange.lowerBound(seq)))?.at ?? cutoff) < cutoff;
  if (await isExpired(gone + 1)) {
    // Times rise with the numbers, so bisection finds the newest expired record.
    for (let kept = state.head.seq + 1; kept - gone > 1; ) {
      const middle = Math.floor((gone + kept) / 2);
      if (await isExpired(middle)) gone = middle;
      else kept = middle;
    }
  }
  if (gone === state.after.seq) return state.after;
  const range = IDBKeyRange.upperBound(gone);
  const last = (await records.openCursor(range, 'prev'))?.value;
  await records.delete(range);
  return last ? linkOf(last) : state.after;
}
