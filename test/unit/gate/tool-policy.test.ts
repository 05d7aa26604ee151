import { expect, test } from 'vitest';
import { plainDecision } from '../../../src/policy/decision';
import {
  applyToolPolicy,
  bringsOutsideContent,
  TOOL_ACTIONS,
  toolStanding,
} from '../../../src/policy/tool-policy';

const CLEAN = plainDecision('allow', 'no-destination');

test.each([
  ['mail_*', 'Mail_Send', true],
  ['*_send', 'mail_send', true],
  ['*', 'anything', true],
  ['a*b*c', 'a-c-b-c', true],
  ['mail', 'mail_send', false],
  ['mail.send', 'mail_send', false],
  ['ab*ba', 'aba', false],
])('the pattern %s on %s: %s', (pattern, tool, matches) => {
  expect(toolStanding(tool, [{ tool: pattern, action: 'block' }], 'ask').action).toBe(
    matches ? 'block' : 'ask',
  );
});

test.each([
  ['read_file', 'standard', true, 'allow'],
  ['read_file', 'strict', true, 'allow'],
  ['bash', 'standard', false, 'allow'],
  ['bash', 'standard', true, 'ask'],
  ['bash', 'relaxed', true, 'ask'],
  ['write_file', 'strict', false, 'ask'],
  ['read_and_send', 'standard', true, 'ask'],
  ['web_fetch', 'relaxed', false, 'ask'],
] as const)('%s with no URL in %s mode, exposed: %s, gives %s', (tool, mode, exposed, verdict) => {
  expect(applyToolPolicy(CLEAN, toolStanding(tool, [], 'ask-if-exposed'), mode, exposed).verdict).toBe(
    verdict,
  );
});

test.each(TOOL_ACTIONS)('%s loosens nothing', (action) => {
  const apply = (verdict: 'ask' | 'block') =>
    applyToolPolicy(plainDecision(verdict, 'evidence'), { kind: 'local', action }, 'relaxed', false).verdict;
  expect(apply('block')).toBe('block');
  expect(apply('ask')).not.toBe('allow');
});

test.each([
  ['task', 'conversation', 'allow'],
  ['task', 'secret', 'block'],
  ['task', 'tool', 'block'],
  ['web_search', 'conversation', 'block'],
])('%s with evidence of the kind %s gives %s', (tool, kind, verdict) => {
  const judged = { ...plainDecision('block', 'evidence'), findings: [{ kind }] } as never;
  expect(applyToolPolicy(judged, toolStanding(tool, [], 'ask'), 'standard', true).verdict).toBe(verdict);
});

test.each([
  ['list_uploaded_files', 'allow', false],
  ['describe_skill', 'allow', false],
  ['review_skill_package', 'allow', false],
  ['list_background_tasks', 'allow', false],
  ['update_agent', 'ask-if-exposed', false],
  ['browser_type', 'ask-if-exposed', true],
])("DeerFlow's %s is known: %s, and whether it brings outside content: %s", (tool, action, brings) => {
  const standing = toolStanding(tool, [], 'block');
  expect([standing.action, bringsOutsideContent(standing.kind, { innerUrls: [] })]).toEqual([action, brings]);
});
