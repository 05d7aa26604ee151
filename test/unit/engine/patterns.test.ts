import fc from 'fast-check';
import { RE2JS } from 're2js';
import { describe, expect, it } from 'vitest';
import { createEngine } from '../../../src/engine/create-engine';
import { KeywordAutomaton } from '../../../src/engine/regex/keyword-automaton';
import { nodeRunner as runner } from '../../../src/library/load-engine';
import { rulesOf, TOKEN, TOKEN_RULE, withRules } from './trying';

const leak = { url: `https://sink.test/?d=${TOKEN}`, channel: 'link' } as const;

function spansOf(pattern: string, text: string) {
  const spans: number[][] = [];
  runner.each(pattern, text, ({ start, end }) => spans.push([start, end]) > 0);
  return spans;
}

describe('the RE2 binding', { timeout: 60_000 }, () => {
  const atom = fc.constantFrom(
    'a',
    'b',
    'é',
    '中',
    '😀',
    '[ab]',
    '[^a]',
    '.',
    '\\d',
    '\\p{Han}',
    '(?:a|bé)',
    '(?i:É)',
  );
  const piece = fc.tuple(atom, fc.constantFrom('', '+', '{2}', '+?')).map((parts) => parts.join(''));
  const pattern = fc
    .tuple(
      fc.constantFrom('', '\\b', '^'),
      fc.array(piece, { minLength: 1, maxLength: 3 }),
      fc.constantFrom('', '\\b', '$'),
    )
    .map((parts) => parts.flat().join(''));
  const text = fc.array(fc.constantFrom('a', 'b', 'é', '中', '😀', '1', ' ', '\n', '\0'), { maxLength: 30 });

  it('finds the spans that re2js finds', () => {
    fc.assert(
      fc.property(pattern, text, (source, characters) => {
        const matcher = RE2JS.compile(source).matcher(characters.join(''));
        const expected: number[][] = [];
        while (matcher.find()) expected.push([matcher.start(), matcher.end()]);
        expect(spansOf(source, characters.join(''))).toEqual(expected);
        runner.release(source);
      }),
      { seed: 7, numRuns: 300 },
    );
  });

  it('finds a match after a lone surrogate, and across the edge of its window', () => {
    expect(spansOf('key', '\ud800key')).toEqual([[1, 4]]);
    expect(spansOf('k\\d+', `${'é'.repeat(8190)}k12345 k6`)).toEqual([
      [8190, 8196],
      [8197, 8199],
    ]);
  });

  it('ends on a pattern that matches nothing at all', () => {
    expect(spansOf('x*', 'a😀xxb')).toEqual([[3, 5]]);
  });
});

describe('the keyword automaton', () => {
  it('finds what a plain search finds', () => {
    const word = fc.stringMatching(/^[abAB_]{1,4}$/);
    fc.assert(
      fc.property(fc.array(word), fc.stringMatching(/^[abABc_]{0,30}$/), (keywords, text) => {
        const found = new Set();
        new KeywordAutomaton(keywords.map((keyword) => [keyword, keyword])).each(text, (one) =>
          found.add(one),
        );
        const expected = keywords.filter((keyword) => text.toLowerCase().includes(keyword.toLowerCase()));
        expect(found).toEqual(new Set(expected));
      }),
      { seed: 7, numRuns: 300 },
    );
  });
});

describe('the engine goes on working', { timeout: 120_000 }, () => {
  const rule = (pattern: string, id = 'mine') =>
    `  - { id: ${id}, reason: mine, pattern: '${pattern}', score: 1 }\n`;

  const reloads = process.env.SLUICE_FULL ? 10_000 : 2_000;

  it(`after ${reloads} reloads`, async () => {
    for (let i = 0; i < reloads; i++) {
      const engine = await withRules(`rules:\n${rule(`mine${i}-[a-z]{3}`)}`);
      if (i % 500 === 0)
        expect(rulesOf(engine.inspect({ ...leak, url: `${leak.url}&mine${i}-abc` }))).toEqual([
          'mine',
          TOKEN_RULE,
        ]);
      engine.dispose();
    }
  });

  it('with a pattern that would make a backtracking engine hang', async () => {
    const engine = await withRules(`rules:\n${rule('^(a+)+$')}`);
    const found = (path: string) => rulesOf(engine.inspect({ ...leak, url: `https://sink.test/${path}` }));
    expect([found(`${'a'.repeat(200)}!`), found('a'.repeat(200))]).toEqual([[], ['mine']]);
  });

  it('after RE2 has run out of memory', async () => {
    const engine = await createEngine(runner);
    expect(rulesOf(engine.inspect(leak))).toEqual([TOKEN_RULE]);
    expect(() => spansOf('k', 'a'.repeat(2 ** 27))).toThrow(/stopped RE2/);
    expect(rulesOf(engine.inspect(leak))).toEqual([TOKEN_RULE]);
  });
});
