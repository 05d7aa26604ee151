const GRAM_LENGTH = 8;
/** The hash moves this far with each character, so that it has forgotten one after `GRAM_LENGTH` more. */
const SHIFT = 32 / GRAM_LENGTH;
const MIN_BITS = 1 << 12;
const BITS_PER_GRAM = 4;

const rolled = (hash: number, code: number): number => (hash << SHIFT) ^ Math.imul(code, 0x9e3779b1);

/** A Bloom filter of every run of eight characters in a growing text. It tells quickly what the text lacks. */
export class GramFilter {
  private readonly bits: Uint8Array;
  private readonly dropped: number;
  private room: number;
  private hash = 0;

  /** It has room for at least as much text again. */
  constructor(text: string) {
    const power = Math.ceil(Math.log2(Math.max(MIN_BITS, text.length * 2 * BITS_PER_GRAM)));
    this.bits = new Uint8Array(2 ** power / 8);
    this.dropped = 32 - power;
    this.room = 2 ** power / BITS_PER_GRAM;
    this.add(text);
  }

  hasRoomFor(length: number): boolean {
    return length <= this.room;
  }

  /** Continues the text. */
  add(text: string): void {
    this.room -= text.length;
    for (let at = 0; at < text.length; at++) {
      this.hash = rolled(this.hash, text.charCodeAt(at));
      const bit = this.bitOf(this.hash);
      this.bits[bit >> 3] = (this.bits[bit >> 3] as number) | (1 << (bit & 7));
    }
  }

  mayHold(part: string): boolean {
    for (let at = 0, hash = 0; at < part.length; at++) {
      hash = rolled(hash, part.charCodeAt(at));
      const bit = this.bitOf(hash);
      if (at >= GRAM_LENGTH - 1 && !((this.bits[bit >> 3] as number) & (1 << (bit & 7)))) return false;
    }
    return true;
  }

  private bitOf(hash: number): number {
    return Math.imul(hash, 0x85ebca6b) >>> this.dropped;
  }
}
