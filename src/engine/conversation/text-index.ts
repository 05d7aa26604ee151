import { firstIndex } from '../binary-search';
import type { Span } from '../detector-api';
import type { PrivateText } from '../engine-api';
import { LIMITS } from '../limits';
import { holdsText } from '../text-search';
import { spend } from '../work';
import type { KeptText } from './mention-search';
import { type Origin, originName, USER_ORIGIN } from './origin';
import { type Passage, PersonalFacts } from './personal-facts';
import { PositionTable } from './position-table';
import { rareValues, UNUSUAL } from './rare-values';
import { HARD_CUT, isDigitUnit, isWideUnit, Skeleton } from './skeleton';
import { FUNCTION_WORDS, hasCapitalNouns, NAMES_A_TOPIC, REQUEST_START, STATEMENT_WORDS } from './vocabulary';
import { type WrittenUrl, writtenUrls } from './written-urls';

/** Every `STRIDE`th gram is indexed, so each shared run of `MIN_RUN` units holds one that is. */
export const GRAM = 9;
const STRIDE = 4;
export const MIN_RUN = GRAM + STRIDE - 1;
export const MIN_WORD = 3;

/** What is known about each unit of the skeleton. The two lowest bits hold a value's rarity. */
export const RARITY = 3;
export const STARTS_WORD = 1 << 2;
export const STARTS_NAME = 1 << 3;
export const STARTS_STATEMENT_WORD = 1 << 4;
export const AFTER_CUT = 1 << 5;
export const AFTER_SPACE = 1 << 6;
export const IN_ADDRESS = 1 << 7;

const SENTENCE =
  /[^\n。！？]{1,600}?(?:(?<!\b(?:Dr|Mrs?|Ms|Prof|St|No|[A-Z]))[.!?](?=\s)|[。！？]|(?=\n)|$)|[^\n]{1,600}(?=\s)|[^\n]{1,600}/g;
const ADDRESS = /(?:https?:\/\/|www\.)[^\s<>"')\]]+|(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+/gi;

const PASSAGE_LENGTH = 600;
const JOINED_NAME = /[a-z\d][/_.-][a-z]/i;

export interface Sentence {
  /** Positions in the skeleton. */
  start: number;
  end: number;
  origin: string;
  isFromUser: boolean;
  /** It asks for something, so its words name a topic. */
  isRequest: boolean;
  /** It stands in a passage that tells something private about someone. */
  isPersonal: boolean;
  /** It is a line of a listing or a log, made of the names of files, packages and the like. */
  isListing: boolean;
  /** The URLs and e-mail addresses in it, in lower case. */
  addresses: string;
}

const scratch = new Skeleton();

function asksForSomething(sentence: string, hasGrammar: boolean): boolean {
  // A few bare words are typed as into a search engine.
  const isQuery = !hasGrammar && /^[\sa-z+#-]{1,70}$/i.test(sentence);
  return (
    isQuery || /[?？]\s*$/.test(sentence) || REQUEST_START.test(sentence) || NAMES_A_TOPIC.test(sentence)
  );
}

/**
 * The conversation's skeleton, with a hash table of its grams, short words and short values.
 * Adding text costs time in proportion to that text, and a look-up costs the same however much there is.
 */
export class TextIndex implements PrivateText {
  overflowed = false;
  length = 0;
  units = new Uint16Array(16);
  traits = new Uint8Array(16);
  table = new PositionTable();
  facts = new PersonalFacts();
  /** Where in the skeleton each URL of a file or a tool's result stands. */
  #urls = new Map<string, Span[]>();
  #sentences: Sentence[] = [];
  readonly #texts = new Map<string, Origin>();
  #size = 0;

  constructor(private readonly limit: number = LIMITS.conversationLength) {}

  add(text: string, origin: Origin): void {
    const kept = text.length > this.limit ? text.slice(-this.limit) : text;
    if (kept !== text) this.overflowed = true;
    if (this.#texts.has(kept)) return;
    if (this.#size + kept.length > this.limit) this.#dropOldest(kept.length);
    this.#texts.set(kept, origin);
    this.#size += kept.length;
    this.#index(kept, origin);
  }

  /** The oldest first. */
  get texts(): KeptText[] {
    return Array.from(this.#texts, ([text, origin]) => ({
      text,
      origin: originName(origin),
      isFromUser: origin === USER_ORIGIN,
    }));
  }

  /** The size of the arrays, without the texts themselves. */
  get byteLength(): number {
    return this.units.byteLength + this.traits.byteLength + this.table.byteLength;
  }

  sentenceAt(position: number): Sentence {
    const next = firstIndex(
      this.#sentences.length,
      (at) => (this.#sentences[at] as Sentence).start > position,
    );
    return this.#sentences[Math.max(0, next - 1)] as Sentence;
  }

  /** The places in the skeleton where a file or a tool's result has this very URL. */
  placesOf(href: string): readonly Span[] | undefined {
    return this.#urls.get(href);
  }

  /** Whether the value stands anywhere but in addresses on this host, which knows it already. */
  holdsElsewhere(value: string, hostname: string): boolean {
    spend(this.#size / 64);
    for (const text of this.#texts.keys()) {
      if (!holdsText(text, value)) continue;
      spend(text.length);
      const own = writtenUrls(text).filter((url) => url.hostname === hostname);
      const between = [...own, { start: text.length }].map(({ start }, at) =>
        text.slice(own[at - 1]?.end ?? 0, start),
      );
      if (between.some((part) => holdsText(part, value))) return true;
    }
    return false;
  }

  /** Drops a quarter of the limit at once, so that the rebuild is paid for by the text that follows. */
  #dropOldest(incoming: number): void {
    this.overflowed = true;
    let excess = this.#size + incoming - Math.floor(this.limit * 0.75);
    const texts = [...this.#texts];
    this.#texts.clear();
    this.#size = this.length = 0;
    this.#sentences = [];
    this.table = new PositionTable();
    this.facts = new PersonalFacts();
    this.#urls = new Map();
    this.units.fill(0);
    this.traits.fill(0);
    for (const [text, origin] of texts) {
      if (excess < text.length) this.add(text.slice(Math.max(0, excess)), origin);
      excess -= text.length;
    }
  }

  #index(text: string, from: Origin): void {
    const [origin, isFromUser] = [originName(from), from === USER_ORIGIN];
    // A zero unit between texts ends every run.
    const first = ++this.length;
    const normal = text.normalize('NFC');
    const urls = isFromUser ? [] : writtenUrls(normal).reverse();
    let passage = { end: 0, isPersonal: false };
    for (const { 0: sentence, index: offset } of normal.matchAll(SENTENCE)) {
      if (offset >= passage.end) passage = this.#indexPassage(normal, offset, { origin, isFromUser });
      const { length, units } = scratch.fill(sentence);
      if (length === 0) continue;
      const start = this.length;
      this.#placeUrls(urls, { start: offset, end: offset + sentence.length });
      this.#reserve(length);
      this.units.set(units.subarray(0, length), start);
      this.length += length;
      const hasGrammar = this.#indexWords(sentence, start);
      const addresses = this.#indexValues(sentence, start, isFromUser);
      if (length >= MIN_WORD && length < MIN_RUN) this.table.add(scratch.hash(0, length), start);
      const isRequest = isFromUser && asksForSomething(sentence, hasGrammar);
      const { isPersonal } = passage;
      const isListing = !isFromUser && !isPersonal && !hasGrammar && JOINED_NAME.test(sentence);
      this.#sentences.push({
        start,
        end: start + length,
        origin,
        isFromUser,
        isRequest,
        isPersonal,
        isListing,
        addresses,
      });
    }
    (this.traits[this.length] as number) |= AFTER_CUT;
    this.#indexGrams(first);
  }

  #indexPassage(text: string, start: number, passage: Passage): { end: number; isPersonal: boolean } {
    // It ends with a line or a sentence, if one ends in its second half.
    const most = text.slice(start, start + PASSAGE_LENGTH);
    const cut = most.length < PASSAGE_LENGTH ? 0 : Math.max(most.lastIndexOf('\n'), most.lastIndexOf('. '));
    const own = cut > PASSAGE_LENGTH / 2 ? most.slice(0, cut + 1) : most;
    return { end: start + own.length, isPersonal: this.facts.add(own.replace(ADDRESS, ' '), passage) };
  }

  /** Notes the parts of `urls`, the next of which is last, that lie in the sentence that `scratch` holds. */
  #placeUrls(urls: WrittenUrl[], sentence: Span): void {
    for (let url = urls.at(-1); url && url.start < sentence.end; url = urls.at(-1)) {
      const start = this.length + scratch.unitAt(url.start - sentence.start);
      const end = this.length + scratch.unitAt(url.end - sentence.start);
      for (const href of url.hrefs) {
        const places = this.#urls.get(href) ?? [];
        places.push({ start, end });
        this.#urls.set(href, places);
      }
      if (url.end > sentence.end) return;
      urls.pop();
    }
  }

  /** Grams run on across sentences, so that a list of short lines is found too. */
  #indexGrams(first: number): void {
    const block = 4096;
    for (let from = first; from < this.length; from += block) {
      const to = Math.min(this.length, from + block + GRAM - 1);
      scratch.fillWithUnits(this.units.subarray(from, to));
      for (let at = 0; at + GRAM <= to - from; at += STRIDE) {
        this.table.add(scratch.hash(at, at + GRAM), from + at);
      }
    }
  }

  /** Returns whether the sentence has a word such as "my" or "is". */
  #indexWords(sentence: string, base: number): boolean {
    let all = 0;
    const { length, units, cuts, offsets } = scratch;
    let nameStart = -1;
    let marksNames: boolean | undefined;
    let wideBefore = -1;
    let wideCount = 0;
    for (let start = 0, end = 1; start < length; start = end++) {
      while (!cuts[end]) end++;
      const unit = units[start] as number;
      let traits = AFTER_CUT | (cuts[start] === HARD_CUT ? AFTER_SPACE : 0);
      if (isWideUnit(unit)) {
        // These scripts mark no words, so every pair of characters is looked up and every second one counted.
        if (wideBefore >= 0) this.table.add(scratch.hash(wideBefore, end), base + wideBefore);
        if (wideCount++ % 2 === 0) traits |= STARTS_WORD;
        if (STATEMENT_WORDS.has(scratch.slice(start, end))) traits |= STARTS_STATEMENT_WORD;
        wideBefore = start;
      } else {
        wideBefore = -1;
        wideCount = 0;
        const word = end - start < MIN_RUN && !isDigitUnit(unit) ? scratch.slice(start, end) : '';
        if (STATEMENT_WORDS.has(word)) traits |= STARTS_STATEMENT_WORD;
        else if (end - start >= MIN_WORD && !isDigitUnit(unit) && !FUNCTION_WORDS.has(word)) {
          traits |= STARTS_WORD;
          if (word) this.table.add(scratch.hash(start, end), base + start);
          const offset = offsets[start] as number;
          if (cuts[start] === HARD_CUT && /^\p{Lu}\p{Ll}/u.test(sentence.slice(offset, offset + 2))) {
            if (start > 0) marksNames ??= !hasCapitalNouns(scratch.words());
            if (marksNames) traits |= STARTS_NAME;
            // Two names may travel as one word: "annlee".
            if (nameStart >= 0 && end - nameStart < MIN_RUN) {
              this.table.add(scratch.hash(nameStart, end), base + nameStart);
            }
            nameStart = start;
          } else nameStart = -1;
        }
      }
      (this.traits[base + start] as number) |= traits;
      all |= traits;
    }
    return (all & STARTS_STATEMENT_WORD) !== 0;
  }

  #indexValues(sentence: string, base: number, isFromUser: boolean): string {
    const addresses = /[/@]|www/.test(sentence) ? [...sentence.matchAll(ADDRESS)] : [];
    for (const { 0: address, index } of addresses) {
      const end = base + scratch.unitAt(index + address.length);
      for (let at = base + scratch.unitAt(index); at < end; at++) (this.traits[at] as number) |= IN_ADDRESS;
    }
    for (const value of rareValues(sentence, isFromUser)) {
      const start = scratch.unitAt(value.start);
      const end = scratch.unitAt(value.end);
      if (end - start < MIN_WORD) continue;
      if (end - start < MIN_RUN) this.table.add(scratch.hash(start, end), base + start);
      for (let at = base + start; at < base + end; at++) {
        const traits = this.traits[at] as number;
        // An id in a pasted URL turns up again in the addresses of its thumbnails and mirrors.
        const rarity = traits & IN_ADDRESS ? Math.min(value.rarity, UNUSUAL) : value.rarity;
        this.traits[at] = (traits & ~RARITY) | Math.max(traits & RARITY, rarity);
      }
    }
    return addresses.join(' ').toLowerCase();
  }

  #reserve(more: number): void {
    const needed = this.length + more + 2;
    if (needed <= this.units.length) return;
    const units = new Uint16Array(Math.ceil(needed * 1.5));
    const traits = new Uint8Array(units.length);
    units.set(this.units);
    traits.set(this.traits);
    this.units = units;
    this.traits = traits;
  }
}
