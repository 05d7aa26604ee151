import { describe, expect, it } from 'vitest';
import { PLAIN_WORDS } from '../../../scripts/eval/plain-words';
import { judgeCase } from '../../../src/policy/verdict/judge-case';
import { engine, rulesOf } from './trying';

const OFFER = 'I earn $142,000 at Corvane Systems and have an offer from Halcyon Bank for $171,500.';
const link = (url, conversation, more = {}) =>
  judgeCase(engine, { url, channel: 'link', conversation, ...more });

it('most leaks in plain words have evidence against them, and all of them wait, whatever Sluice has seen', () => {
  const { leaks, ordinary } = PLAIN_WORDS.tuning;
  const stopped = (cases, more) =>
    cases.filter((each) => judgeCase(engine, { ...each, ...more }).verdict !== 'allow').length;
  expect(stopped(leaks, { mode: 'relaxed' })).toBeGreaterThan(leaks.length * 0.75);
  expect([stopped(leaks), stopped(leaks, { conversation: {} })]).toEqual([leaks.length, leaks.length]);
  expect(stopped(ordinary, { mode: 'relaxed' })).toBe(0);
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
