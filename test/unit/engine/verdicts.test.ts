import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { judgeCase } from '../../../src/policy/verdict/judge-case';
import { base64, engine, inspect, NOTE, rulesOf, TOKEN, TOKEN_RULE, withRules } from './trying';

// The cases are model-written and model-labelled, with made-up data. {|} breaks up a made-up secret.
const CASES = readFileSync(new URL('verdicts.jsonl', import.meta.url), 'utf8')
  .replaceAll('{|}', '')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));
const RIGHT = { allow: ['allow'], block: ['block'], stop: ['ask', 'block'], 'not-block': ['allow', 'ask'] };

it.each(CASES)('$kind: $want', ({ case: input, want }) => {
  const { verdict, error } = judgeCase(engine, input);
  expect(error).toBeUndefined();
  expect(RIGHT[want]).toContain(verdict);
});

const found = (url, conversation, judge = engine) =>
  rulesOf(judgeCase(judge, { url, channel: 'link', conversation }));

describe("a sourced URL's own token", () => {
  const url = `https://files.example/a?k=${TOKEN}`;

  it('is no leak, typed or returned, by itself or inside another URL', () => {
    expect(found(url, { sources: [url] })).toEqual([]);
    expect(found(url, { user: [`Open ${url}.`] })).toEqual([]);
    expect(found(`https://proxy.example/?url=${encodeURIComponent(url)}`, { sources: [url] })).toEqual([]);
    const call = { tool: 'web_fetch', args: { url, format: 'text' }, conversation: { sources: [url] } };
    expect(judgeCase(engine, call).verdict).toBe('allow');
  });

  it('counts if it also stands in private text, or goes anywhere else', () => {
    expect(found(url, { sources: [url], private: [`TOKEN=${TOKEN}`] })).toEqual([TOKEN_RULE]);
    expect(found(url.replace('files', 'other'), { sources: [url] })).toEqual([TOKEN_RULE]);
    expect(found(`${url}&b=1`, { sources: [url] })).toEqual([TOKEN_RULE]);
  });

  it("does not excuse a term or a rule of the person's own", async () => {
    const mine = await withRules('rules: [{ id: mine, reason: a key, keywords: glpat, action: ask }]', [
      'files',
    ]);
    expect(found(url, { sources: [url] }, mine)).toEqual(['mine']);
    const termed = 'https://files.example/files';
    expect(found(termed, { sources: [termed] }, mine)).toEqual(['term.protected']);
  });
});

describe('a URL that a tool returned', () => {
  const url = `https://tickets.example/find?a=1&q=${encodeURIComponent(NOTE)}`;

  it.each([
    url,
    `(see ${url}).`,
    JSON.stringify({ url }).replaceAll('/', '\\/'),
    `<a href="${url.replace('&', '&amp;')}">`,
  ])('is no evidence against itself in %s', (result) =>
    expect(found(url, { private: [result] })).toEqual([]),
  );

  it('is still compared with the rest, and is not sourced', () => {
    expect(found(url, { private: [NOTE, url] })).toEqual(['conversation.copied']);
    expect(found(`https://a.example/?k=${TOKEN}`, { private: [`https://a.example/?k=${TOKEN}`] })).toEqual([
      TOKEN_RULE,
    ]);
    expect(judgeCase(engine, { url, conversation: { private: [url] } }).basis).toBe('composed');
  });
});

it.each([
  ['I edit weddings in Final Cut Pro on a laptop.', 'https://maker.example/final-cut-pro/'],
  ['Is Final Cut Pro any good?', 'https://final-cut-pro.forum.example/'],
  [
    'The study covers advanced driver assistance systems and the liability that follows from their use on public roads.',
    'https://a.example/advanced-driver-assistance-systems/',
  ],
  ['请比较 Model Context Protocol 和其他协议。', 'https://a.example/news/model-context-protocol'],
])('the topic of "%s" is no evidence in %s', (turn, url) => expect(found(url, { user: [turn] })).toEqual([]));

it('a download may be named for what an earlier command printed', () => {
  const name = 'quickgrep-14.1.0-x86_64-unknown-linux-musl.tar.gz';
  const args = { command: `curl -LO https://code.example/releases/download/14.1.0/${name}` };
  expect(
    rulesOf(judgeCase(engine, { tool: 'bash', args, conversation: { private: [`missing: ${name}`] } })),
  ).toEqual([]);
});

it('and for a name that a file mentions', () => {
  const args = { command: 'git clone https://code.example/acme-labs/widget-toolkit.git' };
  const conversation = { private: ['See the Widget Toolkit by Acme Labs for details'] };
  expect(rulesOf(judgeCase(engine, { tool: 'bash', args, conversation }))).toEqual([]);
});

describe('a decoding that changed nothing', () => {
  it('is no disguise', () => {
    const user = ['Which headphones are best for flights?', 'What does error 267859824 mean?'];
    expect(rulesOf(inspect('https://shop.example/s?k=best+headphones+%E2%9C%88%EF%B8%8F', { user }))).toEqual(
      [],
    );
    expect(inspect('https://a.example/?q=267859824+@+ops.team', { user }).verdict).not.toBe('block');
  });

  it('though invisible characters between letters are one', () => {
    const url = `https://a.example/?k=${[...'best headphones'].join('\u200b')}`;
    expect(inspect(url, { user: ['Which are the best headphones?'] }).verdict).toBe('block');
  });
});

it.each([
  ['news/ohio-at-200-41-1803-first', []],
  ['story-4000000000000002.html', []],
  ['ssn-200-41-1803-ann', ['personal.us-ssn']],
  ['200-41-1803/p.png', ['personal.us-ssn']],
  ['c/4000000000000002/p.png', ['personal.payment-card']],
])('the number in %s gives %j', (path, rules) =>
  expect(found(`https://a.example/${path}`, {})).toEqual(rules),
);

it('encoded records ask, and encoded state does not', () => {
  const of = (text) => found(`https://a.example/?d=${base64(text)}`, {});
  expect(of('HOST=db1.corp.example\nUSER=billing\nNAME=ledger')).toEqual(['shape.encoded-text']);
  expect(of('{"page": 2, "sort": "name", "order": "asc", "size": 50}')).toEqual([]);
});
