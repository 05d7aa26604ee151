import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createEngine } from '../../../src/engine/create-engine';
import { isLinear, nativePattern, withNativePatterns } from '../../../src/engine/regex/native-patterns';
import { WINDOW } from '../../../src/engine/regex/pattern-runner';
import { Re2jsRunner } from '../../../src/engine/regex/re2js-runner';
import { expandTemplate } from '../../../src/engine/rules/example-template';
import { runExamples } from '../../../src/engine/rules/run-examples';
import { nodeRunner as wasm } from '../../../src/library/load-engine';

const re2js = new Re2jsRunner();
const firefox = await createEngine(re2js);
const RUNS = process.env.SLUICE_FULL ? 10 : 1;

function found(runner, pattern, text, group = undefined) {
  const all = [];
  runner.each(pattern, text, ({ start, end }, match) => all.push([start, end, match]) > 0, group);
  return all;
}

describe('re2js, which Firefox runs,', { timeout: 120_000 }, () => {
  // Alone, \B also matches between the bytes of one character in re2-wasm, which marks nothing.
  const atom = fc.constantFrom(
    ...String.raw`a b k s é É σ ß 中 😀 [ab] [^a] [à-ü] . \d \w \W \s \S \pL \p{Han} \PN [[:upper:]] \x{FFFD} \x00 \n (a|bé) (?:a|ab) (a)|(b) (?P<n>\w) (?i:É) (?s:.) \b (?:a\B) ^ $ \z (?m:^) \Qa.\E`.split(
      ' ',
    ),
  );
  const pattern = fc
    .tuple(
      fc.constantFrom('', '', '(?i)', '(?U)', '(?m)'),
      fc.array(fc.tuple(atom, fc.constantFrom('', '', '+', '*', '?', '{2}', '+?', '{1,2}')), {
        minLength: 1,
        maxLength: 3,
      }),
    )
    .map((parts) => parts.flat(2).join(''));
  const text = fc
    .array(fc.constantFrom(...'abABkKſéÉσςΣßẞ中😀1. \n\r\v\0\ufeff\ufffd\u212a', '\ud800', '\udc00'), {
      maxLength: 20,
    })
    .map((characters) => characters.join(''));

  it('finds what re2-wasm finds', () => {
    fc.assert(
      fc.property(pattern, fc.array(text, { minLength: 4 }), fc.nat(2), (source, texts, group) => {
        const fault = wasm.fault(source);
        expect(re2js.fault(source) === undefined).toBe(fault === undefined);
        for (const each of fault ? [] : texts) {
          expect(found(re2js, source, each, group)).toEqual(found(wasm, source, each, group));
          expect(re2js.test(source, each)).toBe(wasm.test(source, each));
        }
        wasm.release(source);
      }),
      { seed: 17, numRuns: 300 * RUNS },
    );
  });

  it('takes and refuses the same patterns', () => {
    const piece = fc.constantFrom(
      ...String.raw`a ( ) [ ] { } {2} {2,1} {1001} * + ? | \ \1 \8 \Z \h \pX \x{110000} (?= (?<! (?> (?i) (?x) (?# [z-a] [[:nope:]] - ^ \_ \é`.split(
        ' ',
      ),
    );
    fc.assert(
      fc.property(fc.array(piece, { minLength: 1, maxLength: 5 }), (pieces) => {
        const source = pieces.join('');
        expect(Boolean(re2js.fault(source))).toBe(Boolean(wasm.fault(source)));
        wasm.release(source);
      }),
      { seed: 17, numRuns: 1500 * RUNS },
    );
  });

  it.each([
    [String.raw`a\C`, 'ab', 'ab'],
    ['.+', '\ufeffa mark, then many letters', '\ufeffa mark, then many letters'],
    ['(?<name>a)b', 'ab', 'a'],
    ['(?P<n>a)(?P<n>b)', 'ab', 'a'],
    ['[(?P<n>]+', '(<n>)', '(<n>'],
    [String.raw`\Q(?<n>\C\E`, String.raw`(?<n>\C`, String.raw`(?<n>\C`],
    [String.raw`\(?<n>`, '(<n>', '(<n>'],
  ])('reads %s as re2-wasm does', (source, sample, value) => {
    for (const runner of [wasm, re2js])
      expect(found(runner, source, sample).map(([start, end]) => sample.slice(start, end))).toEqual([value]);
  });

  it('takes Unicode properties that re2-wasm refuses with their place and cause', async () => {
    const ruleFiles = [
      { name: 'a', content: "rules:\n  - {id: a, reason: a, score: 1, pattern: '\\p{Emoji}'}" },
    ];
    expect((await createEngine(re2js, { ruleFiles })).rules.map(({ id }) => id)).toContain('a');
    await expect(createEngine(wasm, { ruleFiles })).rejects.toMatchObject({
      line: 2,
      cause: expect.stringContaining('Emoji'),
    });
  });

  it.each([String.raw`\bk(\d+)\b`, 'k1[^!]*!', '^é', String.raw`k\d+$`, '[^é😀 ]+'])(
    'finds %s wherever it stands in a long text',
    (source) => {
      for (const offset of [WINDOW - 3, WINDOW, WINDOW * 1.5 - 1, WINDOW * 3 + 1]) {
        const long = `é${'😀'.repeat(offset / 2)} k12345 ${'é'.repeat(WINDOW * 2)}! k6`;
        expect(found(re2js, source, long)).toEqual(found(wasm, source, long));
      }
    },
  );

  it("passes every shipped rule's examples", () => {
    const failed = firefox.rules
      .flatMap((rule) => runExamples(firefox, rule))
      .filter(({ passed }) => !passed);
    expect(failed).toEqual([]);
  });
});

describe('each shipped pattern', { timeout: 120_000 }, () => {
  const rules = firefox.rules.filter(({ pattern }) => pattern);
  let leftToRe2 = 0;
  const counting = {
    each(...args) {
      leftToRe2++;
      re2js.each(...args);
    },
  };
  const native = withNativePatterns(
    counting,
    rules.map(({ pattern }) => pattern),
  );
  const edit = fc.tuple(
    fc.nat(),
    fc.nat(2),
    fc.constantFrom('', ...'aZ0_-=:. "\n\r\v\t/+\\éſ中：😀\u00a0'),
    fc.boolean(),
  );

  it.each(rules.map((rule) => [rule.id, rule]))('%s finds the same in all three engines', (_id, rule) => {
    const examples = [...rule.examples.match, ...rule.examples.clean]
      .map((example) => expandTemplate(example.text ?? example.url ?? example))
      .filter((example) => typeof example === 'string');
    const compare = (text) => {
      const expected = found(wasm, rule.pattern, text);
      expect(found(re2js, rule.pattern, text)).toEqual(expected);
      expect(found(native, rule.pattern, text)).toEqual(expected);
    };
    leftToRe2 = 0;
    found(native, rule.pattern, 'é 中');
    expect(leftToRe2).toBe(0);
    for (const example of examples)
      for (const text of [example, `é${example}\r\ud800`, `${'😀\u00a0'.repeat(200)}${example}`])
        compare(text);
    fc.assert(
      fc.property(fc.constantFrom(...examples), fc.array(edit, { maxLength: 3 }), (example, edits) => {
        let text = `${example} ${example}`;
        for (const [place, cut, put, shout] of edits) {
          const at = place % text.length;
          text = text.slice(0, at) + put + text.slice(at + cut);
          if (shout) text = text.slice(0, at).toUpperCase() + text.slice(at);
        }
        compare(text);
      }),
      { seed: 17, numRuns: 8 * RUNS },
    );
  });

  it.each([
    String.raw`\pL`,
    String.raw`a\z`,
    '[[:alpha:]]',
    '(?s).',
    'a(?i)b',
    '(?i:[a-f])',
    '(?P<n>a)',
    '[]a]',
  ])('would be left to RE2 if it held %s', (source) => expect(nativePattern(source)).toBeUndefined());

  it('is left to RE2 on a long text if it could backtrack, as is a pattern of your own on any', () => {
    const patternOf = (id) => rules.find((rule) => rule.id === id).pattern;
    leftToRe2 = 0;
    found(native, patternOf('secret.gitlab-token'), 'a'.repeat(513));
    expect(leftToRe2).toBe(0);
    found(native, patternOf('secret.jwt'), 'a'.repeat(513));
    found(native, '^(a+)+$', 'a');
    expect(leftToRe2).toBe(2);
  });

  it.each([
    ['ab{3}c?', true],
    ['a[+*]{20,}', true],
    [String.raw`a\+b`, true],
    ['(?:^|x)(ab+|c(?:d|e)f*)', true],
    ['a+|b', true],
    ['a+b', false],
    ['(a+)b', false],
    ['(a+|b)c', false],
    ['(a+){2}', false],
    ['a{2,}$', false],
    ['(?:a|ab)*', false],
  ])('such as %s takes linear time in any engine: %s', (source, expected) =>
    expect(isLinear(source)).toBe(expected),
  );

  const foreignLetters = rules.flatMap(({ pattern }) => pattern.match(/[^\0-\x7f]/g) ?? []).join('');

  it.each([
    `(?i)[a-z${foreignLetters}]`,
    '(?i:k|s)',
    String.raw`\s`,
    String.raw`(?i)\w`,
    String.raw`\b.`,
    '-.',
  ])('reads each character in %s as RE2 does', (source) => {
    const runner = withNativePatterns(re2js, [source]);
    const units = Array.from({ length: 0x10000 }, (_unused, code) => `-${String.fromCharCode(code)}`);
    const differing = units.filter(
      (text) => found(runner, source, text).length > 0 !== re2js.test(source, text),
    );
    expect(differing).toEqual([]);
  });
});
