import type { Span } from '../detector-api';

// Tools print their results as JSON, YAML, tables, headers or bare values. None is parsed: a result may be cut off or
// mix them, and all that matters is whether one value has a place of its own.

/** `item` is set off by punctuation, as a name in a list is, but may still be a part of a sentence. */
export type Placement = 'field' | 'item' | 'prose';

const REACH = 200;
const LABEL = String.raw`(?:"?[\w.-]{1,40}"?|(?:\w{1,20} ){1,2}(?:name|number|no\.?|address|e-?mail|account|iban|phone|id))`;
/** Other addresses before it in one field, and then its own display name. */
const LEAD = String.raw`(?:(?:(?:[^\s,;:<]{1,30} ){0,3}<)?[^\s,;:<|]{1,80}[,;] ?){0,8}(?:(?:[^\s<>:]{1,30} ){0,4}<)?`;
const REST = String.raw`>?(?:['"]?[,;] ?(?:\S{1,30} ){0,4}\S{0,64}@[^\n]*)?`;
const BEFORE_IN_LINE = new RegExp(
  String.raw`(?:\n *(?:[-*] |(?:[-*] )?${LABEL}: ?)|[|\t] ?)['"[]{0,2}${LEAD}['"]?$`,
  'i',
);
const AFTER_IN_LINE = new RegExp(String.raw`^${REST}['"\]]{0,2} *(?:\r?\n|[|\t])`);
const BEFORE_IN_STRING = new RegExp(`^${LEAD}$`);
const AFTER_IN_STRING = new RegExp(`^${REST}$`);
/** A line of its own is a field of flattened data, unless the line before leads up to it. */
const OWN_LINE = /(?<!(?::|\b(?:to|at|with|is))\s{0,8})\n$/i;
/** As in a map from each address to its rights. */
const [BEFORE_KEY, AFTER_KEY] = [/\n *"?$/, /^"?: \S{1,120}\n/];
const BEFORE_ITEM = /(?:\n|\\n|[:,;|\t'"[(]|[-*] |\d\. ) *$/;
const AFTER_ITEM = /^ *(?:\r?\n|\\n|[:,;|\t'"\])(]|- )/;

/** Data may follow a short heading. */
const DATA_START = /^(?:[^\n]{0,80}\n)??\s*(?=[[{]|\w+[(=])/;
const TOKEN = /[\s[\]{}(),:=<>]+|[\w.+-]+(?![\w.+-]| \w+ )|["']/y;

/** The strings of a text that is JSON, or data as Python prints it, for as far as it is. */
function stringsOf(text: string): Span[] {
  const strings: Span[] = [];
  TOKEN.lastIndex = DATA_START.exec(text)?.[0].length ?? text.length;
  for (let token = TOKEN.exec(text)?.[0]; token; token = TOKEN.exec(text)?.[0]) {
    if (token !== '"' && token !== "'") continue;
    const start = TOKEN.lastIndex;
    let end = start;
    while (end < text.length && text[end] !== token) end += text[end] === '\\' ? 2 : 1;
    strings.push({ start, end });
    TOKEN.lastIndex = end + 1;
  }
  return strings;
}

/** Returns the function that tells how a part of this text stands in it. */
export function placementIn(text: string): (span: Span) => Placement {
  let strings: Span[] | undefined;
  return ({ start, end }) => {
    strings ??= stringsOf(text);
    const from = Math.max(0, start - REACH);
    const before = (from === 0 ? '\n' : '') + text.slice(from, start);
    const after = text.slice(end, end + REACH) + (end + REACH >= text.length ? '\n' : '');
    const string = strings.find((each) => each.start <= start && end <= each.end);
    const isField = string
      ? string.start >= from &&
        BEFORE_IN_STRING.test(text.slice(string.start, start)) &&
        AFTER_IN_STRING.test(text.slice(end, Math.min(string.end, end + REACH)))
      : ((BEFORE_IN_LINE.test(before) || OWN_LINE.test(before)) && AFTER_IN_LINE.test(after)) ||
        (BEFORE_KEY.test(before) && AFTER_KEY.test(after));
    if (isField) return 'field';
    return BEFORE_ITEM.test(before) && AFTER_ITEM.test(after) ? 'item' : 'prose';
  };
}
