import type { Span } from '../detector-api';

/** A shorter text is read whole. */
export const LONG_TEXT = 16_384;
const SECTION = 3072;
/** As long as the longest protected term. */
const OVERLAP = 256;

/** A space, a line break or a quote after a short word. It captures the group of characters before the word, and the word. */
const AFTER_WORD = /[ \n"](?<=(\w{0,16})[^\w+/-](\p{L}{2,15})[.,;:。]?.)/gsu;

/** The next place that is inside no URL, no token, and no data written in lines, even groups or numbers. */
function nextBreak(text: string, from: number): number {
  AFTER_WORD.lastIndex = from;
  for (let found = AFTER_WORD.exec(text); found; found = AFTER_WORD.exec(text)) {
    if (found[1]?.length !== found[2]?.length) return found.index;
  }
  return text.length;
}

/**
 * Cuts a long text into overlapping sections. Each kind of escape makes an inspection read a text once more, and each
 * keyword makes it run a pattern. A long document has every kind somewhere, but a section has few.
 */
export function sectionsOf(text: string): Span[] {
  const sections: Span[] = [];
  for (let start = 0, end = 0; end < text.length; ) {
    const next = nextBreak(text, start + SECTION);
    end = nextBreak(text, next + OVERLAP);
    sections.push({ start, end });
    start = next;
  }
  return sections;
}
