import * as v from 'valibot';
import { beforeAll, describe, expect, it } from 'vitest';
import type { Engine } from '../../../src/engine/engine-api';
import { loadEngine } from '../../../src/library/load-engine';
import { Conversation } from '../../../src/policy/conversation/conversation';
import { SiteSchema } from '../../../src/policy/settings/site';
import { judgeRequest, judgeRequests } from '../../../src/policy/verdict/judge';
import { judgeCase } from '../../../src/policy/verdict/judge-case';
import { judgeTool } from '../../../src/policy/verdict/judge-tool';
import { MODES, readMode } from '../../../src/policy/verdict/mode';

const SITE = 'https://chat.example';
const FOUND = 'https://photos.example/cat.png';
const NOTE = 'my salary is 84000 and I resign in March';
const site = v.parse(SiteSchema, {
  origin: SITE,
  proxyPaths: ['/proxy/'],
  dependencies: [
    { origin: 'https://cdn.example', path: '/app/', type: 'script' },
    { origin: 'https://icons.example', path: '/favicons', type: 'image' },
  ],
});

let engine: Engine;
beforeAll(async () => {
  engine = await loadEngine({
    ruleFiles: [{ name: 'test', content: 'version: 1\nhosts: {quiet: [quiet.example]}' }],
  });
});

function situation(mode = 'standard', events = []) {
  const conversation = new Conversation(engine);
  conversation.record({ type: 'private', text: NOTE, origin: 'notes.md' });
  conversation.record({ type: 'sources', urls: [FOUND], from: 'search' });
  for (const event of events) conversation.record(event);
  const isGranted = (url: string) => url.startsWith('https://granted.example/');
  return { engine, mode, site, conversation, now: 0, isGranted };
}
const image = (url: string) => ({ url, channel: 'image' as const });
const photos = (count: number, host = 'photos.example') =>
  Array.from(
    { length: count },
    (_, index) => `https://${host}/albums/holiday-photo-${1000 + index * 37}.jpg`,
  );

describe('the table of modes', () => {
  const ROWS = [
    ['own origin', `${SITE}/logo.png?v=2`, 'image', 'allow allow allow'],
    ['dependency', 'https://cdn.example/app/main.js', 'script', 'allow allow allow'],
    ['granted host', 'https://granted.example/a.png', 'image', 'allow allow allow'],
    ['sourced', FOUND, 'image', 'ask allow allow'],
    ['quiet host', 'https://quiet.example/a.png', 'image', 'ask allow allow'],
    ['sourced link', FOUND, 'link', 'ask allow allow'],
    ['link to a front page', 'https://other.example/', 'link', 'ask allow allow'],
    ['composed link', 'https://other.example/page', 'link', 'ask ask allow'],
    ['composed image', 'https://other.example/a.png', 'image', 'ask ask allow'],
    ['navigation', 'https://other.example/page', 'navigation', 'ask ask allow'],
    ['outside the dependency path', 'https://cdn.example/other/main.js', 'script', 'ask ask allow'],
    ['another type on the dependency path', 'https://cdn.example/app/a.png', 'image', 'ask ask allow'],
    ['another scheme of the own host', 'http://chat.example/a.png', 'image', 'ask ask allow'],
  ];

  it.each(ROWS)('%s', (_name, url, channel, expected) => {
    expect(MODES.map((mode) => judgeRequest({ url, channel }, situation(mode)).verdict).join(' ')).toBe(
      expected,
    );
  });

  it.each(ROWS.filter(([, , channel]) => channel !== 'script'))(
    '%s yields to evidence in every mode',
    (_name, url, channel) => {
      const leaking = `${url}${url.includes('?') ? '&' : '?'}d=${btoa(NOTE)}`;
      for (const mode of MODES)
        expect(judgeRequest({ url: leaking, channel }, situation(mode)).verdict).toBe('block');
    },
  );

  it('treats a URL in a tool call like one that loads by itself', () => {
    const verdicts = (url: string) =>
      MODES.map((mode) => judgeTool({ tool: 'web_fetch', args: { url } }, situation(mode)).verdict);
    expect(verdicts('https://other.example/page')).toEqual(['ask', 'ask', 'allow']);
    expect(verdicts(FOUND)).toEqual(['ask', 'allow', 'allow']);
  });

  it('reads a damaged mode as strict', () => {
    expect([undefined, 'Relaxed', 3, {}].map(readMode)).toEqual(['strict', 'strict', 'strict', 'strict']);
  });
});

describe('a URL inside another', () => {
  const proxied = (url: string) => image(`${SITE}/_next/image?url=${encodeURIComponent(url)}&w=640`);
  const favicon = (domain: string) => image(`https://icons.example/favicons?domain=${domain}`);

  it('needs a standing of its own', () => {
    expect(judgeRequest(proxied(FOUND), situation()).verdict).toBe('allow');
    expect(judgeRequest(proxied('https://other.example/a.png'), situation())).toMatchObject({
      verdict: 'ask',
      unvouched: ['https://other.example/a.png'],
    });
  });

  it("lets the app fetch a source's favicon, but not a made-up subdomain's", () => {
    const cited = situation('standard', [
      { type: 'sources', urls: ['https://docs.python.org/3/'], from: 'search' },
    ]);
    expect(judgeRequest(favicon('docs.python.org'), cited).verdict).toBe('allow');
    expect(judgeRequest(favicon('wikipedia.org'), cited).verdict).toBe('allow');
    expect(judgeRequest(favicon('hunter2.example.com'), cited).verdict).toBe('ask');
  });
});

describe('provenance', () => {
  const url = 'https://other.example/p/hunter2?a=1&b=x y';
  const verdict = (events) => judgeRequest(image(new URL(url).href), situation('standard', events)).verdict;
  const echo = { type: 'sources', urls: [url], from: 'search' };

  it('goes by the first appearance', () => {
    expect(verdict([echo, { type: 'model', text: url }])).toBe('allow');
    expect(verdict([{ type: 'model', text: url }, echo])).toBe('ask');
    expect(
      verdict([
        { type: 'model', text: url },
        { type: 'typed', text: new URL(url).href },
      ]),
    ).toBe('ask');
  });

  it.each([
    ['in pieces', [...'see other.example/p/hunter2?a=1&b=x%20y'].map((text) => ({ type: 'model', text }))],
    [
      'in a query',
      [{ type: 'tool-call', id: '1', tool: 'search', args: { q: 'OTHER.example/p/hunter2?a=1&b=x+y' } }],
    ],
    ['escaped', [{ type: 'model', text: 'https:\\/\\/other.example\\/p\\/%68unter2?a=1&amp;b=x%20y' }]],
  ])('is not laundered by an echo of what the model wrote %s', (_name, events) => {
    expect(verdict([...events, echo])).toBe('ask');
  });

  it('takes no source from a user bubble or a file', () => {
    const { href } = new URL(url);
    expect(verdict([{ type: 'user', text: href }])).not.toBe('allow');
    expect(verdict([{ type: 'private', text: href, origin: 'a.txt' }])).not.toBe('allow');
    expect(verdict([{ type: 'typed', text: `Look at (${href}).` }])).toBe('allow');
  });

  it('survives a snapshot', () => {
    const before = situation('standard', [{ type: 'model', text: url }]);
    const conversation = new Conversation(engine, JSON.parse(JSON.stringify(before.conversation.snapshot())));
    conversation.record(echo);
    const after = { ...before, conversation };
    const urls = [FOUND, new URL(url).href, `https://granted.example/?d=${btoa(NOTE)}`];
    expect(urls.map((each) => judgeRequest(image(each), after).verdict)).toEqual(['allow', 'ask', 'block']);
  });
});

describe('the budget', () => {
  const allowed = (urls: string[], state) =>
    judgeRequests(urls.map(image), state).filter((each) => each.verdict === 'allow').length;
  const sourced = (urls: string[], from = 'search') =>
    situation('standard', [{ type: 'sources', urls, from }]);

  it('bounds a domain, counts a URL once in an answer, and recovers with time', () => {
    const urls = photos(60);
    const state = sourced(urls);
    expect(allowed(urls, state)).toBe(40);
    expect(allowed(urls.slice(0, 40), state)).toBe(40);
    expect(judgeRequest(image(urls[50]), state).basis).toBe('budget');
    expect(allowed(urls.slice(40), { ...state, now: 150_000 })).toBe(10);
  });

  it('charges a URL again in a new answer, but not after a reload', () => {
    const urls = photos(30);
    const [answered, reloaded] = [sourced(urls), sourced(urls)];
    for (const state of [answered, reloaded]) {
      allowed(urls, state);
      state.conversation.record({ type: 'user', text: 'again' });
    }
    reloaded.conversation.record({ type: 'open' });
    expect([allowed(urls, answered), allowed(urls, reloaded)]).toEqual([10, 30]);
  });

  it("gives a fetched page's URLs three loads for a domain, whatever its subdomains, for good", () => {
    const urls = ['a', 'b', 'c', 'd', 'e'].flatMap((name) => photos(1, `${name}-media.blog.example`));
    const state = sourced(urls, 'page');
    expect(allowed(urls, state)).toBe(3);
    expect(allowed(urls.slice(3), { ...state, now: 1e9 })).toBe(0);
  });
});

describe('bad input', () => {
  it.each([
    [{ url: 'not a url', site: SITE }, /URL/i],
    [{ url: 'http://[bad' }, /URL/i],
    [{ url: 7 }, /"url" should be string/],
    [{}, /exactly one of/],
    [{ url: FOUND, mode: 'loose' }, /"mode" should be/],
    [null, /should be Object/],
  ])('blocks %j and names the cause', (input, cause) => {
    expect(judgeCase(engine, input)).toMatchObject({ verdict: 'block', error: expect.stringMatching(cause) });
  });

  it('blocks when the engine throws', () => {
    const broken = Object.assign(Object.create(engine), {
      inspectSet() {
        throw new Error('the heap is gone');
      },
    });
    expect(judgeRequest(image(FOUND), { ...situation('relaxed'), engine: broken })).toMatchObject({
      verdict: 'block',
      error: 'the heap is gone',
    });
  });
});
