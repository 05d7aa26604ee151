import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { mergedMessages } from '../../../scripts/build/messages';

const names = Object.keys(mergedMessages());
const code = ['src', 'entrypoints', 'scripts/build']
  .flatMap((root) => readdirSync(root, { recursive: true, encoding: 'utf8' }).map((path) => join(root, path)))
  .filter((path) => /\.(tsx?|html)$/.test(path))
  .map((path) => readFileSync(path, 'utf8'))
  .join('\n');
const found = (pattern: RegExp) => [...code.matchAll(pattern)].map((match) => match[1]);

test('every message is used', () => {
  const literals = new Set([...found(/['"](\w+)['"]/g), ...found(/__MSG_(\w+?)__/g)]);
  const prefixes = found(/`(\w+_)\$\{/g);
  const unused = names.filter(
    (name) =>
      !literals.has(name) &&
      !literals.has(name.replace(/_(one|other)$/, '')) &&
      !prefixes.some((prefix) => name.startsWith(prefix)),
  );
  expect(unused).toEqual([]);
});

test('every message that the code names exists', () => {
  const wanted = [
    ...found(/\b(?:t|getMessage)\(\s*'(\w+)'/g),
    ...found(/__MSG_(\w+?)__/g),
    ...found(/\bt\.count\(\s*'(\w+)'/g).flatMap((stem) => [`${stem}_one`, `${stem}_other`]),
  ];
  expect(wanted.length).toBeGreaterThan(0);
  expect(wanted.filter((name) => !names.includes(name))).toEqual([]);
});

test("the manifest's description says what Sluice reads and changes, within Chrome's 132 characters", () => {
  const { message } = mergedMessages().extension_description;
  expect(message).toMatch(/Reads the conversation.*switches off network prediction/);
  expect(message.length).toBeLessThanOrEqual(132);
});

test.each([
  [{ taken: 'Again' }, 'is defined in another file too'],
  [{ 'own-origin': 'Text' }, 'must be written with'],
  [{ nested: { message: 'Text' } }, 'must be a text'],
  [{ joined: '$1$2' }, 'has a named placeholder'],
])('the build refuses %j', (messages, fault) => {
  const root = mkdtempSync(join(tmpdir(), 'sluice-messages-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  mkdirSync(join(root, 'surface'));
  writeFileSync(join(root, 'messages.json'), JSON.stringify({ taken: 'First' }));
  writeFileSync(join(root, 'surface/messages.json'), JSON.stringify(messages));
  expect(() => mergedMessages(root)).toThrow(fault);
});
