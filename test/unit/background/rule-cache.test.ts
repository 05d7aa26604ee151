import 'fake-indexeddb/auto';
import { beforeEach, expect, it, vi } from 'vitest';
import { readState, writeState } from '../../../src/background/storage/state-database';
import { world } from './support/fake-browser';

const work = vi.hoisted(() => ({ parsed: 0, checked: 0, build: 'one' }));

vi.mock('webextension-polyfill', () => import('./support/fake-browser'));
vi.mock('virtual:sluice-rule-reader', () => ({
  get RULE_READER() {
    return work.build;
  },
}));
vi.mock('../../../src/engine/rules/read-yaml', async (original) => {
  const { readYaml } = await original();
  return {
    readYaml(...args) {
      work.parsed++;
      return readYaml(...args);
    },
  };
});
vi.mock('../../../src/engine/regex/extension-runner', async () => {
  const { Re2jsRunner } = await import('../../../src/engine/regex/re2js-runner');
  class Counting extends Re2jsRunner {
    fault(pattern) {
      work.checked++;
      return super.fault(pattern);
    }
  }
  return { startExtensionRunner: async () => new Counting() };
});

const RULES = `rules:
  - { id: ticket, reason: a ticket, keywords: tkt, pattern: 'TKT-\\d{4}', action: block }
  - { id: cdn, hosts: cdn.test, action: block }
  - { id: shape.sentence, enabled: false }
`;
const site = {
  origin: 'https://chat.test',
  dependencies: [{ origin: 'https://cdn.test', type: 'script', path: '/' }],
};
const store = (rules) => writeState('settings', { version: 1, rules, sites: [site] });

/** Fresh modules remember nothing, as after the browser has stopped the background. */
async function wake() {
  vi.resetModules();
  const { SettingsStore } = await import('../../../src/background/settings/settings-store');
  const { EngineHost } = await import('../../../src/background/settings/engine-host');
  const { RuleCache } = await import('../../../src/background/settings/rule-cache');
  const keep = vi.spyOn(RuleCache.prototype, 'keep');
  Object.assign(work, { parsed: 0, checked: 0 });
  const problems = { report: vi.fn(), clear() {} };
  const settings = new SettingsStore(problems);
  const engines = new EngineHost(settings, problems);
  await engines.ready;
  const written = () => Promise.all(keep.mock.results.map(({ value }) => value));
  await written();
  expect(problems.report).not.toHaveBeenCalled();
  const verdict = (query) =>
    engines.current.inspect({ url: `https://sink.test/?q=${query}`, channel: 'link' }).verdict;
  return { settings, engine: engines.current, verdict, written };
}

beforeEach(async () => {
  work.build = 'one';
  world.managed = {};
  await Promise.all([store(RULES), writeState('rule-cache', undefined)]);
});

it.each([
  ['without a policy', {}],
  [
    'under a policy that leaves out a part',
    { rules: 'rules: [{id: corp, reason: a, pattern: CORP-1, score: 1}]' },
  ],
])('a wake %s parses and checks nothing, and has the same rules', async (_name, managed) => {
  world.managed = managed;
  const first = await wake();
  expect(work.checked).toBeGreaterThan(0);
  const second = await wake();
  expect(work).toMatchObject({ parsed: 0, checked: 0 });
  expect(second.engine.rules).toEqual(first.engine.rules);
  expect(second.engine.rulesHash).toBe(first.engine.rulesHash);
  expect(second.verdict('TKT-4821')).toBe('block');
  expect(second.settings.site(site.origin).dependencies).toEqual([]);
});

it('a save checks the rules once, and the next wake not at all', async () => {
  const { settings, written } = await wake();
  Object.assign(work, { parsed: 0, checked: 0 });
  await settings.update((stored) => ({ ...stored, rules: RULES.replace('{4}', '{2}x') }));
  await written();
  expect(work).toMatchObject({ parsed: 1, checked: 1 });
  const { verdict } = await wake();
  expect(work).toMatchObject({ parsed: 0, checked: 0 });
  expect([verdict('TKT-48x'), verdict('TKT-4821')]).toEqual(['block', 'allow']);
});

it.each([
  ['is no record', () => 'nonsense'],
  ['has another version', (record) => ({ ...record, version: 2 })],
  ['is cut short', (record) => ({ ...record, json: record.json.slice(0, -9) })],
  ['has lost a keyword', (record) => ({ ...record, json: record.json.replace('["tkt"]', '["zzz"]') })],
  ["is another build's", (record) => Object.assign(work, { build: 'two' }) && record],
])('a cache that %s is made anew', async (_name, damage) => {
  await wake();
  await writeState('rule-cache', damage(await readState('rule-cache')));
  expect((await wake()).verdict('TKT-4821')).toBe('block');
  expect(work.checked).toBe(1);
  await wake();
  expect(work.checked).toBe(0);
});

it('a cache of other rules is neither used nor kept', async () => {
  await wake();
  await store('rules: [{id: other, reason: a, pattern: OTHER-1, score: 1}]');
  const { verdict } = await wake();
  expect([verdict('OTHER-1'), verdict('TKT-4821')]).toEqual(['block', 'allow']);
  expect(JSON.stringify(await readState('rule-cache'))).not.toContain('TKT');
});

it('a value that JSON lacks is not cached as another', async () => {
  await store(RULES.replace('action: block', 'action: block, entropy: .inf'));
  await wake();
  expect((await wake()).engine.rules.find(({ id }) => id === 'ticket').entropy).toBe(
    Number.POSITIVE_INFINITY,
  );
});
