import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadEngine } from '../../../src/library/load-engine';
import {
  applyManaged,
  MANAGED_FIELDS,
  NO_POLICY,
  parseManagedPolicy,
  refuseLoosening,
} from '../../../src/policy/settings/managed';
import { defaultSettings } from '../../../src/policy/settings/settings';
import { MODES, stricterMode } from '../../../src/policy/verdict/mode';

const CHAT = 'https://chat.example';
const site = (fields = {}) => ({
  origin: CHAT,
  mode: 'standard',
  dependencies: [],
  proxyPaths: [],
  allowWebRtc: false,
  ...fields,
});
const settings = (fields) => ({ ...defaultSettings(), ...fields });
const json = (path) => JSON.parse(readFileSync(path, 'utf8'));

const RULES = parseManagedPolicy({
  rules: [
    'rules:',
    '  - { id: corp.paste, hosts: [paste.example], action: block }',
    '  - { id: corp.code, reason: a code name, keywords: [kingfisher], action: ask }',
    '  - { id: corp.wiki, hosts: [wiki.example], action: allow }',
  ],
});

async function under(policy, rules) {
  return loadEngine({ ruleFiles: applyManaged(settings({ rules }), policy).ruleFiles });
}
const verdict = (engine, url) => engine.inspect({ url, channel: 'image' }).verdict;

test('with no policy, nothing changes', () => {
  const own = settings({ sites: [site({ mode: 'relaxed' })], rules: 'rules: []', keepPrediction: true });
  expect(parseManagedPolicy({})).toEqual(NO_POLICY);
  expect(applyManaged(own, NO_POLICY)).toMatchObject({
    settings: own,
    ruleFiles: [{ content: 'rules: []' }],
  });
});

test('a site runs in the strictest of the three modes', () => {
  const mode = fc.constantFrom(...MODES);
  fc.assert(
    fc.property(mode, mode, mode, (own, managed, minimumMode) => {
      const policy = parseManagedPolicy({
        sites: [{ address: 'Chat.Example/', mode: managed }],
        minimumMode,
      });
      const sites = [site({ mode: own }), site({ origin: 'https://other.example', mode: own })];
      expect(applyManaged(settings({ sites }), policy).settings.sites.map((each) => each.mode)).toEqual([
        [own, managed, minimumMode].reduce(stricterMode),
        stricterMode(own, minimumMode),
      ]);
    }),
    { seed: 6 },
  );
});

test('nothing that the person set opens a way out of a managed site', () => {
  const dependencies = [{ origin: 'https://paste.example', path: '/', type: 'fetch' }];
  const own = settings({
    sites: [site({ dependencies, allowWebRtc: true, profile: 'mine' })],
    profiles: ['{version: 1, id: khoj, name: Fake}', '{version: 1, id: mine, name: Mine}'],
    keepPrediction: true,
  });
  const applied = applyManaged(own, parseManagedPolicy({ sites: [{ address: CHAT, profile: 'khoj' }] }));
  expect(applied.settings).toMatchObject({
    sites: [site({ profile: 'khoj' })],
    profiles: [own.profiles[1]],
    keepPrediction: false,
  });
  expect(applied.restrictions.sites).toEqual([CHAT]);
  expect(applied.restrictions.siteModes).toEqual({ [CHAT]: 'standard' });
});

test('nor can a site that shares its host name lend it a dependency', () => {
  const dependencies = [{ origin: 'https://paste.example', path: '/', type: 'fetch' }];
  const origins = ['https://chat.corp.example:8443', 'https://corp.example', 'https://hat.corp.example'];
  const own = settings({
    sites: origins.map((origin) => site({ origin, dependencies, profile: 'mine' })),
    profiles: [JSON.stringify({ version: 1, id: 'mine', name: 'Mine', dependencies })],
  });
  const { sites } = applyManaged(
    own,
    parseManagedPolicy({ sites: [{ address: 'chat.corp.example' }] }),
  ).settings;
  expect(sites.slice(1).map((each) => [each.dependencies.length, each.profile])).toEqual([
    [0, undefined],
    [0, undefined],
    [1, 'mine'],
  ]);
});

test.each([
  [{ minimumMode: 'strcit' }, 'minimumMode'],
  [{ forbidOverrides: 'yes' }, 'forbidOverrides'],
  [{ version: 2 }, 'version'],
  [{ minimumMod: 'strict' }, 'minimumMod'],
  [{ rules: ['rules:', '  - id: a', '    patern: x'] }, 'rules:3:5'],
  [{ sites: [{ address: 'ftp://x' }, { address: CHAT }] }, 'site 1'],
  [{ sites: [{ address: CHAT, mode: 'lax' }] }, 'mode'],
  [{ sites: [{ address: CHAT, profile: 'none-such' }] }, 'none-such'],
])('%j is reported, and applies at its strictest', (fields, named) => {
  const policy = parseManagedPolicy({ sites: [{ address: CHAT, mode: 'relaxed' }], ...fields });
  expect(policy.problem).toContain(named);
  expect(applyManaged(defaultSettings(), policy)).toMatchObject({
    settings: { sites: [{ origin: CHAT, mode: 'strict' }] },
    restrictions: { forbidOverrides: true },
  });
});

test.each([
  'rules: [{id: corp.paste, enabled: false}, {id: corp.code, enabled: off}]',
  'rules: [{id: CORP.Paste, score: 0}, {id: corp.code, score: 0.01}]',
  'rules: [{id: corp.paste, action: allow}, {id: corp.code, keywords: [other]}]',
  'rules: [{id: corp.paste, hosts: [other.example]}, {id: corp.code, channels: [font]}]',
  'rules: [{id: mine, hosts: [paste.example, new.example], action: allow}]',
  'rules: [{name: corp.paste, pattern: x, action: allow}]',
  '{thresholds: {ask: 1, block: 1}}',
  '{hosts: {quiet: [new.example]}}',
  '{tuning: {budgetPerDomain: 100000, budgetRecoveryMs: 1}}',
])('under a policy, %s has no effect and cannot be saved', async (rules) => {
  const [engine, plain] = [await under(RULES, rules), await under(RULES, '')];
  expect(verdict(engine, 'https://paste.example/a')).toBe('block');
  expect(verdict(engine, 'https://example.net/?q=kingfisher')).toBe('ask');
  expect(engine.hostListing('https://new.example/')).toBeUndefined();
  expect([engine.rules, engine.tuning]).toEqual([plain.rules, plain.tuning]);
  expect(() => refuseLoosening(rules, '', RULES)).toThrow(/your rules:1:\d+: .*not loosen/);
});

test('a shipped rule stays on under any policy, and only then', async () => {
  const { id } = (await under(NO_POLICY, '')).rules.find((rule) => rule.enabled && rule.action === 'block');
  const isOn = async (policy) =>
    (await under(policy, `rules: [{id: ${id}, enabled: false}]`)).rules.find((rule) => rule.id === id)
      .enabled;
  expect([await isOn(NO_POLICY), await isOn(parseManagedPolicy({ forbidOverrides: true }))]).toEqual([
    false,
    true,
  ]);
});

test('what tightens takes effect, beside an older part that loosens', async () => {
  const older = 'rules:\n  - {id: corp.paste, enabled: false}\n';
  const rules = `${older}  - {id: corp.code, action: block}
  - {id: corp.wiki, enabled: false}
  - {id: mine, hosts: [new.example], action: block}
tuning: {budgetPerDomain: 2}`;
  expect(() => refuseLoosening(rules, older, RULES)).not.toThrow();
  const engine = await under(RULES, rules);
  const urls = ['https://example.net/?q=kingfisher', 'https://new.example/', 'https://paste.example/'];
  expect(urls.map((url) => verdict(engine, url))).toEqual(['block', 'block', 'block']);
  expect([engine.hostListing('https://wiki.example/'), engine.tuning.budgetPerDomain]).toEqual([
    undefined,
    2,
  ]);
});

test("Chromium's schema names every field", () => {
  expect(Object.keys(json('public/managed-schema.json').properties)).toEqual(Object.keys(MANAGED_FIELDS));
});

test.each([
  ['chromium', (file) => file['3rdparty'].extensions],
  ['firefox', (file) => file.policies['3rdparty'].Extensions],
])('the example for %s is a valid policy', async (browser, extensions) => {
  const policy = parseManagedPolicy(
    Object.values(extensions(json(`docs/examples/policy-${browser}.json`)))[0],
  );
  expect(policy.problem).toBeUndefined();
  expect(verdict(await under(policy, ''), 'https://paste.example.net/')).toBe('block');
});
