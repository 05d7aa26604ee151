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
const cwd = filesIn({ 'wrong.yaml': RULE, 'broken.yaml': RULE.replace('action: ask', 'action: maybe') });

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
