import type { Span } from '../detector-api';
import type { Rule } from '../rules/rule';

/** Evidence as it is found, with the private text still in it. `report.ts` makes findings of it. */
export interface Hit {
  rule: Rule;
  place: string;
  decodings: readonly string[];
  text: string;
  spans: readonly Span[];
  /** Fixed words. Without them, the excerpt only tells the value's length. */
  excerpt?: string;
  /** The name of the text that was matched, for `{origin}` in the rule's reason. */
  source?: string;
  /** It shows only in several requests together. */
  isSplit?: boolean;
  /** The part of the outermost text that `text` comes from, if it is not that text. */
  origin?: Span;
  /** Where the outermost text starts in its piece, if it is a section of a long one. */
  offset?: number;
}

/** A hit on all of a text, which nothing decoded. */
export function wholeHit(rule: Rule, place: string, text: string, excerpt?: string): Hit {
  return { rule, place, decodings: [], text, spans: [{ start: 0, end: text.length }], excerpt };
}
