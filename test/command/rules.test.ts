import { expect, test } from 'vitest';
import { filesIn, runSluice } from './run-sluice';

const RULE = `version: 1
rules:
  - id: ticket
    reason: a ticket number
    pattern: 'T-\\d+'
    action: ask
    examples:
      match: [T-12, T-x]
      clean: [T-34]
`;
const GITLEAKS = `[[rules]]
id = "acme"
regex = 'acme-[0-9]{6}'
[[rules]]
id = "keys"
path = 'p12$'
`;
const cwd = filesIn({
  'empty.yaml': '# later\n',
  'leaks.toml': GITLEAKS,
  'wrong.yaml': RULE,
  'broken.yaml': RULE.replace('action: ask', 'action: maybe'),
});

test('each failing example is named', () => {
  expect(runSluice(['rules', 'check', 'wrong.yaml'], { cwd })).toMatchObject({
    status: 1,
    stdout: `wrong.yaml: ticket: this example should match but does not: T-x
wrong.yaml: ticket: this example should be clean but matches: T-34
FAILED: 1 rule, 2 of 3 examples failed
`,
  });
});

test('a mistake is given with its line and column', () => {
  const { status, stderr } = runSluice(['rules', 'check', 'broken.yaml'], { cwd });
  expect(stderr).toMatch(/^broken\.yaml:6:13: .*action/);
  expect(status).toBe(2);
});

test('the list holds shipped and added rules', () => {
  const { stdout } = runSluice(['rules', 'list', 'wrong.yaml'], { cwd });
  expect(stdout).toMatch(/^ticket +ask +a ticket number$/m);
  expect(stdout).toMatch(/^tool\.download-run +block /m);
});

test('a gitleaks configuration becomes rules that block, with a list of what was left out', () => {
  const { status, stdout, stderr } = runSluice(['rules', 'import', 'leaks.toml'], { cwd });
  expect([status, stderr]).toEqual([0, expect.stringMatching(/keys: not imported.*\nImported 1 rule\.\n$/)]);
  const checked = runSluice(['check', '--rules', '-', 'https://example.net/acme-204981'], { input: stdout });
  expect(checked.stdout).toMatch(/^block .*gitleaks\.acme/s);
});

test('an empty rule file gets a warning', () => {
  expect(runSluice(['rules', 'check', 'empty.yaml'], { cwd })).toMatchObject({
    status: 0,
    stderr: 'empty.yaml: warning: the file is empty, so it adds no rules\n',
  });
});
