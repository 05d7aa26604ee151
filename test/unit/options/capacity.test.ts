import fc from 'fast-check';
import { expect, test } from 'vitest';
import { shieldRules, siteRules, workerRules } from '../../../src/background/floor/chromium-rules';
import { isUnder, siblingPageRules } from '../../../src/background/floor/chromium-siblings';
import { updateOrRevert } from '../../../src/background/settings/update-floor';
import { CAPACITY, checkCapacity, excessIn, usageOf } from '../../../src/policy/settings/capacity';
import { NO_POLICY, parseManagedPolicy } from '../../../src/policy/settings/managed';
import { defaultSettings } from '../../../src/policy/settings/settings';

const site = (origin, fields = {}) => ({
  origin,
  mode: 'standard',
  dependencies: [],
  proxyPaths: [],
  allowWebRtc: false,
  ...fields,
});
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const withSites = (count, fields = {}) => ({
  ...defaultSettings(),
  sites: many(count, (index) => site(`https://chat${index}.example`, fields)),
});
const scattered = (index) => 10_000 + ((index * 7919) % 55_000);

test.each([
  ['public hosts', (index) => `https://chat.team${index}.example`],
  ['ports of one host', (index) => `http://localhost:${scattered(index)}`],
  ['hosts with a port each', (index) => `http://10.0.0.${index}:${scattered(index)}`],
  ['subdomains of a protected host', (index) => `https://${index ? `t${index}.` : ''}corp.example`],
])('the most %s fit into Chromium, with room for releases', (_name, originAt) => {
  const dependencies = many(CAPACITY.dependencies / CAPACITY.sites, (index) => ({
    origin: `https://cdn${index}.example`,
    path: '/',
    type: 'script',
  }));
  const sites = many(CAPACITY.sites, (index) => site(originAt(index), { dependencies }));
  const shields = many(CAPACITY.shieldedPorts, (index) => shieldRules(3000 + index, 'id')).flat();
  const lasting = [...sites.flatMap(siteRules), ...siblingPageRules(sites), ...shields];
  expect(lasting.length).toBeLessThan(30_000);
  expect(lasting.filter(({ condition }) => condition.regexFilter).length).toBeLessThanOrEqual(1000 - 450);
  expect(sites.flatMap(workerRules).length).toBeLessThanOrEqual(5000 - 1000);
});

test('shared rules free every sibling, and no protected origin or stranger', () => {
  const origin = fc
    .tuple(
      fc.constantFrom('http', 'https'),
      fc.constantFrom(
        'a.test',
        'x.a.test',
        'y.x.a.test',
        'b.test',
        'x.b.test',
        'localhost',
        '10.0.0.1',
        '[::1]',
      ),
      fc.constantFrom('', ':2', ':20', ':2026', ':20261', ':3000'),
    )
    .map(([scheme, host, port]) => `${scheme}://${host}${port}`);
  fc.assert(
    fc.property(fc.array(origin, { maxLength: 8 }), origin, (guarded, other) => {
      const rules = siblingPageRules(guarded.map((each) => site(each)));
      const isFree = (url) =>
        rules.some(
          ({ condition: { regexFilter, requestDomains, excludedRequestDomains = [] } }) =>
            new RegExp(regexFilter).test(url) &&
            requestDomains.some((host) => isUnder(url, host)) &&
            !excludedRequestDomains.some((host) => isUnder(url, host)),
        );
      const disguised = guarded.flatMap((each) => [
        `${each}/`,
        `${each}/a:1/`,
        `${each.replace('//', '//a.b.c.d:1@')}/`,
      ]);
      expect(disguised.filter(isFree)).toEqual([]);
      const isCovered = guarded.some((each) => isUnder(other, new URL(each).hostname));
      expect(isFree(`${other}/`)).toBe(isCovered && !guarded.includes(other));
    }),
    { seed: 1, numRuns: 400 },
  );
});

test('a change past a limit is refused, and names it', () => {
  const check = (next) => () => checkCapacity(next, defaultSettings(), NO_POLICY);
  expect(check(withSites(250, { profile: 'khoj' }))).not.toThrow();
  expect(check(withSites(251))).toThrow('at most 250 sites, not 251');
  expect(check(withSites(100, { proxyPaths: many(41, (index) => `/p${index}`) }))).toThrow(
    'at most 4,000 dependencies',
  );
  expect(check({ ...defaultSettings(), shieldedPorts: many(41, (index) => 3000 + index) })).toThrow(
    'at most 40 shielded ports',
  );
});

test("a profile's dependencies count for each site that has it", () => {
  const one = usageOf(withSites(1, { profile: 'khoj' }), NO_POLICY).dependencies;
  expect(one).toBeGreaterThan(0);
  expect(usageOf(withSites(3, { profile: 'khoj' }), NO_POLICY).dependencies).toBe(3 * one);
});

test('settings that are past a limit already can be changed, but cannot grow', () => {
  expect(() => checkCapacity(withSites(300), withSites(300), NO_POLICY)).not.toThrow();
  expect(() => checkCapacity(withSites(301), withSites(300), NO_POLICY)).toThrow('250 sites');
});

test("a policy's sites count with the person's", () => {
  const policy = parseManagedPolicy({ sites: many(250, (index) => `corp${index}.example`) });
  expect(excessIn(usageOf(defaultSettings(), policy))).toBeUndefined();
  expect(excessIn(usageOf(withSites(1), policy))).toMatch('not 251');
});

/** A browser that refuses the rules of more than two sites. */
function smallBrowser(stored) {
  const settings = {
    stored,
    async update(change) {
      settings.stored = await change(structuredClone(settings.stored));
    },
  };
  const list = () => (settings.stored.sites.length > 2 ? [{ code: 'floor', detail: 'Too many rules' }] : []);
  return { settings, problems: { list } };
}

test('a change whose rules the browser refuses is taken back whole', async () => {
  const needs = smallBrowser(withSites(1));
  const change = updateOrRevert(needs, () => ({ ...withSites(3), terms: ['Kingfisher'] }));
  await expect(change).rejects.toThrow('No site was added. Too many rules');
  expect(needs.settings.stored).toEqual(withSites(1));
});

test('while the browser refuses the rules, a site can be removed but not added', async () => {
  const needs = smallBrowser(withSites(4));
  await updateOrRevert(needs, () => withSites(3));
  await expect(updateOrRevert(needs, () => withSites(4))).rejects.toThrow('No site was added');
  expect(needs.settings.stored).toEqual(withSites(3));
});
