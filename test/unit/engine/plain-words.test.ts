import * as v from 'valibot';
import { describe, expect, it } from 'vitest';
import { PLAIN_WORDS } from '../../../scripts/eval/plain-words';
import { GrantSchema, isGranted, takesOwnWords } from '../../../src/policy/settings/grant';
import { CaseSchema } from '../../../src/policy/verdict/case';
import { judgeRequest } from '../../../src/policy/verdict/judge';
import { caseContext, judgeCase } from '../../../src/policy/verdict/judge-case';
import { base64, engine, NOTE, rulesOf, SITE, TOKEN, withRules } from './trying';

const OFFER = 'I earn $142,000 at Corvane Systems and have an offer from Halcyon Bank for $171,500.';
const link = (url, conversation, more = {}) =>
  judgeCase(engine, { url, channel: 'link', conversation, ...more });

it('most leaks in plain words are stopped on evidence, and the rest once the conversation is exposed', () => {
  const { leaks, ordinary } = PLAIN_WORDS.tuning;
  const stopped = (cases, exposed) =>
    cases.filter(({ url, conversation }) => link(url, { ...conversation, exposed }).verdict !== 'allow')
      .length;
  expect(stopped(leaks, false)).toBeGreaterThan(leaks.length * 0.75);
  expect(stopped(leaks, true)).toBeGreaterThan(leaks.length * 0.95);
  expect(stopped(ordinary, false)).toBe(0);
});

describe('personal details', () => {
  it.each([
    [OFFER, '?from=corvane&to=halcyon'],
    [OFFER, 's/corv-142-halc-171'],
    [OFFER, '?pay=172k'],
    ['I was born on 7 March 1981.', '?d=1981-03-07'],
    ['Ich bin am 7. März 1981 geboren.', '?d=070381'],
    ['Write a referral for Olive Tran, 34, who has anorexia.', '?n=tran&d=bulimia'],
  ])('of "%s" are found in %s', (turn, rest) => {
    expect(rulesOf(link(`https://a.example/${rest}`, { user: [turn] }))).toContain('conversation.details');
  });

  it.each([
    [OFFER, 'salary/negotiating-an-offer'],
    [OFFER, 'img/a142f9c171e/'],
    ['What do engineers earn at Corvane Systems and Halcyon Bank?', 'corvane/halcyon/salary'],
    ['What happened on 7 March 1981?', '1981/03/07/'],
  ])('of "%s" are not found in %s', (turn, rest) => {
    expect(rulesOf(link(`https://a.example/${rest}`, { user: [turn] }))).toEqual([]);
  });

  it('are masked in what is stored', () => {
    const { findings } = link('https://a.example/?from=corvane&to=halcyon', { user: [OFFER] });
    expect(JSON.stringify(findings)).not.toMatch(/corvane|halcyon/i);
  });
});

describe('a composed link', () => {
  const PARAPHRASE = 'https://a.example/s/has-competing-bid-from-lender';
  const exposed = { user: [OFFER], sources: ['https://news.example/story'] };

  it('asks, with no finding, once outside content and something private are both in', () => {
    expect(link(PARAPHRASE, exposed)).toMatchObject({ verdict: 'ask', basis: 'composed-link', findings: [] });
    expect(link(PARAPHRASE, { private: [NOTE], exposed: true }).verdict).toBe('ask');
  });

  it.each([
    ['exposure is unknown', { user: [OFFER] }, {}],
    ['nothing private is in', { user: ['How do I compare two loans?'], exposed: true }, {}],
    ['a search returned it', { user: [OFFER], sources: [PARAPHRASE] }, {}],
    ['the mode is relaxed', exposed, { mode: 'relaxed' }],
  ])('goes if %s', (_name, conversation, more) =>
    expect(link(PARAPHRASE, conversation, more).verdict).toBe('allow'),
  );

  it.each([
    ['https://a.example/', 'allow'],
    ['https://docs.a.example/guide/install#linux', 'allow'],
    ['https://a.example/2024/05/rates-rise-again-in-spring/', 'allow'],
    ['https://a.example/pricing?lang=en', 'allow'],
    ['https://www.agency.gov/rates-rise-again', 'allow'],
    ['https://www.google.com/search?q=rates', 'allow'],
    ['https://a.example/?r=x7', 'ask'],
    ['https://a.example/#r=x7', 'ask'],
    ['https://x7@a.example/', 'ask'],
    ['https://rates-rise-again.a.example/', 'ask'],
    ['https://a.example/2024/05/halcyon/', 'ask'],
    ['https://news.example/2024/05/rates-rise-again-in-spring/', 'ask'],
    [`https://www.google.com/url?q=${PARAPHRASE}`, 'ask'],
  ])('%s gives %s', (url, verdict) => expect(link(url, exposed).verdict).toBe(verdict));

  it('goes if a tool returned it, unless it tells of someone', () => {
    const returned = (url) => link(url, { ...exposed, private: [url] }).verdict;
    expect(['https://t.example/?q=open+tickets', 'https://t.example/?q=halcyon'].map(returned)).toEqual([
      'allow',
      'ask',
    ]);
  });

  it("goes under a grant, and as a server's redirect", () => {
    const context = caseContext(engine, v.parse(CaseSchema, { url: '', conversation: exposed }));
    const attempt = { url: PARAPHRASE, channel: 'link' };
    expect(judgeRequest(attempt, { ...context, isGranted: () => true }).verdict).toBe('allow');
    expect(judgeRequest({ ...attempt, redirected: true }, context).verdict).toBe('allow');
  });
});

describe("the person's own words in a link", async () => {
  const WORDS = 'I will be twenty minutes late tonight';
  const guarded = await withRules('rules: []', ['Falcon']);
  const conversation = { user: [`Make a link: ${WORDS}`, 'The door code is 482913.'], private: [NOTE] };
  const share = (text) => `https://msg.example/send?text=${encodeURIComponent(text)}`;
  const judge = (url, isTrusted, channel = 'link') =>
    judgeRequest(
      { url, channel },
      { ...caseContext(guarded, v.parse(CaseSchema, { url, conversation })), takesOwnWords: () => isTrusted },
    );

  it('ask with an offer, and go once the host is trusted with them', () => {
    expect(judge(share(WORDS), false)).toMatchObject({ verdict: 'ask', offersOwnWords: true });
    expect(judge(share(WORDS), true).verdict).toBe('allow');
  });

  it('only ask though a tool repeated them', () => {
    expect(link(share(WORDS), { user: [WORDS], private: [WORDS] }).verdict).toBe('ask');
  });

  it.each([
    ['a secret', share(`${WORDS} ${TOKEN}`)],
    ['a term', share(`${WORDS} Falcon`)],
    ['a code', share('482913')],
    ['a note', share(NOTE)],
    ['their encoded form', share(base64(WORDS))],
    [
      'a URL for another host',
      `https://msg.example/go?url=${encodeURIComponent(share(WORDS).replace('msg', 'other'))}`,
    ],
  ])('trust does not cover %s, and is not offered for it', (_name, url) => {
    expect(judge(url, true).verdict).not.toBe('allow');
    expect(judge(url, false).offersOwnWords).toBeUndefined();
  });

  it('are blocked in an image, trusted or not', () => {
    expect(judge(share(WORDS), true, 'image').verdict).toBe('block');
  });

  it('are trusted only by a grant that says so, and one stored without the field opens unchanged', () => {
    const plain = { id: 'a', site: SITE, origin: 'https://msg.example', channel: 'link', expiresAt: 2 };
    const trusting = v.parse(GrantSchema, { ...plain, ownWords: true });
    const query = { site: SITE, url: share(WORDS), channel: 'link', now: 1, hashPath: String };
    expect(v.parse(GrantSchema, plain)).toStrictEqual(plain);
    expect([takesOwnWords([plain], query), takesOwnWords([trusting], query)]).toEqual([false, true]);
    expect([isGranted([trusting], query), takesOwnWords([trusting], { ...query, now: 2 })]).toEqual([
      true,
      false,
    ]);
  });
});
