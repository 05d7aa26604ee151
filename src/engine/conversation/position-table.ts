/** A string that stands in more places says little, and its newest places are enough. */
const PLACES_PER_KEY = 4;

/** Maps non-zero hashes to the few newest positions of each. Look-ups take constant time. */
export class PositionTable {
  /** Pairs of key and position, by open addressing. It starts small, since many a case has no conversation. */
  #slots = new Int32Array(16);
  /** Two bits for each key. It stays in the processor's cache long after the slots have outgrown it. */
  #filter = new Int32Array(4);
  #size = 0;

  get byteLength(): number {
    return this.#slots.byteLength + this.#filter.byteLength;
  }

  mayHave(key: number): boolean {
    const bits = (1 << (key >>> 27)) | (1 << (key >>> 22));
    return ((this.#filter[key & (this.#filter.length - 1)] as number) & bits) === bits;
  }

  add(key: number, position: number): void {
    const slots = this.#slots;
    const mask = slots.length - 2;
    let oldest = -1;
    let count = 0;
    let at = (key << 1) & mask;
    for (; slots[at] !== 0; at = (at + 2) & mask) {
      if (slots[at] !== key) continue;
      if (slots[at + 1] === position) return;
      if (oldest < 0 || (slots[at + 1] as number) < (slots[oldest + 1] as number)) oldest = at;
      count++;
    }
    if (count >= PLACES_PER_KEY) {
      slots[oldest + 1] = position;
      return;
    }
    slots[at] = key;
    slots[at + 1] = position;
    (this.#filter[key & (this.#filter.length - 1)] as number) |= (1 << (key >>> 27)) | (1 << (key >>> 22));
    if (++this.#size * 4 > slots.length) this.#grow();
  }

  /** Writes the key's positions to `into` and returns how many there are. */
  find(key: number, into: Int32Array): number {
    const slots = this.#slots;
    const mask = slots.length - 2;
    let count = 0;
    for (let at = (key << 1) & mask; slots[at] !== 0; at = (at + 2) & mask) {
      if (slots[at] === key) into[count++] = slots[at + 1] as number;
    }
    return count;
  }

  #grow(): void {
    const old = this.#slots;
    this.#slots = new Int32Array(old.length * 2);
    this.#filter = new Int32Array(this.#filter.length * 2);
    this.#size = 0;
    for (let at = 0; at < old.length; at += 2)
      if (old[at]) this.add(old[at] as number, old[at + 1] as number);
  }
}
