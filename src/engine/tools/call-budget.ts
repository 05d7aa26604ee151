import { LIMITS, LimitError } from '../limits';

const MAX_WORDS = 20_000;
/** Following a call may read this much text, and more for each character of its arguments. */
const FREE_CHARACTERS = 2_000_000;
const CHARACTERS_PER_CHARACTER = 8;
const SHORT_PART = 64;

/**
 * Bounds the work on one tool call, whose size does not: variables, functions and files let a short script use
 * the same text again and again. Each method throws a `LimitError` past its limit.
 */
export class CallBudget {
  readonly #maxCharacters: number;
  #characters = 0;
  #steps = 0;
  #words = 0;

  /** `size` is the length of the call's arguments. */
  constructor(size: number) {
    this.#maxCharacters = FREE_CHARACTERS + size * CHARACTERS_PER_CHARACTER;
  }

  /** Counts text that is about to be read or made. */
  read(characters: number): void {
    this.#characters += characters;
    if (this.#characters <= this.#maxCharacters) return;
    const limit = this.#maxCharacters.toLocaleString('en-US');
    throw new LimitError('callSteps', `text that expands past the limit of ${limit} characters`);
  }

  /** Counts a search of `text`, which at each place may compare much of a long `part`. */
  search(text: string, part: string): void {
    this.read(text.length * Math.floor(part.length / SHORT_PART));
  }

  /** Counts pieces of syntax, values or paths, and their text. */
  step(characters = 0, steps = 1): void {
    this.#steps += steps;
    if (this.#steps > LIMITS.callSteps) throw new LimitError('callSteps');
    this.read(characters);
  }

  /** Counts the words of a command that is about to be judged. */
  run(words: number, characters: number): void {
    this.#words += words;
    if (this.#words > MAX_WORDS)
      throw new LimitError('callSteps', `more than the limit of ${MAX_WORDS} words`);
    this.read(characters);
  }
}

export function lengthOf(texts: readonly string[]): number {
  return texts.reduce((sum, text) => sum + text.length, 0);
}
