import { describe, expect, it } from 'vitest';
import { emit, world } from './support/fake-browser';
import { CHAT, FakeExtension } from './support/fake-extension';

const PASTE = '  - { id: corp.paste, hosts: [paste.test], action: block }';
const TICKET = "  - { id: corp.ticket, reason: a ticket, pattern: 'TKT-[0-9]{6}', action: block }";
const SOUND = { sites: [{ address: CHAT }], terms: ['Kingfisher'], rules: ['rules:', PASTE, TICKET] };
const withRule = (...lines) => ({ rules: ['rules:', PASTE, ...lines, TICKET] });
const withPattern = (pattern) =>
  withRule('  - id: corp.bad', '    reason: bad', `    pattern: ${pattern}`, '    action: block');

const FAULTS = [
  ['a pattern that does not compile', withPattern("'(a'"), 'rules:5:'],
  ['a look-ahead', withPattern("'a(?=b)'"), 'rules:5:'],
  ['an escape that YAML lacks', withPattern('"\\d+"'), 'rules:5:'],
  ['a misspelt field', withRule('  - { id: corp.bad, patern: x }'), 'patern'],
  ['a field given twice', withRule('  - { id: corp.bad, hosts: [a.test], hosts: [b.test] }'), 'unique'],
  ['an id given twice', withRule('  - { id: corp.paste, hosts: [b.test], action: ask }'), 'corp.paste'],
  ['an unknown alias', withRule('  - *none'), 'anchor'],
  ['a change to no rule', withRule('  - { id: corp.none, enabled: false }'), 'rules:3:'],
  ['a bad threshold', { rules: [...SOUND.rules, 'thresholds: { ask: high }'] }, 'ask'],
  ['a long term', { terms: ['x'.repeat(300), 'Kingfisher'] }, 'terms.0'],
  ['a term that is no text', { terms: [null, 'Kingfisher'] }, 'terms.0'],
  [
    'too many terms',
    { terms: ['Kingfisher', ...Array.from({ length: 2000 }, (_, n) => `term${n}`)] },
    '2001',
  ],
];

async function expectSoundPartInStrict(sluice, named) {
  const overview = await sluice.call('get-overview', {});
  expect(overview).toMatchObject({ sites: [{ mode: 'strict' }], restrictions: { forbidOverrides: true } });
  expect(overview.problems.map(({ detail }) => detail)).toEqual([expect.stringContaining(named)]);
  const urls = [
    'https://plain.test/a.png',
    'https://paste.test/a.png',
    'https://plain.test/?q=kingfisher',
    'https://plain.test/?q=TKT-204817',
  ];
  const verdicts = [];
  for (const url of urls) {
    await sluice.open().show(url);
    verdicts.push(sluice.itemFor(url)?.verdict);
  }
  expect(verdicts).toEqual(['ask', 'block', 'block', 'block']);
}

describe.each(FAULTS)('a policy with %s applies the rest, in strict mode', (_name, fields, named) => {
  it('at the start', async () => {
    await expectSoundPartInStrict(await FakeExtension.install({ managed: { ...SOUND, ...fields } }), named);
  });

  it('when it comes later', async () => {
    const sluice = await FakeExtension.install();
    world.managed = { ...SOUND, ...fields };
    emit('storage.onChanged', {}, 'managed');
    await sluice.settle();
    await sluice.services.settings.settled();
    await expectSoundPartInStrict(sluice, named);
  });
});

it('a sound policy leaves the mode alone', async () => {
  const sluice = await FakeExtension.install({ managed: SOUND });
  expect(await sluice.call('get-overview', {})).toMatchObject({
    sites: [{ mode: 'standard' }],
    problems: [],
  });
});

it('one bad port, dependency or field costs only itself', async () => {
  const dependency = { origin: 'https://cdn.test', path: '/app/', type: 'script' };
  const site = { address: CHAT, mode: 'lax', proxyPaths: ['?', '/proxy'], dependencies: [{}, dependency] };
  const sluice = await FakeExtension.install({ managed: { sites: [site], shieldedPorts: [443, 3080] } });
  expect(sluice.services.settings.effective).toMatchObject({
    sites: [{ mode: 'strict', proxyPaths: ['/proxy'], dependencies: [dependency] }],
    shieldedPorts: [3080],
  });
});

it.each([
  ['a bad pattern', "'(a'", 'allowed'],
  ['a fault in the syntax', '"\\d"', undefined],
])('a rule that allows counts only if the syntax is sound: %s', async (_name, pattern, standing) => {
  const rules = [...withPattern(pattern).rules, '  - { id: corp.wiki, hosts: [wiki.test], action: allow }'];
  const sluice = await FakeExtension.install({ managed: { rules } });
  expect(sluice.services.engines.current.hostListing('https://wiki.test/')).toBe(standing);
});
