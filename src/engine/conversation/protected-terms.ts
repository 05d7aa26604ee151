import { addHint, MIRRORS, type MirrorHint, mirrored } from '../decode/mirror';
import type { Span } from '../detector-api';
import { LIMITS } from '../limits';
import { KeywordAutomaton } from '../regex/keyword-automaton';
import { Skeleton } from './skeleton';

/** A shorter term must be a word of its own: "Ann" is not in "planning". */
const MIN_INSIDE_WORD = 7;
const MIN_MIRRORED = 4;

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
      const units = skeleton.fill(term.normalize('NFC')).slice();
      const mirrors = units.length >= MIN_MIRRORED ? [0, ...MIRRORS] : units.length >= 2 ? [0] : [];
      return mirrors.map((mirror) => ({ keyword: mirrored(units, mirror), mirror }));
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
      if (!text.startsWith(keyword, start)) return;
      if (keyword.length < MIN_INSIDE_WORD && !(skeleton.cuts[start] && skeleton.cuts[end])) return;
      const span = skeleton.span(start, end);
      if (mirror) addHint(hints, mirror, span.start);
      else spans.push(span);
    });
    return { spans, hints };
  }
}
