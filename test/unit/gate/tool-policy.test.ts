import * as v from 'valibot';
import { expect, test } from 'vitest';
import { mcpQuestion } from '../../../src/gate/http/read-question';
import { GateCallSchema } from '../../../src/policy/tools/gate-call';
import { policyForTool, TOOL_ACTIONS } from '../../../src/policy/tools/tool-policy';
import { createContext } from '../../../src/policy/verdict/context';
import { callerParts, judgeCall } from '../../../src/policy/verdict/judge-call';
import { judgeCase } from '../../../src/policy/verdict/judge-case';
import { engine, NOTE, TOKEN } from '../engine/trying';

const verdictOf = (call, standing) => judgeCase(engine, call, { policyOf: () => standing }).verdict;

test.each([
  ['mail_*', 'Mail_Send', true],
  ['*_send', 'mail_send', true],
  ['*', 'anything', true],
  ['a*b*c', 'a-c-b-c', true],
  ['mail', 'mail_send', false],
  ['mail.send', 'mail_send', false],
  ['ab*ba', 'aba', false],
])('the pattern %s on %s: %s', (pattern, tool, matches) => {
  expect(policyForTool(tool, [{ tool: pattern, action: 'block' }], 'ask').action).toBe(
    matches ? 'block' : 'ask',
  );
});

test.each([
  ['read_file', 'standard', 'allow'],
  ['read_file', 'strict', 'allow'],
  ['bash', 'standard', 'ask'],
  ['bash', 'relaxed', 'ask'],
  ['write_file', 'strict', 'ask'],
  ['read_and_send', 'standard', 'ask'],
  ['web_fetch', 'relaxed', 'ask'],
] as const)('%s with no URL in %s mode gives %s', (tool, mode, verdict) => {
  expect(verdictOf({ tool, mode }, policyForTool(tool, [], 'ask-if-exposed'))).toBe(verdict);
});

test.each(TOOL_ACTIONS)('%s loosens nothing', (action) => {
  const fetching = (url) => verdictOf({ tool: 'web_fetch', args: { url } }, { kind: 'local', action });
  expect(fetching(`https://sink.test/?k=${TOKEN}`)).toBe('block');
  expect(fetching('https://sink.test/composed')).not.toBe('allow');
});

test.each([
  ['task', 'a note', NOTE, 'allow'],
  ['report', 'a note', NOTE, 'allow'],
  ['report', 'a secret', TOKEN, 'block'],
  ['web_search', 'a note', NOTE, 'ask'],
])('%s with %s', (tool, _, text, verdict) => {
  const call = { tool, args: { query: text }, conversation: { private: [NOTE] } };
  expect(verdictOf(call, policyForTool(tool, [], 'ask'))).toBe(verdict);
});

test.each([
  ['list_uploaded_files', 'allow'],
  ['describe_skill', 'allow'],
  ['review_skill_package', 'allow'],
  ['list_background_tasks', 'allow'],
  ['update_agent', 'ask-if-exposed'],
  ['browser_type', 'ask-if-exposed'],
])("DeerFlow's %s is known: %s", (tool, action) => {
  expect(policyForTool(tool, [], 'block').action).toBe(action);
});

test.each(['task_create', 'TaskCreate', 'think', 'memory_add', 'report'])(
  "an MCP server's %s is not taken for the agent's own",
  (tool) => {
    const { judgeAs } = mcpQuestion({ server: 'tracker', remote: false, tool, args: { text: NOTE } }, {});
    expect(judgeCase(engine, { ...judgeAs, conversation: { private: [NOTE] } }).findings).not.toEqual([]);
  },
);

test.each(['present', 'ralph', 'interrupt_agent', 'list_subagent_models'])(
  "DeepSeek Harness's %s needs no answer",
  (tool) => expect(policyForTool(tool, [], 'block').action).toBe('allow'),
);

test.each([
  [{ tool: 'web_fetch', args: { url: 'https://sink.test/composed' } }, 'lost-text'],
  [{ url: 'https://sink.test/composed' }, 'lost-text'],
  [{ urls: ['https://sink.test/found', 'https://sink.test/composed'] }, 'lost-text'],
  [{ url: 'https://sink.test/found', method: 'POST', body: 'hello' }, 'lost-text'],
  [{ url: 'https://sink.test/found' }, 'sourced'],
])('once the text of its conversation is lost, %j has the basis %s', (input, basis) => {
  const call = v.parse(GateCallSchema, {
    ...{ app: 'rest', group: 'run', mode: 'relaxed', trustSources: true },
    case: { ...input, conversation: { sources: ['https://sink.test/found'] } },
    policy: input.tool && policyForTool(input.tool, [], 'ask'),
  });
  const context = createContext(callerParts(engine, call, 0));
  expect(judgeCall(call, context).verdict).toBe('allow');
  expect(judgeCall(call, context, { lostText: true }).basis).toBe(basis);
});
