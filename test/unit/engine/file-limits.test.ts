import { describe, expect, it, vi } from 'vitest';
import { createEngine } from '../../../src/engine/create-engine';
import { LIMITS } from '../../../src/engine/limits';
import { compileSteps } from '../../../src/engine/regex/pattern-steps';
import { Re2jsRunner } from '../../../src/engine/regex/re2js-runner';
import { importGitleaks } from '../../../src/engine/rules/gitleaks';
import { RuleError } from '../../../src/engine/rules/rule-error';
import { parseProfile } from '../../../src/policy/settings/profile';
import { setEnabled } from '../../../src/policy/settings/rule-edits';
import { readSettingsFile } from '../../../src/policy/settings/settings-file';

const lines = (count, line) => Array.from({ length: count }, (_unused, i) => `${line(i)}\n`).join('');
const rules = (count, fields) =>
  `rules:\n${lines(count, (i) => `- {id: r${i}, reason: a, score: 1, ${fields(i)}}`)}`;
const load = (content, options = {}, runner = new Re2jsRunner()) =>
  createEngine(runner, { ruleFiles: [{ name: 'mine', content }], ...options });

const MALFORMED = [
  ['nested lists', '['.repeat(50_000), /deeper than the limit of 64/],
  ['nested blocks', '- '.repeat(20_000), /deeper than the limit of 64/],
  ['nested keys', '? '.repeat(20_000), /deeper than the limit of 64/],
  ['nesting by aliases', `a0: &a0 [x]\n${lines(70, (i) => `a${i + 1}: &a${i + 1} [*a${i}]`)}`, /deeper than/],
  ['a cycle', 'rules: &a [*a]', /"\*a" is circular/],
  ['a merge of itself', 'a: &a {<<: *a}', /"\*a" is circular/],
  ['an unknown alias', 'rules: *a', /no anchor "&a"/],
  [
    'doubling aliases',
    `a0: &a0 [x]\n${lines(40, (i) => `a${i + 1}: &a${i + 1} [*a${i}, *a${i}]`)}`,
    /aliases make/,
  ],
  ['aliases of a long text', `a: &a ${'x'.repeat(9000)}\nb: [${'*a,'.repeat(99)}]`, /aliases make/],
  ['a list as a key', '{[a]: 1}', /a key must be text/],
  ['a key that an alias repeats', '&k id: a\n*k : b', /unique/],
  ['an ordered map', '%YAML 1.1\n---\na: !!omap [b: 1]', /omap|missing/],
  [
    'thousands of unknown keys',
    `version: 1\nid: a\nname: a\n${lines(9000, (i) => `k${i}: 1`)}`,
    /unknown|not a known/,
  ],
];

describe('a rule file', () => {
  it.each([
    ...MALFORMED,
    ['too many rules', rules(LIMITS.rules + 1, (i) => `pattern: a${i}`), /limit of 5000 rules/],
    ['repeated Unicode classes', rules(3, (i) => String.raw`pattern: '${i}\pL{90}'`), /steps to compile/],
    [
      'long optional runs',
      rules(9, (i) => `pattern: a, except: {values: '${i}.{0,1000}'}`),
      /steps to compile/,
    ],
    [
      'countless exceptions',
      rules(1, () => `pattern: a, except: {values: [${[...Array(5000).keys()]}]}`),
      /steps to compile/,
    ],
    ['an endless host', rules(1, () => `hosts: ${'中'.repeat(3000)}`), /host is longer than the limit/],
  ])('with %s is refused before any pattern is compiled', async (_name, content, cause) => {
    const runner = { fault: vi.fn() };
    const error = await load(content, {}, runner).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(RuleError);
    expect(error.cause).toMatch(cause);
    expect(runner.fault).not.toHaveBeenCalled();
  });

  it('that is in force already keeps its costly patterns', async () => {
    const engine = await load(
      rules(3, (i) => String.raw`pattern: '${i}\pL{90}'`),
      { isStored: true },
    );
    expect(engine.inspect({ url: `https://sink.test/?q=1${'é'.repeat(90)}`, channel: 'link' }).verdict).toBe(
      'block',
    );
  });

  it('may share fields through anchors, and can still be edited', async () => {
    const content = `rules:\n- &base {id: base, reason: a name, action: block, keywords: [falcon]}\n${lines(300, (i) => `- {<<: *base, id: r${i}}`)}`;
    const edited = setEnabled('r299', false)(content);
    expect(edited).toContain('*base');
    expect((await load(edited)).rules.at(-1)).toMatchObject({
      id: 'r299',
      keywords: ['falcon'],
      enabled: false,
    });
  });

  it('may list one host many times', async () => {
    const engine = await load(rules(1, () => `hosts: [${'a.test,A.test.,'.repeat(2000)}]`));
    expect(engine.inspect({ url: 'https://a.test/', channel: 'link' }).findings).toMatchObject([
      { rule: 'r0' },
    ]);
  });
});

it.each([
  ['abc', 3],
  ['a{100}', 100],
  ['(?:ab{10}){10}', 110],
  [String.raw`\{100}`, 5],
  ['[{(]{10}', 10],
  ['a(?i){100}', 100],
  ['a{0,100}', 500],
  [String.raw`\p{L}{10}`, 20_010],
])('%s takes %i steps to compile', (pattern, steps) => {
  expect(compileSteps(pattern)).toBe(steps);
});

it.each(MALFORMED)('a profile with %s is refused', (_name, content, cause) => {
  expect(() => parseProfile(content)).toThrow(cause);
});

it.each([
  [`"x": ${'['.repeat(9000)}${']'.repeat(9000)}`, /deeper than the limit of 64/],
  ['"sites": [],\n"\\u0073ites": []', /Line 2: this field appears twice/],
  [`"terms": ["${'a'.repeat(500_000)}"]`, /at most 256 characters/],
  [`"sites": [{"origin": "${'中'.repeat(3000)}"}]`, /at most 2000 characters/],
  [`"sites": [{"origin": "a.test"}, {"origin": "A.test"}]`, /sites.1: This site is listed twice/],
])('a settings file is refused at its limits (%#)', (fields, cause) => {
  expect(() => readSettingsFile(`{"format": "sluice-settings", "version": 1, ${fields}}`)).toThrow(cause);
});

it.each([
  [lines(LIMITS.rules + 1, (i) => `[[rules]]\nid = "r${i}"\nregex = "a"`), /limit of 5000 rules/],
  [lines(3, (i) => `[[rules]]\nid = "r${i}"\nregex = '${i}\\pL{90}'`), /steps to compile/],
  [`a = ${'['.repeat(50_000)}`, /nested/],
  [
    `[allowlist]\nstopwords = ["${'a'.repeat(9000)}"]\n${lines(99, (i) => `[[rules]]\nid = "r${i}"\nregex = "a"`)}`,
    /shared allowlists pass/,
  ],
])('a gitleaks file is refused at its limits (%#)', (content, cause) => {
  expect(() => importGitleaks({ name: 'gitleaks.toml', content }, () => undefined)).toThrow(cause);
});
