import 'fake-indexeddb/auto';
import { IDBFactory } from 'fake-indexeddb';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { readLog } from '../../../src/background/activity/activity-database';
import { ActivityLog } from '../../../src/background/activity/activity-log';
import { ActivitySearch } from '../../../src/background/activity/activity-search';
import {
  beginExport,
  continueExport,
  signingFingerprint,
} from '../../../src/background/activity/signed-export';
import { seqsOf } from '../../../src/policy/audit/activity-query';
import { AuditVerifier } from '../../../src/policy/audit/audit-verifier';
import { decision, finding } from './entries';

vi.mock('webextension-polyfill', () => ({ default: { i18n: { getMessage: () => '' } } }));

const DAY_MS = 86_400_000;
let log: ActivityLog;

beforeEach(() => {
  globalThis.indexedDB = new IDBFactory();
  vi.useFakeTimers({ toFake: ['Date', 'setTimeout', 'clearTimeout'] });
  log = new ActivityLog();
});
afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

async function write(count, fields = {}, to = log) {
  for (let n = 0; n < count; n++) to.record(decision(fields));
  await to.flush();
}

const read = async () => readLog(await log.database(), 0, 10_000);

async function verifiedExport() {
  const database = await log.database();
  let { text, rest, seal } = await beginExport(database);
  while (rest) {
    const part = await continueExport(database, rest.from, rest.to);
    text += part.text;
    rest = part.rest;
  }
  const verifier = new AuditVerifier();
  for (const line of (text + seal).split('\n')) verifier.push(line);
  return verifier.finish();
}

test('the chain goes on after a restart, and across two writers', async () => {
  await write(3);
  await Promise.all([write(4, {}, new ActivityLog()), write(5)]);
  expect((await verifiedExport()).head.seq).toBe(12);
});

test('it writes by itself, once for a batch', async () => {
  const written = vi.fn();
  const done = new Promise((resolve) => log.written.add(resolve));
  log.written.add(written);
  for (let n = 0; n < 50; n++) log.record(decision());
  vi.advanceTimersToNextTimer();
  await done;
  expect((await read()).records).toHaveLength(50);
  expect(written).toHaveBeenCalledTimes(1);
});

test('it prunes by number and by age, and what stays still verifies', async () => {
  await write(150);
  await log.setRetention({ days: 10, records: 100 });
  expect(await verifiedExport()).toMatchObject({ header: { after: { seq: 51 } }, head: { seq: 151 } });
  vi.setSystemTime(Date.now() + 6 * DAY_MS);
  await write(7);
  vi.setSystemTime(Date.now() + 6 * DAY_MS);
  await log.prune();
  expect((await read()).records).toHaveLength(7);
  expect((await verifiedExport()).header.after.seq).toBe(151);
});

test('clearing leaves a record of itself', async () => {
  await write(5, { findings: [finding('a')] });
  await log.clear();
  const { records, state } = await read();
  expect(records).toMatchObject([{ seq: 6, entry: { summary: 'Cleared the activity log' } }]);
  expect(state.hits).toEqual([]);
  expect((await verifiedExport()).head.seq).toBe(6);
});

test.each([1, 3, 5])('record %i, deleted from the database, is missing from a later export', async (seq) => {
  await write(5);
  await (await log.database()).delete('records', seq);
  await expect(verifiedExport()).rejects.toThrow(`record ${seq} was removed`);
});

test('a damaged state does not restart the numbers', async () => {
  await write(3);
  await (await log.database()).put('state', 'junk', 'state');
  await write(1);
  expect((await verifiedExport()).head.seq).toBe(4);
});

test('a damaged record hides no other, and fails the export', async () => {
  await write(3);
  const { records } = await read();
  await (await log.database()).put('records', { ...records[1], entry: null });
  expect(await new ActivitySearch(log).find({ search: 'example' })).toEqual([
    [3, 3],
    [1, 1],
  ]);
  await expect(verifiedExport()).rejects.toThrow('record 2 was edited');
});

test('only known fields are stored, and long texts are cut', async () => {
  await write(1, { views: [{ text: 'in the clear' }], destination: 'x'.repeat(100_000) });
  const stored = JSON.stringify((await read()).records);
  expect(stored).not.toContain('in the clear');
  expect(stored.length).toBeLessThan(1500);
});

test('a full disk is reported, and nothing queued is lost', async () => {
  const errors = [];
  log.failed.add((error) => errors.push(error.message));
  const put = vi.spyOn(IDBObjectStore.prototype, 'put').mockImplementation(() => {
    throw new DOMException('', 'QuotaExceededError');
  });
  await write(2);
  expect(errors).toEqual(['storage is full']);
  put.mockRestore();
  await write(1);
  expect((await verifiedExport()).head.seq).toBe(3);
});

test('past its bound the queue counts what it drops, and still takes a change', async () => {
  log.record(undefined);
  for (let n = 0; n < 5020; n++) log.record(decision());
  log.record({ kind: 'change', summary: 'Mode loosened' });
  await log.flush();
  const summaries = (await read()).records.flatMap(({ entry }) => entry.summary ?? []);
  expect(summaries).toEqual([expect.stringContaining('21 entries were not recorded'), 'Mode loosened']);
  expect((await verifiedExport()).head.seq).toBe(5002);
}, 60_000);

test('hits count each decision once for a rule, and a storm in full', async () => {
  await write(2, { findings: [finding('a'), finding('a'), finding('b')] });
  await write(1, { findings: [finding('a')], count: 40 });
  expect(Object.fromEntries((await read()).state.hits)).toEqual({ a: 42, b: 2 });
});

test('the signing key is made once and cannot be read', async () => {
  const database = await log.database();
  const fingerprints = await Promise.all([signingFingerprint(database), signingFingerprint(database)]);
  expect(new Set([...fingerprints, await signingFingerprint(database)]).size).toBe(1);
  const { privateKey } = await database.get('keys', 'signing');
  await expect(crypto.subtle.exportKey('jwk', privateKey)).rejects.toThrow();
});

test('a search follows new and pruned records', async () => {
  const search = new ActivitySearch(log);
  const blocked = async () => seqsOf(await search.find({ outcome: 'block', search: 'EXAMPLE.net key' }));
  const block = { verdict: 'block', findings: [finding('a')] };
  await write(2, block);
  await write(100);
  expect(await blocked()).toEqual([2, 1]);
  await write(1, block);
  expect(await blocked()).toEqual([103, 2, 1]);
  await log.setRetention({ days: 1, records: 100 });
  expect(await blocked()).toEqual([103]);
  expect(await search.find({})).toEqual([[104, 5]]);
  expect((await search.summarise({})).totals).toEqual({ allow: 0, ask: 98, block: 1 });
});
