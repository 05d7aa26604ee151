import fc from 'fast-check';
import { expect, it, onTestFinished, vi } from 'vitest';
import { holdsText, lastPlaceOf } from '../../../src/engine/text-search';

const repetitive = (maxLength) =>
  fc
    .array(fc.constantFrom('a', 'aaaaaaa', 'ab', 'b', 'aab', '密'), { maxLength, size: 'max' })
    .map((parts) => parts.join(''));

it('finds what the built-in searches find', () => {
  const cut = fc.tuple(repetitive(80), fc.nat(100), fc.nat(120), repetitive(1));
  fc.assert(
    fc.property(cut, ([text, start, length, extra]) => {
      for (const part of [text, extra + text.slice(start, start + length), text.slice(0, length) + extra]) {
        expect(lastPlaceOf(text, part)).toBe(text.lastIndexOf(part));
        expect(holdsText(text, part)).toBe(text.includes(part));
      }
    }),
    { seed: 1, numRuns: 3000 },
  );
});

it('reads each character once for a part that nearly matches everywhere', () => {
  const [text, part] = ['a'.repeat(5000), `${'a'.repeat(500)}b${'a'.repeat(500)}`];
  const [read, native] = [vi.spyOn(String.prototype, 'charCodeAt'), vi.spyOn(String.prototype, 'includes')];
  onTestFinished(() => void vi.restoreAllMocks());
  const found = holdsText(text, part);
  const counts = [read.mock.calls.length, native.mock.calls.length];
  expect([found, ...counts]).toEqual([false, text.length + part.length, 0]);
});

it('reads nothing of a part that is longer than the text', () => {
  const read = vi.spyOn(String.prototype, 'charCodeAt');
  onTestFinished(() => void vi.restoreAllMocks());
  const found = holdsText('a short text', 'a'.repeat(5000));
  const count = read.mock.calls.length;
  expect([found, count]).toEqual([false, 0]);
});
