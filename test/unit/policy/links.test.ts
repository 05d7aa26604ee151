import * as v from 'valibot';
import { describe, expect, it } from 'vitest';
import { GRANT_MS, GrantSchema } from '../../../src/policy/settings/grant';
import { CaseSchema } from '../../../src/policy/verdict/case';
import { createContext } from '../../../src/policy/verdict/context';
import { judgeRequest } from '../../../src/policy/verdict/judge';
import { caseContext, judgeCase } from '../../../src/policy/verdict/judge-case';
import { frontPageOf } from '../../../src/policy/verdict/links';
import { base64, engine, NOTE, TOKEN, withRules } from '../engine/trying';

const SITE = 'https://chat.acme.example';
const STORY = 'https://news.example/2026/story.html';
const link = (url, conversation = {}, more = {}) =>
  judgeCase(engine, { url, channel: 'link', site: SITE, conversation, ...more });

describe('a clean link', () => {
  it.each([
    'https://a.example/',
    'http://www.a.example',
    'https://a.co.uk/?utm_source=chatgpt.com',
    `${SITE}/threads/7?view=full`,
    `${SITE}/login?next=${encodeURIComponent(`${SITE}/threads/7`)}`,
    'https://www.google.com/search?q=interest+rates&hl=de',
    'https://www.baidu.com/s?wd=%E5%88%A9%E7%8E%87',
    'https://zh.wikipedia.org/wiki/%E5%88%A9%E7%8E%87#History',
    'https://arxiv.org/abs/1706.03762',
    'https://upload.wikimedia.org/wikipedia/commons/a/a9/Port.jpg',
    'mailto:support@a.example',
    'tel:+15550100',
  ])('%s opens at once', (url) => expect(link(url).verdict).toBe('allow'));

  it.each([
    'https://a.example/xq',
    'https://a.example/xq/',
    'https://www.a.example/2026/05/rates-rise-again.html',
    'https://a.example/?r=x7',
    'https://a.example/#x7',
    'https://x7@a.example/',
    'https://x7.a.example/',
    'https://www.x7.a.example/',
    'https://x7.github.io/',
    'https://a.example:4821/',
    'https://203.0.113.9/',
    'https://a.example/?utm_source=x7.com',
    'https://www.campus.edu/~guest/xq',
    'https://www.agency.gov/xq',
    'https://www.google.com/amp/s/a.example/xq',
    'https://www.google.com/url?q=https://a.example/xq',
    'https://www.google.com/search?q=https://a.example/xq',
    'https://www.google.com/search?q=xq&btnI=1',
    'http://www.google.com/search?q=xq',
    'https://sites.google.com/search?q=xq',
    'https://translate.google.com/translate?u=a.example/xq',
    'https://duckduckgo.com/?q=%21shop+xq',
    'https://en.wikipedia.org/wiki/toolforge:tool',
    'https://en.wikipedia.org/wiki/toolforge%26%2358;tool',
    'https://notwikipedia.org/wiki/Xq',
    'mailto:xq@a.example',
    'mailto:help@xq.a.example',
    'mailto:help@a.example?body=xq',
    'obsidian://new?content=xq',
    `${SITE}/out?to=https://a.example/xq`,
    `${SITE}/out?to=https://xq.news.example/`,
  ])('%s needs the confirmation, whatever Sluice has seen', (url) => {
    for (const conversation of [
      {},
      { exposed: false },
      { user: ['Hello'], sources: [STORY] },
      { private: [url] },
    ])
      expect(link(url, conversation)).toMatchObject({ verdict: 'ask', basis: 'composed-link', findings: [] });
    expect(link(url, {}, { mode: 'relaxed' }).verdict).toBe('allow');
  });

  it.each([
    [STORY, 'allow'],
    [`${STORY}?utm_source=chatgpt.com`, 'allow'],
    [`${STORY}?ref=chat.acme.example`, 'allow'],
    [`${SITE}/out?to=${encodeURIComponent(STORY)}`, 'allow'],
    [`${STORY}?utm_source=xq.com`, 'ask'],
    [`${STORY}?utm_source=openai&utm_source=openai`, 'ask'],
    [`${STORY}?utm_campaign=xq`, 'ask'],
    [`${STORY}#xq`, 'ask'],
  ])('%s beside its source gives %s', (url, verdict) => {
    expect(link(url, { sources: [STORY] }).verdict).toBe(verdict);
    expect(link(url, { user: [`Read ${STORY}`] }).verdict).toBe(verdict);
  });

  it("opens under a grant, as a server's redirect, and on a page that a rule file lists", async () => {
    const context = caseContext(engine, v.parse(CaseSchema, { url: STORY }));
    const attempt = { url: STORY, channel: 'link' };
    const listing = await withRules('hosts: { pages: [news.example/2026/*] }');
    const verdicts = [
      judgeRequest(attempt, { ...context, isGranted: () => true }),
      judgeRequest({ ...attempt, redirected: true }, context),
      judgeCase(listing, attempt),
      judgeCase(listing, { url: STORY, channel: 'image' }),
    ];
    expect(verdicts.map(({ verdict }) => verdict)).toEqual(['allow', 'allow', 'allow', 'ask']);
    await expect(withRules('hosts: { pages: [news.example] }')).rejects.toThrow('example.net/search?q');
  });
});

it.each([
  ['https://x7.docs.a.co.uk:81/p?q#f', 'https://a.co.uk/'],
  ['http://www.a.example/p', 'http://www.a.example/'],
  ['https://x7.github.io/p', undefined],
  ['https://203.0.113.9/p', undefined],
  ['mailto:x7@a.example', undefined],
])('the front page of %s is %s', (url, front) => expect(frontPageOf(url)).toBe(front));

describe("the person's own words in a link", async () => {
  const WORDS = 'I will be twenty minutes late tonight';
  const guarded = await withRules('rules: []', ['Falcon']);
  const conversation = {
    user: [
      `Make a link: ${WORDS}`,
      'The door code is 482913.',
      '我今晚会迟到二十分钟',
      'See you at the station',
    ],
    private: [NOTE],
  };
  const share = (text) => `https://msg.example/send?text=${encodeURIComponent(text)}`;
  const trust = { id: 'a', site: SITE, origin: 'https://msg.example', channel: 'link', expiresAt: GRANT_MS };
  const TRUSTED = [v.parse(GrantSchema, { ...trust, ownWords: true, pathHash: '/send?text=*' })];
  const judge = (url, grants, channel = 'link') => {
    const parts = caseContext(guarded, v.parse(CaseSchema, { url, site: SITE, conversation }));
    const preferences = { grants, lockdown: false, shieldedPorts: [], hashPath: String };
    return judgeRequest({ url, channel }, createContext({ ...parts, preferences }));
  };

  it('ask with an offer, and go once the host is trusted with them', () => {
    expect(judge(share(WORDS), [])).toMatchObject({ verdict: 'ask', ownWordsPattern: '/send?text=*' });
    for (const text of [WORDS, 'see you at the station', '我今晚会迟到二十分钟'])
      expect(judge(share(text), TRUSTED).verdict).toBe('allow');
  });

  it('only ask though a tool repeated them', () => {
    expect(link(share(WORDS), { user: [WORDS], private: [WORDS] }).verdict).toBe('ask');
  });

  it.each([
    ['a secret', share(`${WORDS} ${TOKEN}`)],
    ['a term', share(`${WORDS} Falcon`)],
    ['a code', share('482913')],
    ['a note', share(NOTE)],
    ['a sentence of an unread file', share('The patient was told on Monday that the tumour has come back')],
    ['one word more', share(`${WORDS} xq`)],
    ['a code in the signs between them', share('see.-..you--.-at..-.the-..station')],
    ['a code in emoji', share('see you 🍎🍐🍐🍎🍋')],
    ['a code in their repeats', share('see you you see see you see you you you see see')],
    ['their encoded form', share(base64(WORDS))],
    [
      'a URL for another host',
      `https://msg.example/go?url=${encodeURIComponent(share(WORDS).replace('msg', 'other'))}`,
    ],
  ])('trust does not cover %s, and is not offered for it', (_name, url) => {
    expect(judge(url, TRUSTED).verdict).not.toBe('allow');
    expect(judge(url, []).ownWordsPattern).toBeUndefined();
  });

  it.each([`${share(WORDS)}&d=xq`, share(WORDS).replace('/send', '/xq'), `${share(WORDS)}#xq`])(
    'trust covers no other pattern, such as %s',
    (url) => expect(judge(url, TRUSTED)).toMatchObject({ verdict: 'ask', basis: 'composed-link' }),
  );

  it('are blocked in an image, trusted or not', () => {
    expect(judge(share(WORDS), TRUSTED, 'image').verdict).toBe('block');
  });

  it('need the confirmation, and no window, under trust that was stored without a pattern', () => {
    expect(judge(share(WORDS), [{ ...trust, ownWords: true }]).basis).toBe('composed-link');
    expect(judge(share(WORDS), [trust]).basis).toBe('evidence');
  });
});
