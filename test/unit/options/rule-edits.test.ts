import { expect, test } from 'vitest';
import { loadEngine } from '../../../src/library/load-engine';
import {
  domainOf,
  parseHost,
  removeEntry,
  setEnabled,
  setHost,
  setScore,
} from '../../../src/policy/settings/rule-edits';

const withRules = (content) => loadEngine({ ruleFiles: [{ name: 'test', content }] });
const verdict = async (rules, url) => (await withRules(rules)).inspect({ url, channel: 'image' }).verdict;

test.each([
  ['an empty file', ''],
  ['comments alone', '# Mine\n'],
  ['an empty list', 'version: 1\nrules:\n'],
  ['keys in capitals', 'Rules:\n  - ID: a\n    Hosts: a.example\n    Action: Ask\n'],
  ['JSON', '{"rules": [{"id": "a", "hosts": ["a.example"], "action": "ask"}]}'],
  ["DeepFang's format", 'rules:\n  - {name: no wipe, pattern: wipe, action: deny}\n'],
])('a host can be blocked in %s, and the other rules stay', async (_name, before) => {
  const after = setHost('example.net', 'block')(before);
  expect(await verdict(after, 'https://cdn.example.net/a')).toBe('block');
  expect((await withRules(after)).rules).toHaveLength((await withRules(before)).rules.length + 1);
});

test('comments stay', () => {
  const edited = setScore(
    'a',
    0.5,
  )('# Top\nrules:\n  # Why\n  - id: a # Here\n    hosts: [a.example]\n    action: ask\n');
  expect(edited).toBe('# Top\nrules:\n  # Why\n  - id: a # Here\n    hosts: [a.example]\n    score: 0.5\n');
  expect(setHost('a.example', 'block')('# Only this\n')).toContain('# Only this');
});

test('allowing a host replaces the rule that blocked it', async () => {
  const rules = setHost('example.net:8443', 'allow')(setHost('example.net:8443', 'block')(''));
  expect(await verdict(rules, 'https://example.net:8443/')).toBe('allow');
  expect((await withRules(rules)).hostListing('https://example.net:8443/')).toBe('allowed');
});

const standings = async (rules) => {
  const engine = await withRules(rules);
  return ['a', 'b'].map((name) => engine.hostListing(`https://${name}.example/`) ?? 'none').join(' ');
};

test.each([
  ['block', '', 'a', 'block', 'blocked blocked'],
  ['block', '', 'a', 'allow', 'allowed blocked'],
  ['block', '', 'b', 'allow', 'blocked allowed'],
  ['allow', '', 'a', 'allow', 'allowed allowed'],
  ['allow', '', 'a', 'block', 'blocked allowed'],
  ['allow', ', enabled: false', 'a', 'allow', 'allowed none'],
  ['block', ', enabled: false', 'a', 'block', 'blocked none'],
])(
  'in a list that says %s%s, setting %s to %s leaves the other host alone',
  async (was, more, name, action, expected) => {
    const before = `rules:\n  - {id: ${was}.a.example, hosts: [A.example, b.example], action: ${was}${more}}\n`;
    const after = setHost(`${name}.example`, action)(before);
    expect(await standings(after)).toBe(expected);
    expect(setHost(`${name}.example`, action)(after)).toBe(after);
  },
);

test('a rule that has the id but lists another host is kept', async () => {
  const before = 'rules:\n  - {id: block.a.example, hosts: [b.example], action: block}\n';
  expect(await standings(setHost('a.example', 'block')(before))).toBe('blocked blocked');
  expect(await standings(setHost('a.example', 'allow')(before))).toBe('allowed blocked');
});

test.each([
  ['x7.cdn.example.co.uk:8443', 'example.co.uk'],
  ['https://a.mine.github.io/p?q', 'mine.github.io'],
  ['192.0.2.1:81', '192.0.2.1'],
])('the domain of %s is %s', (address, domain) => {
  expect(domainOf(address)).toBe(domain);
});

test('switching a shipped rule off and on again leaves no entry', async () => {
  const { id } = (await withRules('')).rules.find((rule) => rule.enabled);
  const off = setEnabled(id, false)('');
  expect((await withRules(off)).rules.find((rule) => rule.id === id).enabled).toBe(false);
  expect(setEnabled(id, true)(off)).not.toContain(id);
  expect(removeEntry(id)(setScore(id, 0.1)(off))).not.toContain(id);
});

test('a file that cannot be read is not edited', () => {
  expect(() => setHost('a.example', 'block')('rules: [')).toThrow('your rules:1');
});

test.each([
  ['*.Example.NET', 'example.net'],
  [' https://example.net:443/a?b ', 'example.net'],
  ['localhost:3000', 'localhost:3000'],
  ['bücher.example', 'xn--bcher-kva.example'],
])('%s is the host %s', (typed, host) => {
  expect(parseHost(typed)).toBe(host);
});
