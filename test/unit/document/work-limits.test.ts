import { expect, test } from 'vitest';
import { fill, PASTED } from '../../../scripts/bench/limits-readers-inputs';
import { findUrls } from '../../../src/policy/document/find-urls';
import { commandIn } from '../../../src/policy/pasted/commands';
import { plausibleParts } from '../../../src/policy/pasted/readings';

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
