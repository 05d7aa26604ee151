import fc from 'fast-check';

export interface Fuzzed {
  name: string;
  /** How many inputs `npm test` tries. */
  quickRuns: number;
  property: fc.IRawProperty<unknown>;
}

export const fuzzed = (name: string, quickRuns: number, property): Fuzzed => ({ name, quickRuns, property });

/** Unlike `fc.nat`, it is as likely to be anywhere in a long list as near its start. */
export const position = fc.noBias(fc.nat());

/** Text that is mostly the tokens of a syntax. */
export const scraps = (tokens: string[], maxLength = 12) =>
  fc
    .array(
      fc.oneof(
        { arbitrary: fc.constantFrom(...tokens), weight: 6 },
        fc.string({ unit: 'binary', maxLength: 4 }),
        fc.string(),
      ),
      { maxLength, size: 'max' },
    )
    .map((parts) => parts.join(''));

/** Changes to a text: at each place some is cut out or repeated, and something else is put in. */
export const textEdits = (inserted: fc.Arbitrary<string>) =>
  fc.array(fc.record({ at: position, length: fc.nat(12), copies: fc.nat(3), inserted }), { maxLength: 4 });

export function edited(text: string, edits): string {
  return edits.reduce((before, { at, length, copies, inserted }) => {
    const start = at % (before.length + 1);
    const end = start + length;
    return before.slice(0, start) + before.slice(start, end).repeat(copies) + inserted + before.slice(end);
  }, text);
}

/** The lengths of pieces, which are used in turn. A decoder hands on an empty piece for half a character. */
export const pieceLengths = fc
  .array(fc.oneof(fc.nat(3), fc.nat(200)), { minLength: 1, maxLength: 8 })
  .filter((lengths) => lengths.some(Boolean));

export function cut(text: string, lengths: number[]): string[] {
  const pieces: string[] = [];
  for (let at = 0; at < text.length; at += pieces.at(-1).length) {
    pieces.push(text.slice(at, at + lengths[pieces.length % lengths.length]));
  }
  return pieces;
}
