import { expect, it } from 'vitest';
import { importGitleaks } from '../../../src/engine/rules/gitleaks';
import { isEmptyRuleFile } from '../../../src/engine/rules/parse-rule-file';
import { addEntries } from '../../../src/policy/settings/rule-edits';
import { base64, engine, rulesOf, withRules } from './trying';

const CONFIG = String.raw`
[extend]
useDefault = true

[[allowlists]]
stopwords = ["SAMPLE"]
paths = ['vendor/']

[[rules]]
id = "acme key"
regex = '''(acme|ajax)-([a-z0-9]{12})'''
secretGroup = 2
entropy = 3
keywords = ["acme"]
[rules.allowlist]
regexes = ['^test']
[[rules.allowlists]]
regexTarget = "match"
regexes = ['acme-0']

[[rules]]
ID = "generic-code"
Regex = 'zed[0-9]{4}'

[[rules]]
id = "by-path"
regex = 'a+'
path = '\.tf$'

[[rules]]
id = "look-ahead"
regex = 'a(?=b)'

[[rules]]
regex = 'nameless'
`;
const read = (content) =>
  importGitleaks({ name: 'g.toml', content }, (pattern) => engine.patternFault(pattern));
const imported = await withRules(addEntries(read(CONFIG).rules)(''));
const found = (text) => rulesOf(imported.inspect({ url: `https://a.example/?d=${text}`, channel: 'link' }));

it.each([
  ['acme-k3v9x2m7q1zw', ['gitleaks.acme-key']],
  [base64('acme-k3v9x2m7q1zw'), ['gitleaks.acme-key']],
  ['zed4821', ['gitleaks.generic-code']],
  // Without the keyword, with too little entropy in the group, and under each allowlist.
  ['ajax-k3v9x2m7q1zw', []],
  ['acme-bdfhjlbdfhjl', []],
  ['acme-k3v9x2sample', []],
  ['acme-testx2m7q1zw', []],
  ['acme-03v9x2m7q1zw', []],
])('%s gives %j', (text, rules) => expect(found(text)).toEqual(rules));

it('lists what could not be carried over', () => {
  expect(read(CONFIG).omissions.map(({ subject, cause }) => `${subject}: ${cause}`)).toEqual([
    expect.stringMatching(/^\[extend\]/),
    expect.stringMatching(/^\[allowlist\]: allowed paths/),
    expect.stringMatching(/^by-path: not imported/),
    expect.stringMatching(/^look-ahead: not imported: not a valid RE2/),
    'rule 5: not imported: "id" is missing',
  ]);
});

it('reads the file however it was saved', () => {
  const saved = `\uFEFF${CONFIG.replaceAll('\n', '\r\n')}`;
  for (const bytes of [Buffer.from(saved), Buffer.from(saved, 'utf16le')])
    expect(read(bytes)).toEqual(read(CONFIG));
});

it("keeps the person's rules and comments, and adds no rule twice", () => {
  const add = addEntries(read(CONFIG).rules);
  const once = add('# mine\nrules:\n  - { id: shape.sentence, enabled: false }\n');
  expect(once).toMatch(/^# mine\nrules:\n {2}- \{id: shape.sentence/);
  expect(add(once)).toBe(once);
});

it.each([
  ['[[rules]]\nid = ', /^g.toml:2:\d+: not valid TOML/],
  ['', /no \[\[rules\]\]/],
  ['```toml\n', /Markdown fence/],
  ['a =\u00a01', /no-break space/],
  ['rules = 3', /"rules" has the wrong type/],
])('refuses %j and names the cause', (content, cause) => expect(() => read(content)).toThrow(cause));

it('refuses an exception that is no pattern', async () => {
  const rule = "rules: [{ id: a, reason: b, pattern: c, action: ask, except: { values: '(' } }]";
  await expect(withRules(rule)).rejects.toThrow(/not a valid RE2/);
});

it.each([
  ['', true],
  ['# later\n', true],
  ['version: 1\nrules:\n', true],
  ['thresholds: { ask: 0.3 }', false],
])('whether the rule file %j is empty: %s', (content, isEmpty) => {
  expect(isEmptyRuleFile({ name: 'a', content })).toBe(isEmpty);
});
