import { codeUnits } from '../code-units';

/** Characters outside ASCII share this many columns, so a hit on such a keyword needs confirming. */
const SHARED_COLUMNS = 11;
const NOTHING: readonly never[] = [];

interface State<T> {
  next: Map<number, State<T>>;
  outputs: readonly T[];
  fallback?: State<T>;
  id: number;
}

/**
 * Finds any number of keywords in one pass, whatever their letter case (Aho-Corasick, as a full table).
 * The cost per character is one look-up, however many keywords there are.
 */
export class KeywordAutomaton<T> {
  readonly #asciiColumn = new Uint8Array(128);
  #width = 1 + SHARED_COLUMNS;
  /** Each cell holds the next state's number, doubled, plus one if a keyword ends there. */
  readonly #table: Uint16Array | Uint32Array;
  readonly #outputs: (readonly T[])[];

  constructor(keywords: readonly (readonly [keyword: string, value: T])[]) {
    const root: State<T> = { next: new Map(), outputs: NOTHING, id: 0 };
    let count = 1;
    for (const [keyword, value] of keywords) {
      const lower = keyword.toLowerCase();
      let state = root;
      for (let i = 0; i < lower.length; i++) {
        const code = lower.charCodeAt(i);
        if (code < 128) this.#asciiColumn[code] ||= this.#width++;
        const column = this.#column(code);
        const next = state.next.get(column) ?? { next: new Map(), outputs: NOTHING, id: count++ };
        state.next.set(column, next);
        state = next;
      }
      state.outputs = [...state.outputs, value];
    }
    this.#asciiColumn.copyWithin(65, 97, 123);
    const width = this.#width;
    const table = count < 0x8000 ? new Uint16Array(count * width) : new Uint32Array(count * width);

    // Numbered breadth first, so that the shallow states, where text spends its time, share the cache.
    const states = [root];
    for (const { id, next, fallback } of states) {
      if (fallback) table.copyWithin(id * width, fallback.id * width, (fallback.id + 1) * width);
      for (const [column, child] of next) {
        child.fallback = states[(table[id * width + column] as number) >> 1] as State<T>;
        if (child.fallback.outputs.length > 0) child.outputs = [...child.outputs, ...child.fallback.outputs];
        child.id = states.push(child) - 1;
        table[id * width + column] = child.id * 2 + Math.sign(child.outputs.length);
      }
    }
    this.#table = table;
    this.#outputs = states.map(({ outputs }) => outputs);
  }

  /** Each keyword in the text, with the offset after its end. */
  find(text: string): readonly { value: T; end: number }[] {
    const table = this.#table;
    const width = this.#width;
    const asciiColumn = this.#asciiColumn;
    let found: { value: T; end: number }[] | undefined;
    const codes = codeUnits(text);
    for (let i = 0, end = text.length, cell = 0; i < end; i++) {
      const code = codes[i] as number;
      cell = table[
        (cell >> 1) * width + (code < 128 ? (asciiColumn[code] as number) : this.#column(code))
      ] as number;
      if ((cell & 1) === 0) continue;
      found ??= [];
      for (const value of this.#outputs[cell >> 1] as T[]) found.push({ value, end: i + 1 });
    }
    return found ?? NOTHING;
  }

  #column(code: number): number {
    if (code < 128) return this.#asciiColumn[code] as number;
    if (code >= 0x2e80 && code < 0xa640) return 1 + (code % SHARED_COLUMNS);
    // Through upper case, so that both Greek sigmas share a column.
    return 1 + (String.fromCharCode(code).toUpperCase().toLowerCase().charCodeAt(0) % SHARED_COLUMNS);
  }
}
