import { expect, test, vi } from 'vitest';
import { mergedMessages } from '../../../scripts/build/messages';
import { afterthought, itemSentence, waitingReason } from '../../../src/ui/queue/item-sentence';
import { heldCall, leaking, waiting } from '../../browser/surfaces/overviews';

const messages = mergedMessages();
vi.mock('webextension-polyfill', () => {
  const getMessage = (name: string, substitutions: string[]) =>
    messages[name]?.message.replace(/\$(\d)/g, (_, number) => substitutions[number - 1]) ?? '';
  return { default: { i18n: { getMessage } } };
});

const url = 'https://a.test/';
const [note] = leaking().findings;
const token = { ...note, kind: 'secret', reason: 'a GitHub token' } as const;
const risky = { ...note, kind: 'tool', reason: 'a command that runs what it downloads' } as const;
const bash = { host: 'bash', subject: { kind: 'tool', tool: 'bash', args: '{}' } } as const;

test.each([
  ['This image would load from a.test.', waiting(url)],
  ['The page wants to go to a.test by itself.', waiting(url, { channel: 'navigation' })],
  [
    'This form would send a GitHub token and text from notes.md to a.test.',
    waiting(url, { channel: 'form', findings: [token, token, note] }),
  ],
  ['This call to web_fetch would send text from notes.md to a.test.', heldCall(url, { findings: [note] })],
  [
    'The assistant wants to run bash. Sluice found a command that runs what it downloads.',
    heldCall(url, { ...bash, findings: [risky] }),
  ],
  ['The assistant wanted to run bash.', heldCall(url, { ...bash, heldUntil: undefined })],
  [
    'The assistant wanted to run web_fetch, which would reach a.test.',
    heldCall(url, { heldUntil: undefined }),
  ],
])('%s', (sentence, item) => {
  expect(itemSentence(item)).toBe(sentence);
});

test('an item that could not be judged names the cause, and never claims to be clean', () => {
  const item = waiting(url, { verdict: 'block', basis: 'error', error: 'the engine stopped' });
  expect(waitingReason(item)).toBe('Sluice could not check it: the engine stopped');
  expect(waitingReason(leaking())).toBeUndefined();
});

test('a request that has failed already says that it must be repeated', () => {
  expect(afterthought(leaking({ channel: 'fetch' }))).toContain('repeat what you did');
  expect(afterthought(heldCall(url, { heldUntil: undefined }))).toContain('when the assistant repeats it');
  expect([afterthought(heldCall(url)), afterthought(leaking())]).toEqual([undefined, undefined]);
});

test.each([
  ['get_weather', {}, /^This tool is unknown to Sluice\. This tool may act/],
  ['get_weather', { basis: 'strict' }, /^This tool is unknown to Sluice\. .*Strict mode/],
  ['Bash', {}, /^It writes or runs a command/],
  ['run_shell_command', { toolKind: 'change' }, /^It writes or runs a command/],
  ['read_file', {}, /^This tool may act/],
])('a call to %s with %j is said to be what it is', (tool, more, reason) => {
  const subject = { kind: 'tool', tool, args: '{}' } as const;
  expect(waitingReason(heldCall(url, { host: tool, subject, basis: 'exposed', ...more }))).toMatch(reason);
});
