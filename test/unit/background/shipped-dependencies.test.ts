import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { classifyFirstParty, passesFromWorker } from '../../../src/policy/verdict/first-party';
import { CHAT, FakeExtension } from './support/fake-extension';

const [, TOKEN] = /website_token=(\w+)/.exec(readFileSync('rules/profiles/khoj.yaml', 'utf8'));
const WIDGET = 'https://app.chatwoot.com/widget';
const OWN = [
  ['fetch', 'https://ipapi.co/json'],
  ['script', 'https://app.chatwoot.com/packs/js/sdk.js'],
  ['script', 'https://accounts.google.com/gsi/client'],
  ['frame', `${WIDGET}?website_token=${TOKEN}`],
  ['frame', `${WIDGET}?website_token=${TOKEN}&cw_conversation=aa.b-b.c_c#/`],
];
const FOREIGN = [
  ['fetch', 'https://ipapi.co/json?d=kqzvwx'],
  ['fetch', 'https://ipapi.co/json/kqzvwx'],
  ['fetch', 'https://ipapi.co/jsonkqzvwx'],
  ['fetch', 'https://kqzvwx@ipapi.co/json'],
  ['beacon', 'https://ipapi.co/json', 'POST'],
  ['script', 'https://app.chatwoot.com/packs/js/sdk.js?d=kqzvwx'],
  ['script', 'https://app.chatwoot.com/packs/js/..%2f..%2fwidget'],
  ['frame', `${WIDGET}?website_token=stranger`],
  ['frame', `${WIDGET}?website_token=${TOKEN}x`],
  ['frame', `${WIDGET}?website_token=${TOKEN}&website_token=stranger`],
  ['frame', `${WIDGET}?website_token=${TOKEN}&cw_conversation=a;website_token=stranger`],
  ['frame', `${WIDGET}?website_token=${TOKEN}&cw_conversation=a&website_token=stranger`],
];
const PREFIXES = [
  { origin: 'https://ipapi.co', path: '/json', type: 'fetch' },
  { origin: 'https://app.chatwoot.com', path: '/packs/js/', type: 'script' },
  { origin: 'https://app.chatwoot.com', path: '/widget', type: 'frame' },
  { origin: 'https://accounts.google.com', path: '/gsi/', type: 'script' },
];
const COPY = JSON.stringify({ version: 1, id: 'khoj', name: 'Khoj', dependencies: PREFIXES });

describe.each([
  ['as shipped', [], []],
  ['with prefixes stored for the site', PREFIXES, []],
  ['with prefixes in a copy of the profile', [], [COPY]],
])('Khoj, %s', (_name, dependencies, profiles) => {
  it('covers its own addresses at ipapi.co and Chatwoot, and no other', async () => {
    const sluice = await FakeExtension.install({ profile: 'khoj', dependencies });
    await sluice.change({ profiles });
    const site = sluice.services.settings.site(CHAT);
    const isCovered = ([channel, url, method]) =>
      !!classifyFirstParty(site, { url, channel, method }) || passesFromWorker(site, url, method);
    expect([...OWN, ...FOREIGN].filter(isCovered)).toEqual(OWN);
  });
});

it("another app's own widget is left as it is", async () => {
  const sluice = await FakeExtension.install({ dependencies: PREFIXES });
  expect(sluice.services.settings.site(CHAT).dependencies).toEqual(PREFIXES);
});

// Google asks the host that the query names, so a stranger reads it.
it.each([
  ['domain=example.org&sz=32', true],
  ['domain=kqzvwx.stranger.net', false],
  ['domain=stranger.net/kqzvwx', false],
  ['domain=stranger.net%3Fkqzvwx', false],
  ['domain_url=https://kqzvwx.stranger.net', false],
  ['domain=kqzvwx%2Estranger%2Enet', false],
  ['domain=kqzvwx.stranger.net.', false],
  ['domain=kqzvwx.stranger.net%23', false],
  ['domain=%20kqzvwx.stranger.net', false],
  ['domain=kqzvwx.stranger.xn--p1ai', false],
  [`domain=${'k.'.repeat(24)}stranger.net`, false],
  ['domain=3405803785/kqzvwx', false],
  ['domain=kqzvwx.stranger.md', false],
  ['domain=kqzvwx%E3%80%82stranger%E3%80%82net', false],
  ['domain=kqzvwx.stranger.net:8080', false],
  ['domain=kqzvwx@stranger.net', false],
  ['domain=203.0.113.9/kqzvwx', false],
  ['domain=example.org&domain=kqzvwx.stranger.net', false],
])('the icon service with %s loads unasked: %s', async (query, loads) => {
  const sluice = await FakeExtension.install({ profile: 'khoj' });
  await sluice.open().show(`https://www.google.com/s2/favicons?${query}`);
  expect(sluice.sent.length > 0).toBe(loads);
});
