import { holdsText, lastPlaceOf } from '../../engine/text-search';
import { GramFilter } from './gram-filter';

const MAX_CHARS = 1_000_000;
/** Dropping the oldest text copies the rest, so it is done only when this much more has come. */
const SLACK_CHARS = 50_000;
/** Searches may go through this many characters, and more for each one that is added or looked for. */
const FREE_SEARCH_CHARS = 24_000_000;
const SEARCH_CHARS_PER_CHAR = 32;

/** The escapes of one character, if they are valid UTF-8 as far as their first digits tell. */
const ESCAPED_CHARACTER =
  /%[0-7][\da-f]|%(?:c[2-9a-f]|d[\da-f]|(?:e0%[ab]|ed%[89]|e[1-9a-cef]%[89ab])[\da-f]|(?:f0%[9ab]|f[1-3]%[89ab]|f4%8)[\da-f]%[89ab][\da-f])%[89ab][\da-f]/gi;
const UNFINISHED_ESCAPE =
  /(?:%(?:[cd][\da-f]|e[\da-f](?:%[89ab][\da-f])?|f[0-4](?:%[89ab][\da-f]){0,2}))?(?:%[\da-f]?)?$/i;
const UNFINISHED_ENTITY = /&(?:a(?:mp?)?)?$/;
const MAX_UNFINISHED_CHARS = 11;

const decoded = (text: string): string => text.replace(ESCAPED_CHARACTER, decodeURIComponent);

function unquoted(text: string): string {
  // A final sigma is put in lower case by what follows it, which may be in the next piece.
  return text
    .replaceAll('&amp;', '&')
    .replace(/[\\+ ]/g, '')
    .toLowerCase()
    .replaceAll('ς', 'σ');
}

/** Removes the differences that quoting and escaping make. */
export function flatten(text: string): string {
  return unquoted(decoded(text));
}

function splitOff(text: string, end: RegExp): [before: string, end: string] {
  const [found = ''] = end.exec(text.slice(-MAX_UNFINISHED_CHARS)) ?? [];
  return [text.slice(0, text.length - found.length), found];
}

/** The latest of what the model wrote, flattened, in which a page's thousands of URLs can be looked up. */
export class ComposedText {
  /** Whether a look-up was answered with a guess. */
  hasGuessed = false;
  /** Not yet flattened. After `settle`, it holds only an escape that the next piece may finish. */
  private fresh = '';
  private filter?: GramFilter;
  /** The end of `flat` that the filter has yet to get. */
  private unfiltered = '';
  private credit = FREE_SEARCH_CHARS;

  constructor(private flat = '') {}

  get size(): number {
    return this.flat.length + this.fresh.length;
  }

  add(text: string): void {
    this.fresh += text;
    this.credit += text.length * SEARCH_CHARS_PER_CHAR;
    if (this.fresh.length > MAX_CHARS) this.settle();
  }

  /**
   * Whether it holds this flattened text. The filter rules out nearly all that it does not hold, but text can be
   * written to pass the filter. Once searches have used up their credit, all that passes is taken to be there.
   */
  includes(part: string): boolean {
    this.settle();
    this.credit += part.length * SEARCH_CHARS_PER_CHAR;
    if (this.fresh && holdsText(this.flat.slice(-part.length) + flatten(this.fresh), part)) return true;
    if (!this.currentFilter().mayHold(part)) return false;
    if (this.credit < this.flat.length) {
      this.hasGuessed = true;
      return true;
    }
    // From the end, since a page asks for what the model has just written.
    const at = lastPlaceOf(this.flat, part);
    this.credit -= this.flat.length - at;
    return at >= 0;
  }

  toString(): string {
    this.settle();
    return this.flat + flatten(this.fresh);
  }

  private settle(): void {
    if (!this.fresh) return;
    const [finished, percent] = splitOff(this.fresh, UNFINISHED_ESCAPE);
    const [text, entity] = splitOff(decoded(finished), UNFINISHED_ENTITY);
    const added = unquoted(text);
    this.fresh = entity + percent;
    this.flat += added;
    if (this.flat.length > MAX_CHARS + SLACK_CHARS) this.flat = this.flat.slice(-MAX_CHARS);
    if (this.filter?.hasRoomFor(this.unfiltered.length + added.length)) this.unfiltered += added;
    else this.filter = undefined;
  }

  private currentFilter(): GramFilter {
    if (this.filter) this.filter.add(this.unfiltered);
    else this.filter = new GramFilter(this.flat);
    this.unfiltered = '';
    return this.filter;
  }
}
