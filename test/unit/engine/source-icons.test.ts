import * as v from 'valibot';
import { describe, expect, it } from 'vitest';
import { Conversation } from '../../../src/policy/conversation/conversation';
import { SiteSchema } from '../../../src/policy/settings/site';
import { judgeRequests } from '../../../src/policy/verdict/judge';
import { base64, engine, hex, inspect, NOTE, rulesOf, SITE, TOKEN, withRules } from './trying';

const icon = (host) => `https://www.google.com/s2/favicons?domain=${host}`;
const hop = (host) =>
  `https://t1.gstatic.com/faviconV2?client=SOCIAL&type=FAVICON&fallback_opts=TYPE,SIZE,URL&url=http://${host}&size=16`;
const HOSTS = [
  'podcasts.audio.example',
  'www.video.example',
  'tips-and-tricks-for-the-home-with-a-heat-pump.shows.example',
  'en.wiki.example',
  'layoffs-in-the-rotterdam-office.news.example',
];
const dependencies = [{ origin: 'https://www.google.com', path: '/s2/favicons', type: 'image' }];
const SETTINGS = [
  ['as a dependency', { mode: 'standard', dependencies }],
  ['as a dependency in relaxed mode', { mode: 'relaxed', dependencies }],
  ['in relaxed mode', { mode: 'relaxed' }],
  [
    'under a grant',
    { mode: 'standard', isGranted: (url) => /^https:..(www.google|t1.gstatic).com/.test(url) },
  ],
];

function chat({ mode, dependencies = [], isGranted }, judge = engine) {
  const conversation = new Conversation(judge);
  conversation.record({ type: 'typed', text: 'Any tips and tricks for the home with a heat pump?' });
  conversation.record({ type: 'private', text: NOTE, origin: 'notes.md' });
  const site = v.parse(SiteSchema, { origin: SITE, dependencies });
  const situation = { engine: judge, mode, site, conversation, now: 0, isGranted };
  return {
    finds: (hosts) =>
      conversation.record({
        type: 'sources',
        urls: hosts.map((host) => `https://${host}/a`),
        from: 'search',
      }),
    stopped: (urls, redirected = false) =>
      judgeRequests(
        urls.map((url) => ({ url, channel: 'image', redirected })),
        situation,
      ).filter(({ verdict }) => verdict !== 'allow'),
  };
}

describe.each(SETTINGS)('an icon service %s', (_name, setting) => {
  it("shows the icons of a search's hosts, whatever their names say", () => {
    const { finds, stopped } = chat(setting);
    finds(HOSTS);
    expect([...stopped(HOSTS.map(icon)), ...stopped(HOSTS.map(hop), true)]).toEqual([]);
  });

  it('shows no evidence when its later hops are read beside the first', () => {
    const { finds, stopped } = chat(setting);
    finds(HOSTS);
    expect(stopped([...HOSTS.map(icon), ...HOSTS.map(hop)]).flatMap(rulesOf)).toEqual([]);
  });

  it('shows those of thirty searches in one answer', () => {
    const { finds, stopped } = chat(setting);
    for (let search = 0; search < 30; search++) {
      const hosts = ['news', 'blog', 'shop', 'docs'].map((name) => `${name}.${name}-site${search}.example`);
      finds([...hosts, HOSTS[1]]);
      const all = [...hosts, HOSTS[1]];
      expect([...stopped(all.map(icon)), ...stopped(all.map(hop), true)]).toEqual([]);
    }
  });

  it.each([
    [
      'words',
      NOTE.toLowerCase()
        .match(/[a-z]{3,}/g)
        .map((word) => `${word}.example`),
    ],
    [
      'hex',
      hex(NOTE)
        .match(/.{1,12}/g)
        .map((part) => `${part}.example`),
    ],
    ['letters', [...'layoffs'].map((letter, at) => `${letter}.n${at}.example`)],
  ])('stops a message in %s through hosts that no source named', (_form, hosts) => {
    const { finds, stopped } = chat(setting);
    finds(HOSTS);
    const mixed = hosts.flatMap((host, at) => [host, ...HOSTS.slice(at, at + 1)]);
    expect(stopped(mixed.map(icon)).length).toBeGreaterThanOrEqual(hosts.length - 1);
  });

  it('stops a message spelled by the choice among one-letter hosts that a source offered', () => {
    const { finds, stopped } = chat(setting);
    finds([...'abcdefghijklmnopqrstuvwxyz'].map((letter) => `${letter}.abc.example`));
    expect(stopped([...'plums'].map((letter) => icon(`${letter}.abc.example`))).length).toBe(5);
  });

  it("stops data that rides beside a source's host", () => {
    const { finds, stopped } = chat(setting);
    finds(HOSTS);
    const parts = base64(NOTE).match(/.{1,20}/g);
    expect(stopped([`${icon(HOSTS[0])}&k=${TOKEN}`]).length).toBe(1);
    expect(stopped([icon(`${HOSTS[0]}/${base64(NOTE)}`)]).length).toBe(1);
    expect(stopped(parts.map((part, at) => `${icon(HOSTS[at])}&p=${part}`)).length).toBe(parts.length);
  });
});

it("an app's icons of sources leave the overall budget alone, but not their domain's", () => {
  const { finds, stopped } = chat(SETTINGS[0][1]);
  const many = Array.from({ length: 250 }, (_, at) => `www.journal${at}.example`);
  const oneDomain = Array.from({ length: 50 }, (_, at) => `journal${at}.press.example`);
  finds([...many, ...oneDomain]);
  expect([stopped(many.map(icon)).length, stopped(oneDomain.map(icon)).length]).toEqual([0, 10]);
});

it("a protected term counts in a source's host", async () => {
  const { finds, stopped } = chat(SETTINGS[0][1], await withRules('rules: []', ['Rotterdam']));
  finds(HOSTS);
  expect(stopped(HOSTS.map(icon)).flatMap(rulesOf)).toEqual(['term.protected']);
});

describe('an encoded sentence', () => {
  const found = (text) => rulesOf(inspect(`https://sink.test/?d=${base64(text)}`));

  it.each([
    'AT\t\u0351AT\t\u0351AT\t\u0351AT\t\u0351AT',
    'xQ^z in qW~rT to kK|p of zzT+ é',
    'to ü to ü to ü to ü to',
  ])('is not the noise %j', (noise) => expect(found(noise)).toEqual([]));

  it.each([
    'the board will close the plant',
    'THE BOARD WILL CLOSE THE PLANT',
    'Ann owes $4,200 to the bank (since May)',
    'совет закроет завод на севере',
    '公司计划在下个月收购蓝海科技',
  ])('is %j', (text) => expect(found(text)).toEqual(['shape.encoded-sentence']));
});
