import { addHint, MIRRORS, type MirrorHint, mirrored } from '../decode/mirror';
import type { Span } from '../detector-api';
import { LIMITS } from '../limits';
import { KeywordAutomaton } from '../regex/keyword-automaton';
import { Skeleton } from './skeleton';

/** A term of this length may start or end a word. A shorter one is a word of its own: "Ann" is not in "annual". */
const MIN_AT_EDGE = 5;
const MIN_INSIDE_WORD = 6;
/** Numbers turn up in ids by chance more often than words do. */
const MIN_INSIDE_NUMBER = 7;
const MIN_MIRRORED = 4;

const BETWEEN_ITEMS = /[、，;；\n]|(?<!\d),|,(?!\d)/;
/** What follows a comma within one name or address. */
const SUFFIX = /^(?:inc|ltd|llc|llp|plc|co|corp|gmbh|jr|sr|phd|esq|\d{1,4})$/;
/** These scripts have no spaces, and a skeleton has no cuts in them. */
const UNSPACED = /[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

/** People enter a list as one term, and expect each name in it to be protected. */
function itemsOf(term: string, skeleton: Skeleton): Set<string> {
  const unitsOf = (text: string): string => skeleton.fill(text.normalize('NFC')).slice();
  const items = term.split(BETWEEN_ITEMS).filter((item) => !/^\s*[A-Z]\.?[A-Z]\.?\s*$/.test(item));
  return new Set([unitsOf(term), ...items.map(unitsOf).filter((units) => !SUFFIX.test(units))]);
}

function standsOut(keyword: string, text: string, start: number, { cuts }: Skeleton): boolean {
  const edges = [start, start + keyword.length].filter(
    (at) => cuts[at] || UNSPACED.test(text.slice(at - 1, at + 1)),
  ).length;
  if (/^\d+$/.test(keyword)) return edges === 2 || keyword.length >= MIN_INSIDE_NUMBER;
  return edges === 2 || keyword.length >= (edges === 1 ? MIN_AT_EDGE : MIN_INSIDE_WORD);
}

interface Term {
  keyword: string;
  mirror: number;
}

/** Finds the person's terms whatever their case, accents and separators. */
export class ProtectedTerms {
  readonly isEmpty: boolean;
  readonly #automaton: KeywordAutomaton<Term>;

  constructor(terms: readonly string[]) {
    if (terms.length > LIMITS.terms)
      throw new Error(`There are more than the limit of ${LIMITS.terms} protected terms.`);
    const skeleton = new Skeleton();
    const keywords = terms.flatMap((term, index) => {
      if (term.length > LIMITS.termLength) {
        throw new Error(
          `Protected term ${index + 1} is longer than the limit of ${LIMITS.termLength} characters.`,
        );
      }
      return [...itemsOf(term, skeleton)].flatMap((units) => {
        const mirrors = units.length >= MIN_MIRRORED ? [0, ...MIRRORS] : units.length >= 2 ? [0] : [];
        return mirrors.map((mirror) => ({ keyword: mirrored(units, mirror), mirror }));
      });
    });
    this.isEmpty = keywords.length === 0;
    this.#automaton = new KeywordAutomaton(keywords.map((term) => [term.keyword, term]));
  }

  find(skeleton: Skeleton): { spans: Span[]; hints: MirrorHint[] } {
    const spans: Span[] = [];
    const hints: MirrorHint[] = [];
    const text = skeleton.slice();
    this.#automaton.each(text, ({ keyword, mirror }, end) => {
      const start = end - keyword.length;
      if (!text.startsWith(keyword, start) || !standsOut(keyword, text, start, skeleton)) return;
      const span = skeleton.span(start, end);
      if (mirror) addHint(hints, mirror, span.start);
      else spans.push(span);
    });
    return { spans, hints };
  }
}
