import fc from 'fast-check';
import { expect, test } from 'vitest';
import { argumentParts, marksIn, valuesOf } from '../../../src/ui/queue/argument-parts';
import { editLines, patchLines } from '../../../src/ui/queue/diff-lines';

const partsOf = (args) => argumentParts(JSON.stringify(args));
const outline = (args) =>
  partsOf(args).map((part) =>
    valuesOf(part)
      .map(({ name }) => name)
      .join(' > '),
  );
const plain = (text) => ({ text, marks: [] });
const SEEDED = { seed: 7, numRuns: 200 };

test.each([
  [{ description: 'd', content: 'a\nb', path: 'p' }, ['path', 'description', 'content']],
  [{ description: 'd', command: ['sh', '-c'] }, ['command[0]', 'command[1]', 'description']],
  [{ prompt: 'p', url: 'u' }, ['url', 'prompt']],
  [{ description: 'd', path: 'p', old_str: 'a', new_str: '' }, ['path', 'description', 'old_str > new_str']],
  [{ new_string: 'b', old_string: 'a', file_path: 'p' }, ['file_path', 'old_string > new_string']],
  [
    { oldString: 'a', newString: 'b', replaceAll: true, filePath: 'p' },
    ['filePath', 'oldString > newString', 'replaceAll'],
  ],
  [
    {
      edits: [
        { oldText: 'a', newText: 'b' },
        { path: 'q', oldText: 'c', newText: 'd' },
      ],
      path: 'p',
    },
    ['path', 'edits[0].oldText > edits[0].newText', 'edits[1].path', 'edits[1].oldText > edits[1].newText'],
  ],
  [{ old_path: 'a', new_path: 'b' }, ['old_path', 'new_path']],
  [{ old_str: 'a', new_str: null }, ['old_str', 'new_str']],
  [{ a: { b: 1 }, 'a.b': 2, '': [] }, ['a.b', '"a.b"', '""']],
])('%j reads as %j', (args, names) => expect(outline(args)).toEqual(names));

test.each(['{}', '[1]', '"text"', '{"a":', '{"a":1,"a":2}', '{"id":12345678901234567891}'])(
  '%s is shown as it is',
  (json) => expect(argumentParts(json)).toBeUndefined(),
);

test("an alert's indented JSON is read like a held call's, and as exactly", () => {
  const args = { description: 'd', command: ['sh', '-c'] };
  expect(argumentParts(JSON.stringify(args, null, 2))).toEqual(partsOf(args));
  expect(argumentParts('{\n  "url": "a",\n  "url": "b"\n}')).toBeUndefined();
});

test('a long list stays whole, in one part', () => {
  const urls = Array.from({ length: 500 }, (_, index) => `https://a.test/${index}`);
  expect(partsOf({ urls }).map(({ text }) => JSON.parse(text))).toEqual([urls]);
});

test('every value is shown once, whatever its name', () => {
  const key = fc.constantFrom(
    ...'old new old_str new_str Old search replace path url __proto__ x'.split(' '),
  );
  const leaf = fc.oneof(fc.string({ unit: 'binary' }), fc.integer(), fc.constant(null));
  const holder = (value) => fc.dictionary(key, value, { minKeys: 1, maxKeys: 5 });
  const leaves = (value) =>
    value && typeof value === 'object' ? Object.values(value).flatMap(leaves) : [String(value)];
  const nested = fc.oneof(leaf, holder(leaf), fc.array(holder(leaf), { minLength: 1, maxLength: 2 }));
  const property = fc.property(holder(nested), (args) => {
    const shown = partsOf(args).flatMap(valuesOf);
    expect(shown.map(({ text }) => text).sort()).toEqual(leaves(args).sort());
  });
  fc.assert(property, SEEDED);
});

test('both texts can be read back from a diff', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', '\n', '\r', ' ', '+') });
  const property = fc.property(text, text, (before, after) => {
    const lines = editLines(plain(before), plain(after));
    const without = (left) =>
      lines
        .filter(({ change }) => change !== left)
        .map((line) => line.text)
        .join('\n');
    expect([without('added'), without('removed')]).toEqual([before, after]);
  });
  fc.assert(property, SEEDED);
});

test('a diff keeps the common lines, and marks evidence in its own line', () => {
  const text = 'one\nkey=SECRET';
  const marks = marksIn(text, [{ text: 'key=SECRET', marks: [{ start: 4, end: 10, rule: 'r' }] }]);
  expect(editLines(plain('one\ntwo'), { text, marks })).toEqual([
    { change: 'kept', text: 'one', marks: [] },
    { change: 'removed', text: 'two', marks: [] },
    { change: 'added', text: 'key=SECRET', marks: [{ start: 4, end: 10, rule: 'r' }] },
  ]);
});

test('a patch is read as one, a list is not, and a huge edit is left as text', () => {
  const changes = patchLines(plain('*** Begin Patch\n-a\n+b')).map(({ change }) => change);
  expect(changes).toEqual(['kept', 'removed', 'added']);
  expect(patchLines(plain('- milk\n- eggs'))).toBeUndefined();
  expect(editLines(plain('a\n'.repeat(5_000)), plain('b'))).toBeUndefined();
});
