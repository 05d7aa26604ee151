import { DATABASE_NAME } from '../../../src/background/activity/activity-database';
import { linkOf, nextRecord } from '../../../src/policy/audit/audit-chain';
import { getLogInfo } from '../../../src/protocol/options-routes';
import type { TestBrowser } from '../../harness';

/** Runs in the extension. Without `records` it only reads the state. */
async function append({ name, records, count }) {
  const done = (request, event = 'success') =>
    new Promise((resolve) => request.addEventListener(event, () => resolve(request.result)));
  const database = await done(indexedDB.open(name));
  const transaction = database.transaction(['records', 'state'], 'readwrite', { durability: 'relaxed' });
  const state = await done(transaction.objectStore('state').get('state'));
  const store = transaction.objectStore('records');
  for (let n = 0; n < count; n++) {
    const record = { ...records[n % records.length], seq: state.head.seq + 1 };
    store.put(record);
    state.head = { seq: record.seq, hash: record.hash };
  }
  transaction.objectStore('state').put(state, 'state');
  await done(transaction, 'complete');
  database.close();
  return state.head;
}

/** Appends `count` records, taking the entries in turn. Unchained ones repeat their hashes, which is quicker. */
export async function seedLog(
  browser: TestBrowser,
  count: number,
  entries: unknown[],
  { chained = true } = {},
) {
  await browser.sluice.call(getLogInfo, {});
  let head = await browser.inExtension(append, { name: DATABASE_NAME, records: [], count: 0 });
  const records = Array.from({ length: chained ? count : entries.length }, (_, n) => {
    const record = nextRecord(head, entries[n % entries.length], Date.now());
    head = linkOf(record);
    return record;
  });
  await browser.inExtension(append, { name: DATABASE_NAME, records, count });
}
