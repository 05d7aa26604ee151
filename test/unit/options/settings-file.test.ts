import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { GRANT_MS } from '../../../src/policy/settings/grant';
import { defaultSettings } from '../../../src/policy/settings/settings';
import { changesBetween } from '../../../src/policy/settings/settings-changes';
import {
  importedSettings,
  omissionsOf,
  readSettingsFile,
  writeSettingsFile,
} from '../../../src/policy/settings/settings-file';

const now = Date.UTC(2030, 0, 1);
const TEXT = readFileSync('test/fixtures/options/settings-v1.json', 'utf8');
const FILE = JSON.parse(TEXT);
const imported = (file, current = defaultSettings()) =>
  importedSettings(current, readSettingsFile(JSON.stringify(file)), now);
const SETTINGS = imported(FILE);
const partial = (fields) => ({ format: 'sluice-settings', version: 1, ...fields });
const changes = (before, after, discreet = false) =>
  changesBetween(before, after, { now, discreet }).map(({ type, values }) => [type, ...values].join(' '));

test('a file of version 1 opens, and is written back the same', () => {
  expect(SETTINGS.sites.map(({ mode }) => mode)).toEqual(['strict', 'relaxed']);
  expect(JSON.parse(writeSettingsFile(SETTINGS, { retention: FILE.retention, terms: true, now }))).toEqual({
    ...FILE,
    version: 2,
  });
  expect(imported(FILE, SETTINGS)).toEqual(SETTINGS);
});

test('an exported origin is imported as it is, though it could not be typed', () => {
  const sites = [{ ...FILE.sites[0], origin: 'http://https' }];
  expect(imported({ ...FILE, sites, grants: [] }).sites[0].origin).toBe('http://https');
});

test('terms are left out unless asked for, and such a file keeps the terms that are there', () => {
  const text = writeSettingsFile(SETTINGS, { terms: false, now });
  expect(text).not.toMatch(/Kingfisher|Müller/);
  expect(imported(JSON.parse(text), SETTINGS).terms).toEqual(FILE.terms);
});

test('a grant for one path is not exported, where it would cover the whole host', () => {
  const grants = [{ ...SETTINGS.grants[0], pathHash: 'abcd' }];
  expect(JSON.parse(writeSettingsFile({ ...SETTINGS, grants }, { terms: false, now })).grants).toEqual([]);
});

test('an import cannot make a grant last, revive one, or end a lockdown', () => {
  const grants = ['2999-01-01', '2020-01-01'].map((expires) => ({ ...FILE.grants[0], expires }));
  const next = imported(partial({ grants }), { ...SETTINGS, lockdown: true });
  expect(next).toMatchObject({ lockdown: true, grants: [{ expiresAt: now + GRANT_MS }] });
});

test.each([
  ['a byte order mark and CRLF', Buffer.from(`\uFEFF${TEXT.replaceAll('\n', '\r\n')}`)],
  ['UTF-16', Buffer.from(`\uFEFF${TEXT}`, 'utf16le')],
  [
    'addresses as typed',
    TEXT.replace('"http://localhost:3000"', '"LocalHost:3000/chat"').replace('"strict"', '"Strict"'),
  ],
])('it reads a file with %s', (_name, content) => {
  expect(readSettingsFile(content)).toEqual(readSettingsFile(TEXT));
});

test('a file in Windows-1252 is refused', () => {
  expect(() => readSettingsFile(Buffer.from(TEXT, 'latin1'))).toThrow('Save it as UTF-8');
});

test.each([
  ['', 'empty'],
  [TEXT.slice(0, 200), 'not valid JSON'],
  ['[]', 'not a Sluice settings file'],
  [TEXT.replace('"grants"', '"sites": [],\n"grants"'), 'appears twice'],
  [partial({ version: 3 }), 'has version 3'],
  [partial({ site: [] }), '"site" is not a known field'],
  [partial({ sites: [{ origin: 'a.example', mode: 'lax' }] }), 'sites.0.mode'],
  [partial({ sites: [{ origin: '*.example' }] }), 'sites.0.origin'],
  [partial({ sites: [{ origin: 'https://*.example' }] }), 'sites.0.origin'],
  [partial({ sites: [{ origin: 'a.example' }, { origin: 'https://A.example/' }] }), 'listed twice'],
  [partial({ grants: [{ ...FILE.grants[0], expires: '01/02/2030' }] }), 'grants.0.expires'],
  [partial({ profiles: ['version: 1\nid: x\nnme: X'] }), 'profile 1:'],
  [partial({ shieldedPorts: [70_000] }), 'shieldedPorts.0'],
  [partial({ retention: { days: 0, records: 100 } }), 'retention.days'],
])('bad file %# is refused with its cause', (content, cause) => {
  expect(() => readSettingsFile(typeof content === 'string' ? content : JSON.stringify(content))).toThrow(
    cause,
  );
});

test('the changes name everything but the terms', () => {
  expect(changes(defaultSettings(), SETTINGS)).toEqual([
    'site_added strict',
    'profile_set my-chat',
    'dependency_added script https://cdn.example.com/app/',
    'proxy_added /proxy',
    'site_added relaxed',
    'webrtc_on',
    'grant_added image https://img.example.org 2030-02-01',
    'terms_added 2',
    'rules_added block.paste.example',
    'own_profile_saved my-chat',
    'port_added 3080',
  ]);
  expect(changes(SETTINGS, structuredClone(SETTINGS))).toEqual([]);
});

test('for the log, they leave out subdomains and paths', () => {
  const logged = changes(defaultSettings(), SETTINGS, true).join();
  expect(logged).toContain('https://….example.org');
  expect(logged).not.toMatch(/img\.|cdn\.|\/app/);
});

test('a change that may let more out says so', () => {
  const loosens = (fields) =>
    changesBetween(SETTINGS, { ...SETTINGS, ...fields }, { now }).map((each) => each.loosens);
  expect(loosens({ sites: SETTINGS.sites.map((site) => ({ ...site, mode: 'standard' })) })).toEqual([
    true,
    false,
  ]);
  expect(loosens({ rules: `${SETTINGS.rules}  - {id: a, enabled: false}` })).toEqual([true]);
  expect(loosens({ rules: `${SETTINGS.rules}  - {id: a, hosts: [a.example], action: block}` })).toEqual([
    false,
  ]);
  expect(loosens({ rules: `${SETTINGS.rules}# A comment` })).toEqual([false]);
});

test.each([
  '{id: secret.gitlab-token, pattern: never, action: block}',
  '{id: Secret.GitLab-Token, where: [header], action: block}',
  '{id: term.protected, channels: [font], action: block}',
])('overriding a shipped rule may loosen, even with a block: %s', (entry) => {
  const next = { ...SETTINGS, rules: `${SETTINGS.rules}  - ${entry}` };
  expect(changesBetween(SETTINGS, next, { now })).toMatchObject([
    { type: 'rules_overridden', loosens: true },
  ]);
});

test("so may taking a site's profile away", () => {
  const sites = SETTINGS.sites.map((site) =>
    site.profile ? { ...site, profile: undefined, noProfile: true } : site,
  );
  expect(changesBetween(SETTINGS, { ...SETTINGS, sites }, { now })).toMatchObject([
    { type: 'profile_unset', loosens: true },
    { type: 'recognition_off', loosens: true },
  ]);
});

test('an export knows what it left out', () => {
  const omissions = (settings, terms) =>
    omissionsOf(writeSettingsFile(settings, { terms, now }), settings, settings.terms, now);
  expect(omissions(SETTINGS, true)).toEqual({ terms: 0, pathGrants: 0, mentionsTerm: false });
  expect(omissions(SETTINGS, false)).toEqual({ terms: 2, pathGrants: 0, mentionsTerm: false });
  const grants = [{ ...SETTINGS.grants[0], pathHash: 'abcd' }];
  const telling = { ...SETTINGS, grants, terms: ['Big Co'], rules: 'rules: [{id: my.big-co}]' };
  expect(omissions(telling, false)).toEqual({ terms: 1, pathGrants: 1, mentionsTerm: true });
});
