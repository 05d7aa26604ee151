/** Up to this length, the built-in searches take a few steps for each character of the text, whatever it holds. */
const SHORT_PART = 8;
/** Up to this length, they take some tens of steps at worst, and are the faster on ordinary text. */
const MEDIUM_PART = 64;

/** How many of `codes` match once `code` has followed the first `matched` of them. */
function extended(codes: Uint16Array, fallbacks: Int32Array, matched: number, code: number): number {
  let length = matched;
  while (length > 0 && codes[length] !== code) length = fallbacks[length - 1] as number;
  return codes[length] === code ? length + 1 : 0;
}

/**
 * Like `text.lastIndexOf(part)`, in linear time. The built-in searches take quadratic time for a long part that
 * nearly matches everywhere, and a model can write both. This is Knuth-Morris-Pratt, from the end.
 */
export function lastPlaceOf(text: string, part: string): number {
  if (part.length <= SHORT_PART) return text.lastIndexOf(part);
  // The tables cost the part's length, and one part may be sought in many short texts.
  if (part.length > text.length) return -1;
  const codes = new Uint16Array(part.length).map((_unused, at) => part.charCodeAt(part.length - 1 - at));
  const fallbacks = new Int32Array(part.length);
  for (let at = 1; at < part.length; at++)
    fallbacks[at] = extended(codes, fallbacks, fallbacks[at - 1] as number, codes[at] as number);

  const end = part.slice(-SHORT_PART);
  for (let at = text.length - 1, matched = 0; at >= 0; at--) {
    if (matched === 0) {
      const next = at < SHORT_PART ? -1 : text.lastIndexOf(end, at - SHORT_PART + 1);
      if (next < 0) break;
      at = next + SHORT_PART - 1;
    }
    matched = extended(codes, fallbacks, matched, text.charCodeAt(at));
    if (matched === part.length) return at;
  }
  return -1;
}

/** Like `text.includes(part)`, in linear time. */
export function holdsText(text: string, part: string): boolean {
  return part.length <= MEDIUM_PART ? text.includes(part) : lastPlaceOf(text, part) >= 0;
}

/** A pattern that matches just this text, for `RegExp` and RE2 alike. */
export function literalPattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
