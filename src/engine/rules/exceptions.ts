import type { PatternRunner } from '../regex/pattern-runner';
import type { Rule } from './rule';

/** Shannon entropy, in bits a character. */
function entropyOf(value: string): number {
  const characters = [...value];
  const counts = new Map<string, number>();
  for (const character of characters) counts.set(character, (counts.get(character) ?? 0) + 1);
  let bits = 0;
  for (const count of counts.values())
    bits -= (count / characters.length) * Math.log2(count / characters.length);
  return bits;
}

/** Whether the rule's `entropy` or `except` sets a match aside. */
export function isExcepted(
  { entropy, except }: Rule,
  value: string,
  match: string,
  runner: PatternRunner,
): boolean {
  if (entropy && entropyOf(value) <= entropy) return true;
  if (!except) return false;
  const { words = [], values = [], matches = [] } = except;
  const lower = value.toLowerCase();
  return (
    words.some((word) => lower.includes(word.toLowerCase())) ||
    values.some((pattern) => runner.test(pattern, value)) ||
    matches.some((pattern) => runner.test(pattern, match))
  );
}
