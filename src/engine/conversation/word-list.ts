import { Skeleton } from './skeleton';

const skeleton = new Skeleton();

const HASH_MASK = 0x3fff;
const LONGEST = 64;
/** No stem is shorter. */
const START = 4;
/** Nor any ending. */
const END = 3;
/** A word that only ends like an entry has at least this many letters. */
const MIN_WITH_ENDING = 7;

/** Words in a skeleton's spelling. A `*` stands for any start or end. */
export class WordList {
  readonly #words = new Set<string>();
  readonly #stems = new Set<string>();
  readonly #stemLengths: number[];
  readonly #endings: string[] = [];
  readonly #starts = new Uint8Array(HASH_MASK + 1);
  readonly #ends = new Uint8Array(HASH_MASK + 1);
  /** How much of a word's start is hashed. Without stems that is all of it. */
  readonly #hashed: number;

  constructor(entries: readonly string[]) {
    this.#hashed = entries.some((entry) => entry.endsWith('*')) ? START : LONGEST;
    for (const entry of entries) {
      const { length } = skeleton.fill(entry);
      if (entry.startsWith('*')) {
        this.#endings.push(skeleton.slice());
        this.#ends[skeleton.hash(length - END, length) & HASH_MASK] = 1;
      } else {
        (entry.endsWith('*') ? this.#stems : this.#words).add(skeleton.slice());
        this.#starts[skeleton.hash(0, Math.min(length, this.#hashed)) & HASH_MASK] = 1;
      }
    }
    this.#stemLengths = [...new Set([...this.#stems].map(({ length }) => length))].sort((a, b) => a - b);
  }

  /** How many of a text's words it has, leaving out those that start at the offsets in `skipped`. */
  count(text: Skeleton, skipped?: readonly number[]): number {
    const { cutsAt, cutCount, offsets } = text;
    let count = 0;
    for (let at = 0; at < cutCount; at++) {
      const start = cutsAt[at] as number;
      const end = cutsAt[at + 1] as number;
      // Hashes rule out most words, which spares making a string of each.
      const mayHave =
        this.#starts[text.hash(start, Math.min(end, start + this.#hashed)) & HASH_MASK] === 1 ||
        (end - start >= MIN_WITH_ENDING && this.#ends[text.hash(end - END, end) & HASH_MASK] === 1);
      if (mayHave && !skipped?.includes(offsets[start] as number) && this.has(text.slice(start, end)))
        count++;
    }
    return count;
  }

  has(word: string): boolean {
    if (this.#words.has(word)) return true;
    for (const length of this.#stemLengths) {
      if (length > word.length) break;
      if (this.#stems.has(word.slice(0, length))) return true;
    }
    return (
      word.length >= MIN_WITH_ENDING &&
      this.#endings.some((ending) => word.length > ending.length + 2 && word.endsWith(ending))
    );
  }
}
