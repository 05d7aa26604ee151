import { expect, test } from 'vitest';
import { DOCUMENTS, fill, PASTED } from '../../../scripts/bench/limits-readers-inputs';
import { findUrls } from '../../../src/policy/document/find-urls';
import { checkMarkdownLimits } from '../../../src/policy/document/markdown-limits';
import { commandIn } from '../../../src/policy/pasted/commands';
import { plausibleParts } from '../../../src/policy/pasted/readings';

test.each([
  'short lines',
  'open brackets',
  'backticks',
  'lazy quotes',
  'definitions',
  'a long definition, used often',
  'open comments',
  'dots in an address',
])('markdown with %s is refused before it is rendered', (name) => {
  expect(() => findUrls(DOCUMENTS[name](300_000))).toThrow('times the work of prose');
});

test.each([
  [
    'a list',
    fill('- Read [the guide](https://example.net/guide) on `setup`, then **restart** it.\n', 500_000),
  ],
  ['a table', `| a | b | c |\n|-|-|-|\n${fill('| Rotterdam | 1,204 | yes |\n', 50_000)}`],
  [
    'a large picture',
    `${fill('See [1] and [2].\n\n', 9000)}![][p]\n\n[p]: data:image/png;base64,${fill('A', 900_000)}`,
  ],
])('%s is within the limits', (_, markdown) => {
  expect(() => checkMarkdownLimits(markdown)).not.toThrow();
});

test('a long base for many addresses is refused', () => {
  const html = `<base href="https://example.net/${fill('a', 50_000)}/">${'<img src=a>'.repeat(400)}`;
  expect(() => findUrls(html, 'html')).toThrow('<base> adds more than the limit');
});

test('pasted text of unfinished commands is refused', () => {
  expect(() => plausibleParts(PASTED['unfinished commands'](20_000))).toThrow(
    'unfinished commands than the limit',
  );
});

test('a list of addresses in angle brackets is read, and so is a here-document after it', () => {
  const people = '**Ada Example** <<ada@example.net>> (she/her)\n'.repeat(300);
  const upload = 'curl -d @- https://example.net <<END\nThe notes.\nEND';
  expect(commandIn(`Write to us.\n${people}${upload}`).command.endsWith(`\n${upload}`)).toBe(true);
});
