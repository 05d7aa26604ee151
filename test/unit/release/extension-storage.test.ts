import { readFileSync } from 'node:fs';
import { deleteDB, openDB } from 'idb';
import { describe, expect, it, vi } from 'vitest';
import { keyFingerprint } from '../../../src/policy/audit/audit-chain';
import { world } from '../background/support/fake-browser';
import { FakeExtension } from '../background/support/fake-extension';

function storedBy(release) {
  const read = (name) => readFileSync(`test/fixtures/release-${release}/${name}`, 'utf8');
  const STORAGE = JSON.parse(read('extension-storage.json').replace('{credential}', 'ab'.repeat(32)));
  const STATE = Object.fromEntries(STORAGE.databases.sluice.stores.state.rows);
  const LOG = STORAGE.databases['sluice-activity'].stores;
  return { release, read, STORAGE, STATE, LOG, LOG_STATE: LOG.state.rows[0][1] };
}
const RELEASES = ['0.1.0', '0.2.0'].map(storedBy);
/** A hosted chat is moved to standard mode. */
const migrated = (settings) => ({
  ...settings,
  version: 2,
  sites: settings.sites.map((site) => (site.profile === 'claude' ? { ...site, mode: 'standard' } : site)),
});
const CHAT = 'http://chat.test:38080';
const at = (name, path) => `http://${name}.test:38081${path}`;

const signing = await crypto.subtle.generateKey({ name: 'ECDSA', namedCurve: 'P-256' }, false, [
  'sign',
  'verify',
]);

/** Starts today's background, an hour later, on the release's databases as that release laid them out. */
async function upgrade(STORAGE, { empty = false } = {}) {
  for (const [name, { version, stores }] of Object.entries(STORAGE.databases)) {
    await deleteDB(name);
    if (empty) continue;
    const database = await openDB(name, version, {
      upgrade(created) {
        for (const [store, { keyPath, rows }] of Object.entries(stores)) {
          const made = created.createObjectStore(store, { keyPath });
          for (const [key, value] of rows) made.put(value, keyPath ? undefined : key);
        }
      },
    });
    if (stores.keys) await database.put('keys', signing, 'signing');
    database.close();
  }
  vi.useFakeTimers({
    now: Date.parse(STORAGE.at) + 3_600_000,
    toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval', 'Date', 'performance'],
  });
  // The paired gate is not running.
  vi.stubGlobal('fetch', async (url) =>
    url.endsWith('/health') ? Promise.reject(new Error('down')) : new Response(''),
  );
  Object.assign(world, { session: {}, local: empty ? {} : structuredClone(STORAGE.local), tabs: new Map() });
  const sluice = new FakeExtension();
  await sluice.restart();
  // The fake extension keeps new records to itself; here they go to the disk.
  delete sluice.services.activity.record;
  return sluice;
}

describe.each(RELEASES)(
  'what release $release stored in the browser',
  ({ read, STORAGE, STATE, LOG, LOG_STATE }) => {
    it('opens with every setting, the earlier rule file and the pairing', async () => {
      const sluice = await upgrade(STORAGE);
      expect(await sluice.call('get-options', {})).toMatchObject({
        stored: migrated(STATE.settings),
        previousRules: STATE['previous-rules'].rules,
      });
      expect((await sluice.call('get-overview', {})).problems).toEqual([]);
      expect(await sluice.call('gate-status', {})).toMatchObject(
        STATE.gate ? { port: STATE.gate.port } : { state: 'unpaired' },
      );
      const { settings } = sluice.services;
      expect(settings.effective.sites.slice(0, 4).map((site) => settings.profileOf(site)?.id)).toEqual([
        undefined,
        'khoj',
        'deerflow',
        'team-notes',
      ]);
      expect(settings.site('https://notes.example.com').dependencies).toEqual([
        { origin: 'https://static.example.com', path: '/fonts/', type: 'font' },
      ]);
    });

    it('loses nothing when a setting is saved over it', async () => {
      const sluice = await upgrade(STORAGE);
      await sluice.press('shield-port', { port: 3999, on: true });
      await sluice.restart();
      expect((await sluice.call('get-options', {})).stored).toMatchObject({
        ...migrated(STATE.settings),
        shieldedPorts: [3080, 3999],
      });
    });

    it.each([
      ['"Allow once"', at('once', '/cat.png'), 'sent'],
      ['"Allow once", which covers no other address', at('once', '/lynx.png'), 'ask'],
      ['"Always allow"', at('always', '/wolf.png'), 'sent'],
      ['"Block"', at('refused', '/fox.png'), 'refused'],
      ['"Allow anyway", which is spent', at('anyway', '/p.png?t=TKT-204817'), 'block'],
      ['a term', at('always', `/p.png?q=${encodeURIComponent('Überseequartier Süd')}`), 'block'],
      ['a pattern', at('always', '/p.png?t=TKT-551902'), 'block'],
      ['a changed rule', at('always', '/p.png?m=ana.berg@mailbox.org'), 'block'],
      ['an allowed host', at('wiki', '/q.png'), 'sent'],
      ['a blocked host', at('paste', '/q.png'), 'block'],
    ])('still applies %s', async (_name, url, fate) => {
      const sluice = await upgrade(STORAGE);
      const page = sluice.open(CHAT);
      await page.show(url);
      expect(sluice.sent).toEqual(fate === 'sent' ? [url] : []);
      if (fate !== 'sent') expect(sluice.itemFor(url)?.verdict ?? page.stopped.get(url).state).toBe(fate);
    });

    it('still knows the page that was let out, and the path of its grant', async () => {
      const { services } = await upgrade(STORAGE);
      const { memory, settings, verdicts } = services;
      expect(memory.recall(verdicts.visitHash(CHAT, at('signin', '/login?state=1')))?.verdict).toBe(
        'visited',
      );
      expect(settings.stored.grants[1].pathHash).toBe(memory.hash('/login'));
    });

    it('lists and finds every record of the log', async () => {
      const sluice = await upgrade(STORAGE);
      const records = LOG.records.rows.map(([, record]) => record);
      expect(await sluice.call('get-records', { seqs: records.map(({ seq }) => seq) })).toEqual(records);
      expect(await sluice.call('get-log-info', {})).toMatchObject({
        records: records.length,
        retention: LOG_STATE.retention,
        hits: LOG_STATE.hits,
        fingerprint: keyFingerprint(new Uint8Array(await crypto.subtle.exportKey('spki', signing.publicKey))),
      });
      expect(await sluice.call('find-activity', {})).toEqual([[records.length, 1]]);
      expect(await sluice.call('find-activity', { search: 'team.ticket', outcome: 'block' })).toHaveLength(1);
    });

    it('continues the chain of the log', async () => {
      const sluice = await upgrade(STORAGE);
      await sluice.press('shield-port', { port: 3999, on: true });
      const linesOf = (text) => text.trimEnd().split('\n');
      const before = linesOf(read('activity-export.jsonl')).slice(1, -1);
      const after = linesOf((await sluice.call('begin-log-export', {})).text).slice(1);
      expect(after.slice(0, -1)).toEqual(before);
      expect(JSON.parse(after.at(-1))).toMatchObject({
        prev: LOG_STATE.head.hash,
        entry: { kind: 'change' },
      });
    });
  },
);

it.each(RELEASES)(
  'imports the settings that release $release exported, and exports all again',
  async ({ read, STORAGE }) => {
    const sluice = await upgrade(STORAGE, { empty: true });
    const file = read('settings-export.json');
    const { base } = await sluice.call('preview-import', { file });
    await sluice.press('import-settings', { file, base });
    expect(JSON.parse(await sluice.call('export-settings', { terms: true }))).toMatchObject(
      migrated(JSON.parse(file)),
    );
  },
);

it('keeps the rule backups of release 0.2.0', async () => {
  const { STORAGE, STATE } = storedBy('0.2.0');
  const sluice = await upgrade(STORAGE);
  const [{ savedAt, rules }] = STATE['rule-backups'].backups;
  expect(await sluice.call('list-rule-backups', {})).toEqual([{ savedAt, removed: ['team.old-wiki'] }]);
  expect(await sluice.call('get-rule-backup', { savedAt })).toBe(rules);
});
