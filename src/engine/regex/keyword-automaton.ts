/** Characters outside ASCII share this many columns, so a hit on such a keyword needs confirming. */
const SHARED_COLUMNS = 29;

const NOTHING: readonly never[] = [];

/**
 * Finds any number of keywords in one pass, whatever their letter case (Aho-Corasick, as a full table).
 * The cost per character is one look-up, however many keywords there are.
 */
export class KeywordAutomaton<T> {
  readonly #asciiColumn = new Uint8Array(128);
  readonly #width: number;
  /** Holds row offsets. A negative one leads to a row in which a keyword ends. */
  readonly #table: Int32Array;
  readonly #outputs: (T[] | undefined)[] = [];

  constructor(keywords: readonly (readonly [keyword: string, value: T])[]) {
    const lowered = keywords.map(([keyword, value]) => [keyword.toLowerCase(), value] as const);
    let width = 1 + SHARED_COLUMNS;
    let rows = 1;
    for (const [keyword] of lowered) {
      rows += keyword.length;
      for (let i = 0; i < keyword.length; i++) {
        const code = keyword.charCodeAt(i);
        if (code < 128 && !this.#asciiColumn[code]) this.#asciiColumn[code] = width++;
      }
    }
    this.#asciiColumn.copyWithin(65, 97, 123);
    this.#width = width;
    const table = new Int32Array(rows * width);
    let used = width;
    for (const [keyword, value] of lowered) {
      let row = 0;
      for (let i = 0; i < keyword.length; i++) {
        const cell = row + this.#column(keyword.charCodeAt(i));
        if (!table[cell]) {
          table[cell] = used;
          used += width;
        }
        row = table[cell] as number;
      }
      this.#outputs[row / width] = [...(this.#outputs[row / width] ?? []), value];
    }
    this.#table = table.slice(0, used);
    this.#link();
  }

  /** Calls `visit` for each keyword in the text, with the offset after its end. */
  scan(text: string, visit: (value: T, end: number) => void): void {
    const table = this.#table;
    let row = 0;
    for (let i = 0; i < text.length; i++) {
      row = table[row + this.#column(text.charCodeAt(i))] as number;
      if (row >= 0) continue;
      row = -row;
      for (const value of this.#outputs[row / this.#width] as T[]) visit(value, i + 1);
    }
  }

  /** The values of the keywords in the text, each once. */
  distinct(text: string): readonly T[] {
    const table = this.#table;
    const asciiColumn = this.#asciiColumn;
    let found: Set<T> | undefined;
    for (let i = 0, row = 0; i < text.length; i++) {
      const code = text.charCodeAt(i);
      row = table[row + (code < 128 ? (asciiColumn[code] as number) : this.#column(code))] as number;
      if (row >= 0) continue;
      row = -row;
      found ??= new Set();
      for (const value of this.#outputs[row / this.#width] as T[]) found.add(value);
    }
    return found ? [...found] : NOTHING;
  }

  #column(code: number): number {
    if (code < 128) return this.#asciiColumn[code] as number;
    // Through upper case, so that both Greek sigmas share a column.
    return 1 + (String.fromCharCode(code).toUpperCase().toLowerCase().charCodeAt(0) % SHARED_COLUMNS);
  }

  /** Fills each empty cell with where the longest suffix that is still a keyword's start leads. */
  #link(): void {
    const table = this.#table;
    const width = this.#width;
    const queue: [row: number, fallback: number][] = [[0, 0]];
    for (const [row, fallback] of queue) {
      const inherited = this.#outputs[fallback / width];
      if (inherited) this.#outputs[row / width] = [...(this.#outputs[row / width] ?? []), ...inherited];
      for (let column = 0; column < width; column++) {
        const next = table[row + column] as number;
        const viaFallback = row === 0 ? 0 : (table[fallback + column] as number);
        if (next) queue.push([next, viaFallback]);
        else table[row + column] = viaFallback;
      }
    }
    const ends = new Uint8Array(table.length);
    this.#outputs.forEach((_values, index) => {
      ends[index * width] = 1;
    });
    for (let cell = 0; cell < table.length; cell++) {
      const next = table[cell] as number;
      if (ends[next]) table[cell] = -next;
    }
  }
}
