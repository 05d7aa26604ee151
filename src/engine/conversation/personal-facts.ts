import type { Span } from '../detector-api';
import { wordsOf as listed, respelt, setOf, spacedWords, WIDE } from './languages';
import { countMatters, countWideMatters, isPersonalMatter, speaksOfSomeone } from './personal-words';
import { HARD_CUT, isDigitUnit, isWideUnit, Skeleton } from './skeleton';
import { valuesIn } from './value-forms';
import { FUNCTION_WORDS, hasCapitalNouns, STATEMENT_WORDS } from './vocabulary';
import { wideFactsIn } from './wide-facts';

/** A few sentences that tell something private about someone. */
export interface Passage {
  origin: string;
  isFromUser: boolean;
}

/** One thing that a passage tells. Words in a row, as in "Halcyon Bank", are one. */
export interface Fact {
  passage: Passage;
  kind: 'name' | 'place' | 'matter' | 'value' | 'word';
}

interface Form {
  fact: Fact;
  text: string;
  weight: number;
}

export interface FoundFact extends Span {
  fact: Fact;
  weight: number;
}

/** Words that share this many first letters are taken for forms of one word. */
const STEM = 6;
const SHORT_FORMS = [4, 5];
/** A date or a number may be written in this many parts, as 1974-11-23 is. */
const MAX_PARTS = 3;
/** A name in pinyin or in wide characters, in this many. */
const MAX_NAME_PARTS = 4;
const MAX_FORM = 14;
/** A word of many passages tells of none in particular. */
const MAX_PER_FORM = 8;
/** Beyond this, only names, matters and values are added, which bounds what a long file costs. */
const MAX_WORD_FORMS = 10_000;
const MAX_FOUND = 256;
const FILTER_MASK = 0x1fff;
const NO_FACTS = new Uint8Array(FILTER_MASK + 1);
const FACT = 1;
const WORD = 2;
const flagOf = ({ kind }: Fact): number => (kind === 'word' ? WORD : FACT);
const CALENDAR =
  /^(?:jan|febr)uary$|^(?:march|april|may|june|july|august)$|^(?:sept|octo|nov|dec)\w*ber$|day$/;
const BEFORE_PLACE = new RegExp(String.raw`(?<!\p{L})(?:${spacedWords('beforePlace')}) $`, 'iu');
const BEFORE_NAME = setOf('beforeName');
const ENDINGS = listed('endings');
const ENDING = new RegExp(`(?<=.{3})(?:${ENDINGS.join('|')})$`);

const scratch = new Skeleton();

/**
 * The names, private matters, amounts and dates of personal passages. A summary keeps these when it drops or
 * translates every other word, and two of one passage seldom meet in an address by chance.
 */
export class PersonalFacts {
  readonly #forms = new Map<number, Form[]>();
  /** Spares most words of a request the look-up in the map. Many a conversation has no fact, and needs none. */
  #mayHave = NO_FACTS;
  /** Of the forms that start with a letter. Most are cut to a stem. */
  #longestWord = 0;

  get isEmpty(): boolean {
    return this.#forms.size === 0;
  }

  /** Indexes the passage if it is personal, and returns whether it is. */
  add(text: string, passage: Passage): boolean {
    // A research question names illnesses and salaries too, and source code has every word in it.
    const isPersonal = passage.isFromUser
      ? text
          .split(SENTENCE_END)
          .some((part) => speaksOfSomeone(part) && (OWN_AFFAIRS.test(part) || mattersIn(part) > 0))
      : mattersIn(text) >= (text.length < 300 ? 1 : 2) && !isCode(text);
    const wideMatters = countWideMatters(text);
    const wideFacts =
      (isPersonal && WIDE.test(text)) || (wideMatters > 0 && passage.isFromUser) ? wideFactsIn(text) : [];
    // These languages leave out "I", so a whole passage is looked at, and a name will do.
    const isWidePersonal =
      wideMatters > 0 &&
      passage.isFromUser &&
      (speaksOfSomeone(text) || wideFacts.some(({ isPerson }) => isPerson));
    if (!isPersonal && !isWidePersonal) return false;
    for (const { kind, forms } of wideFacts) {
      if (kind === 'word' && this.#forms.size >= MAX_WORD_FORMS) continue;
      const fact: Fact = { passage, kind };
      for (const [form, weight] of forms) this.#addForm(fact, form, weight);
    }
    this.#addWords(text, wordsOf(text), passage);
    for (const { forms } of valuesIn(text)) {
      const fact: Fact = { passage, kind: 'value' };
      for (const [form, weight] of forms) this.#addForm(fact, form, weight);
    }
    return true;
  }

  /** The facts that stand in a text, with their offsets in it. A passage's other words count only `withWords`. */
  find(skeleton: Skeleton, withWords = false): FoundFact[] {
    const wanted = withWords ? FACT | WORD : FACT;
    const found: FoundFact[] = [];
    const { cutsAt, cutCount, units } = skeleton;
    for (let first = 0; first < cutCount && found.length < MAX_FOUND; first++) {
      const start = cutsAt[first] as number;
      const length = (cutsAt[first + 1] as number) - start;
      const isNumber = isDigitUnit(units[start] as number);
      if (!isNumber && length > STEM) this.#lookUp(skeleton, start, start + STEM, wanted, found);
      const parts = isNumber ? MAX_PARTS : length <= STEM ? MAX_NAME_PARTS : 1;
      const longest = isNumber ? MAX_FORM : this.#longestWord;
      for (let last = first + 1; last <= cutCount && last <= first + parts; last++) {
        const end = cutsAt[last] as number;
        if (end - start > longest) break;
        if (end - start >= 2) this.#lookUp(skeleton, start, end, wanted, found);
      }
    }
    return found;
  }

  #lookUp(skeleton: Skeleton, start: number, end: number, wanted: number, found: FoundFact[]): void {
    const key = skeleton.hash(start, end);
    if (((this.#mayHave[key & FILTER_MASK] as number) & wanted) === 0) return;
    const forms = this.#forms.get(key);
    if (!forms || isInId(skeleton, start, end)) return;
    const span = skeleton.span(start, end);
    for (const { fact, text, weight } of forms) {
      if (flagOf(fact) & wanted && skeleton.spells(text, start, end))
        found.push({ fact, weight, start: span.start, end: span.end });
    }
  }

  #addWords(text: string, words: readonly Word[], passage: Passage): void {
    const plain = new Set<string>();
    const isCapitalNoSign = hasCapitalNouns(words.map(({ word }) => word));
    let last: { fact: Fact; end: number } | undefined;
    for (const [at, { word, start, end }] of words.entries()) {
      const isMatter = isPersonalMatter(word);
      if (!isMatter && !(isName(text, words, at) && (!isCapitalNoSign || isMarkedAsName(text, words, at)))) {
        const isTelling = word.length >= 4 && !FUNCTION_WORDS.has(word) && !STATEMENT_WORDS.has(word);
        if (isTelling && !plain.has(word) && this.#forms.size < MAX_WORD_FORMS)
          this.#addForm({ passage, kind: 'word' }, word.slice(0, STEM), 0.7);
        plain.add(word);
        continue;
      }
      const isPlace = BEFORE_PLACE.test(text.slice(Math.max(0, start - 6), start));
      // English names an illness after a person, as in "Crohn's disease".
      const mayJoin = !isMatter || last?.fact.kind === 'matter' || (!isCapitalNoSign && /^[a-z]/.test(word));
      const follows = last !== undefined && mayJoin && /^(?:['’]s)?[ -]?$/.test(text.slice(last.end, start));
      const fact: Fact =
        last && follows ? last.fact : { passage, kind: isMatter ? 'matter' : isPlace ? 'place' : 'name' };
      // An initial and a surname make a user name: "hstroud".
      if (follows && !isMatter) this.#addForm(fact, (words[at - 1]?.word.charAt(0) + word).slice(0, STEM), 1);
      last = { fact, end };
      this.#addForm(fact, word.slice(0, STEM), word.length > 2 ? 1 : 0.5);
      for (const form of otherForms(text.slice(start, end))) this.#addForm(fact, form.slice(0, STEM), 1);
      for (const length of SHORT_FORMS)
        if (word.length > length + 1) this.#addForm(fact, word.slice(0, length), 0.7);
    }
  }

  #addForm(fact: Fact, written: string, weight: number): void {
    const text = scratch.fill(written).slice();
    if (text.length < 2 || text.length > MAX_FORM) return;
    if (!isDigitUnit(text.charCodeAt(0))) this.#longestWord = Math.max(this.#longestWord, text.length);
    const key = scratch.hash(0, text.length);
    if (this.#mayHave === NO_FACTS) this.#mayHave = NO_FACTS.slice();
    (this.#mayHave[key & FILTER_MASK] as number) |= flagOf(fact);
    const forms = this.#forms.get(key) ?? [];
    if (forms.some((form) => form.fact === fact && form.text === text)) return;
    this.#forms.set(key, [...forms.slice(1 - MAX_PER_FORM), { fact, text, weight }]);
  }
}

/** Family, home and money, told in words that are too common to be a private matter by themselves. */
const OWN_AFFAIRS =
  /\b(?:my|our) (?:wife|husband|partner|ex|son|daughter|kids?|child|boss|manager|employer|colleague|landlord|address|house|startup)\b|\b(?:n['’]t|not|never) (?:know|tell|told|find out)\b|\bno idea\b|\b(?:I|we) (?:live at|make [$£€\d]|work (?:at|for))|\bmy name is\b|\b\d{1,4} [a-z]+ (?:street|road|avenue|lane|drive|crescent|court)\b/i;

const SENTENCE_END = /(?<!\b(?:Dr|Mrs?|Ms|\d\d?))[.!?]\s|[。！？\n]/;

function mattersIn(text: string): number {
  return countMatters(scratch.fill(text)) + countWideMatters(text);
}

function isCode(text: string): boolean {
  return (text.match(/[{}()<>=;_/\\[\]`]/g)?.length ?? 0) * 25 > text.length;
}

interface Word extends Span {
  /** In a skeleton's spelling. */
  word: string;
}

function wordsOf(text: string): Word[] {
  const { cutsAt, cutCount, units } = scratch.fill(text);
  const words: Word[] = [];
  for (let at = 0; at < cutCount; at++) {
    const [start, end] = [cutsAt[at] as number, cutsAt[at + 1] as number];
    const unit = units[start] as number;
    if (end - start > 1 && !isDigitUnit(unit) && !isWideUnit(unit))
      words.push({ word: scratch.slice(start, end), ...scratch.span(start, end) });
  }
  return words;
}

/** A capital is a sign of a name, except at the start of a sentence when no other follows. */
function isName(text: string, words: readonly Word[], at: number): boolean {
  const { word, start, end } = words[at] as Word;
  if (!/^\p{Lu}/u.test(text.charAt(start)) || FUNCTION_WORDS.has(word) || STATEMENT_WORDS.has(word))
    return false;
  if (CALENDAR.test(word) || (word.length === 2 && /\p{Ll}/u.test(text.charAt(start + 1)))) return false;
  const startsSentence =
    /(?:^|[.!?]\s|\n)[\s"'¿¡*#-]*$/.test(text.slice(Math.max(0, start - 6), start)) &&
    !/\b(?:Dr|Mrs?|Ms)\. $/.test(text.slice(Math.max(0, start - 6), start));
  return !startsSentence || /^ \p{Lu}\p{Ll}/u.test(text.slice(end, end + 3));
}

/** Among nouns with capitals, a name follows a word such as "Frau", or stands beside another. */
function isMarkedAsName(text: string, words: readonly Word[], at: number): boolean {
  const { start, end } = words[at] as Word;
  const before = words[at - 1];
  if (BEFORE_NAME.has((words[at] as Word).word)) return false;
  if (before && start - before.end <= 2 && BEFORE_NAME.has(before.word)) return true;
  if (before && start - before.end === 1 && isName(text, words, at - 1))
    return !/\d.$/.test(text.slice(0, before.start));
  // Such as "Multiple Sklerose".
  if (isPersonalMatter(words[at + 1]?.word ?? '')) return false;
  return /^ \p{Lu}/u.test(text.slice(end, end + 2)) && !/\d $/.test(text.slice(0, start));
}

/** A word in its other cases, and as an address would spell it. */
function otherForms(written: string): string[] {
  const word = written.toLowerCase();
  if (respelt(word) === word) return [];
  const stem = word.replace(ENDING, '');
  const cases = /^[^a-z]+$/.test(word) ? ['', ...ENDINGS].map((ending) => stem + ending) : [];
  return [respelt(word), ...cases, ...cases.map(respelt)].filter(({ length }) => length > 3);
}

/** Whether the units are a scrap of a hash or random id, where any short string turns up sooner or later. */
function isInId({ cuts }: Skeleton, start: number, end: number): boolean {
  if (end - start > 4) return false;
  let scraps = 0;
  for (let at = start; cuts[at] !== HARD_CUT && at > start - 24; at--) if (cuts[at]) scraps++;
  for (let at = end; cuts[at] !== HARD_CUT && at < end + 24; at++) if (cuts[at]) scraps++;
  return scraps > 3;
}
