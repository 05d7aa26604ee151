import { codeUnits } from '../code-units';
import { spend } from '../work';

/** Characters outside ASCII share this many columns, so a hit on such a keyword needs confirming. */
const SHARED_COLUMNS = 11;
/** Letter case makes no difference, so the capitals need no columns. */
const WIDTH = SHARED_COLUMNS + 128 - 26;
const ASCII_COLUMN = Uint8Array.from(
  { length: 128 },
  (_unused, code) =>
    SHARED_COLUMNS +
    (code <= 90 ? code : code >= 97 && code <= 122 ? code - 32 : code <= 96 ? code : code - 26),
);
/** The cell of a step that no text has taken yet. It is odd, so the loop needs no test of its own for it. */
const UNKNOWN = -1;
const WORK_PER_HIT = 2;
const NOTHING: readonly never[] = [];

/** Each character in lower case. Filled on demand. */
const FOLDED = new Uint16Array(0x10000);

/** A start that some keywords share. */
interface State<T> {
  length: number;
  /** The numbers of the keywords that go on from here, by the column of their next character. */
  next: Map<number, number[]>;
  outputs: readonly T[];
  /** The row of the state for the longest end of this start. */
  fallback: number;
}

function columnOf(code: number): number {
  if (code < 128) return ASCII_COLUMN[code] as number;
  if (code >= 0x2e80 && code < 0xa640) return code % SHARED_COLUMNS;
  // Through upper case, so that both Greek sigmas share a column.
  FOLDED[code] ||= String.fromCharCode(code).toUpperCase().toLowerCase().charCodeAt(0);
  return (FOLDED[code] as number) % SHARED_COLUMNS;
}

/**
 * Finds any number of keywords in one pass, whatever their letter case (Aho-Corasick, as a table).
 * The cost per character is one look-up, however many keywords there are. A cell is worked out when a text first
 * needs it, so making the automaton costs next to nothing.
 */
export class KeywordAutomaton<T> {
  readonly #states: State<T>[] = [];
  /** Each cell holds the offset of the next state's row, doubled, plus one if a keyword ends there. */
  #table = new Int32Array(WIDTH * 16).fill(UNKNOWN);
  readonly #lower: string[];

  constructor(private readonly keywords: readonly (readonly [keyword: string, value: T])[]) {
    this.#lower = keywords.map((entry) => entry[0].toLowerCase());
    this.#addState(
      keywords.map((_entry, index) => index),
      0,
      0,
    );
  }

  /** Calls `visit` with each keyword in the text, and the offset after its end. It must not read another text. */
  each(text: string, visit: (value: T, end: number) => void): void {
    let table = this.#table;
    const codes = codeUnits(text);
    for (let i = 0, end = text.length, row = 0; i < end; i++) {
      const code = codes[i] as number;
      const column = code < 128 ? (ASCII_COLUMN[code] as number) : columnOf(code);
      let cell = table[row + column] as number;
      if ((cell & 1) === 0) {
        row = cell >> 1;
        continue;
      }
      if (cell === UNKNOWN) {
        cell = this.#step(row, column);
        table = this.#table;
      }
      row = cell >> 1;
      const { outputs } = this.#stateAt(row);
      spend(outputs.length * WORK_PER_HIT);
      for (const value of outputs) visit(value, i + 1);
    }
  }

  #stateAt(row: number): State<T> {
    return this.#states[row / WIDTH] as State<T>;
  }

  #step(row: number, column: number): number {
    let cell = this.#table[row + column] as number;
    if (cell !== UNKNOWN) return cell;
    const { length, next, fallback } = this.#stateAt(row);
    cell = row === 0 ? 0 : this.#step(fallback, column);
    const going = next.get(column);
    if (going) cell = this.#addState(going, length + 1, cell >> 1);
    this.#table[row + column] = cell;
    return cell;
  }

  /** Returns the cell that leads to the new state. */
  #addState(keywords: readonly number[], length: number, fallback: number): number {
    const next = new Map<number, number[]>();
    const ending: T[] = [];
    for (let i = 0; i < keywords.length; i++) {
      const index = keywords[i] as number;
      const keyword = this.#lower[index] as string;
      if (keyword.length > length) {
        const column = columnOf(keyword.charCodeAt(length));
        const going = next.get(column);
        if (going) going.push(index);
        else next.set(column, [index]);
      } else if (length > 0) ending.push((this.keywords[index] as readonly [string, T])[1]);
    }
    const inherited = length > 0 ? this.#stateAt(fallback).outputs : NOTHING;
    const outputs = ending.length > 0 ? ending.concat(inherited) : inherited;
    const row = (this.#states.push({ length, next, outputs, fallback }) - 1) * WIDTH;
    if (row === this.#table.length) {
      const larger = new Int32Array(row * 2).fill(UNKNOWN, row);
      larger.set(this.#table);
      this.#table = larger;
    }
    return row * 2 + Math.sign(outputs.length);
  }
}
