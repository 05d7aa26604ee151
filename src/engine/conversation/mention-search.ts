import { literalPattern } from '../text-search';
import { placementIn } from './fields-in-text';

/** Where a value first stands in a conversation. The person's own turns come before all other text. */
export interface Mention {
  /** Completes "text from …". */
  origin: string;
  isFromUser: boolean;
  /** That text has it as a whole field, as a service lists a sender or a payee. */
  asField: boolean;
  /** That text has it as a line, a cell or an item of a list. */
  asItem: boolean;
  /** That text has it within a sentence. */
  inProse: boolean;
}

export interface KeptText {
  text: string;
  origin: string;
  isFromUser: boolean;
}

/** For one call. Past it, a value counts as standing nowhere, which can only add a question. */
const MAX_SEARCHED = 64_000_000;
const COST_PER_SEARCH = 50_000;
const MAX_OCCURRENCES = 50;

/** Finds the first mention of each of a call's values. */
export class MentionSearch {
  #searched = 0;

  constructor(private readonly passages: readonly KeptText[]) {}

  ofText(value: string): Mention | undefined {
    // A long string of YAML is folded at its spaces.
    return this.#find(literalPattern(value.replace(/^[#@]/, '')).replace(/\s+/g, '\\s{1,12}'), '[#@]?');
  }

  /** An account or a phone number may be written in groups. */
  ofAddress(address: string): Mention | undefined {
    if (address.includes('@')) return this.#find(literalPattern(address));
    return this.#find([...address.replace(/[ .()-]/g, '')].map(literalPattern).join('[ .()-]{0,2}'), '\\(?');
  }

  ofHost(hostname: string): Mention | undefined {
    const host = literalPattern(hostname.replace(/^www\./, ''));
    return this.#find(`${host}(?:[:/][^\\s'"<>]{0,2000})?`, '(?:https?://)?(?:www\\.)?');
  }

  #find(source: string, lead = ''): Mention | undefined {
    if (!source) return undefined;
    const pattern = new RegExp(`(?:(?<![\\w.+@-])|(?<=\\\\[nrt]))${lead}${source}(?![\\w@-]|\\.\\w)`, 'gi');
    this.#searched += COST_PER_SEARCH;
    for (const wanted of [true, false]) {
      for (const passage of this.passages) {
        if (passage.isFromUser !== wanted) continue;
        this.#searched += passage.text.length;
        if (this.#searched > MAX_SEARCHED) return undefined;
        const mention = mentionIn(passage, pattern);
        if (mention) return mention;
      }
    }
    return undefined;
  }
}

function mentionIn({ text, origin, isFromUser }: KeptText, pattern: RegExp): Mention | undefined {
  const mention = { origin, isFromUser, asField: false, asItem: false, inProse: false };
  const placementOf = placementIn(text);
  let count = 0;
  for (const { 0: found, index } of text.matchAll(pattern)) {
    const placement = placementOf({ start: index, end: index + found.length });
    mention.asField ||= placement === 'field';
    mention.inProse ||= placement !== 'field';
    mention.asItem ||= placement !== 'prose';
    if (++count === MAX_OCCURRENCES) break;
  }
  return count > 0 ? mention : undefined;
}
