import { expect, it } from 'vitest';
import { ReloadLimit } from '../../../src/background/requests/reload-limit';

it('lets a frame reload only for a new URL, until it has been quiet for a while', () => {
  const limit = new ReloadLimit();
  const asked = [
    [['a'], 100_000],
    [['a', 'b'], 101_000],
    [['b'], 102_000],
    [['b'], 120_000],
  ] as const;
  expect(asked.map(([urls, at]) => limit.permits('frame', urls, at))).toEqual([true, true, false, true]);
  expect(limit.permits('other frame', ['b'], 120_000)).toBe(true);
});

it('ends the loop of a page that asks for a new URL at each load', () => {
  const limit = new ReloadLimit();
  const answers = Array.from({ length: 8 }, (_, at) =>
    limit.permits('frame', [`lib?t=${at}`], 100_000 + at * 1_000),
  );
  expect(answers).toEqual([...Array(6).fill(true), false, false]);
});
