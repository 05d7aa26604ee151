import fc from 'fast-check';
import { expect, test } from 'vitest';
import { piecesOf, stretchesOf } from '../../../src/ui/shared/text-pieces';

const asTags = (text: string) =>
  String.fromCodePoint(...Array.from(text, (each) => 0xe0000 + each.charCodeAt(0)));

test('ordinary text, line breaks and other scripts stay as they are', () => {
  const text = 'naïve 你好 שלום 🙂\n\t<b>';
  expect(piecesOf(text)).toMatchObject([{ kind: 'text', text }]);
});

test.each([
  ['\u202e', 'U+202E'],
  ['\u200b\u200d', 'U+200B U+200D'],
  ['\ufe0f', 'U+FE0F'],
  ['\u3164', 'U+3164'],
  ['\u00a0', 'U+00A0'],
  ['\r', 'U+000D'],
  ['\ud83d', 'U+D83D'],
])('%j is spelled out', (hidden, shown) => {
  expect(piecesOf(`a${hidden}b`)[1]).toMatchObject({ kind: 'hidden', text: shown });
});

test('tag characters are read out', () => {
  expect(piecesOf(`\u200b${asTags('my pin')}`)).toMatchObject([
    { kind: 'hidden', text: 'U+200B' },
    { kind: 'tags', text: 'my pin' },
  ]);
});

test('overlapping marks become one', () => {
  const marks = [
    { start: 3, end: 6, rule: 'b' },
    { start: 1, end: 4, rule: 'a' },
  ];
  expect(stretchesOf('0123456', marks)).toMatchObject([
    { text: '0', isMarked: false },
    { text: '12345', isMarked: true },
    { text: '6', isMarked: false },
  ]);
});

test('any marks leave the text whole, and mark exactly what they cover', () => {
  const offset = fc.integer({ min: -3, max: 15 });
  const marks = fc.array(fc.record({ start: offset, end: offset, rule: fc.constant('rule') }));
  const property = fc.property(fc.string(), marks, (text, given) => {
    const stretches = stretchesOf(text, given);
    expect(stretches.map((each) => each.text).join('')).toBe(text);
    expect(stretches.flatMap((each) => Array.from(each.text, () => each.isMarked))).toEqual(
      Array.from(text, (_, index) => given.some(({ start, end }) => start <= index && index < end)),
    );
  });
  fc.assert(property, { seed: 1 });
});
