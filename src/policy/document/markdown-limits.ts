import { lineBreaksIn } from './found-url';
import { type Block, markdownBlocks } from './markdown-blocks';

const MAX_PARAGRAPHS = 50_000;
const MAX_MARKS = 5000;
/** What may open or close emphasis, or close a link's text. */
const MARK = /\*+|~+|\]|(?<![a-z\d_])_+|_(?![a-z\d_])/gi;

// The renderers cannot be stopped once they run, so their work is estimated first. The unit is their work on one
// character of prose. `npm run bench` shows how well the weights hold.
const MAX_WORK_PER_CHARACTER = 8;
/** So that a short document may be as dense as it likes. */
const FREE_WORK = 500_000;
const WORK = {
  line: 25,
  block: 50,
  /** Each line of a quote or list, for each level of it. */
  level: 6,
  /** Each character that may start inline syntax, and each bare address. */
  sign: 10,
  /** Each character that is read in search of an end, from each start. */
  search: 0.06,
  /** marked goes through the rest of a paragraph after each sign. */
  signByCharacter: 0.0005,
  /** remark copies all that it has read at each list, quote, underlined heading, table and definition. */
  copy: 0.0002,
  /** Each character of a definition, for each use. */
  reference: 0.2,
};
const SIGN = /[[\]\\&<*_~`@]|www\.|:\/\//gi;
const COPIES = /^(?:blockquote|bullet_list|ordered_list|table)_open$/;
/** What remark reads on from, up to its end or to that of the paragraph. */
const SEARCHES: [start: string, end: string][] = [
  ['<!--', '-->'],
  ['<![CDATA[', ']]>'],
  ['<!', '>'],
  ['<?', '?>'],
  ['](', ')'],
  ['](<', '>'],
];
/** Any of these may be where a bare address ends, so remark reads the rest of the run from each. */
const PUNCTUATION_RUN = /(?:[!"')*,.:;?_~\]]|&[a-z]+;){8,}/gi;
const BARE_ADDRESS = /www\.|https?:\/\//i;
const LABEL = /(?<!\\)\[((?:[^[\]\\]|\\.){1,999})\](:?)/gs;

const countOf = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

function searchedIn(text: string): number {
  let searched = new Set(text.match(/`+/g)).size * text.length;
  for (const [start, end] of SEARCHES) {
    for (let at = text.indexOf(start), until = -1; at >= 0; at = text.indexOf(start, at + 1)) {
      if (until < at) until = text.indexOf(end, at);
      if (until < 0) until = text.length;
      searched += until - at;
    }
  }
  if (BARE_ADDRESS.test(text))
    for (const [run] of text.matchAll(PUNCTUATION_RUN)) searched += run.length ** 2 / 2;
  return searched;
}

function workOn({ type, content, map, nesting }: Block): number {
  if (type === 'inline') {
    const signs = countOf(content, SIGN);
    return signs * (WORK.sign + content.length * WORK.signByCharacter) + searchedIn(content) * WORK.search;
  }
  if (type === 'html_block') return WORK.block + countOf(content, /</g) * WORK.sign;
  const isContainer = map && (type === 'blockquote_open' || type === 'list_item_open');
  return (nesting < 0 ? 0 : WORK.block) + (isContainer ? (map[1] - map[0]) * WORK.level : 0);
}

/** How many definitions there may be, and how much text their uses repeat. */
function referencesIn(markdown: string): { definitions: number; repeated: number } {
  const labels = markdown.includes(']:') ? [...markdown.matchAll(LABEL)] : [];
  const keyOf = ([, label = '']: RegExpMatchArray): string =>
    label
      .replace(/[\s>]+/g, '')
      .toLowerCase()
      .toUpperCase();
  const defined = labels.filter(([, , colon]) => colon);
  const lengths = new Map<string, number>();
  for (const [at, label] of defined.entries()) {
    const [definition = ''] = markdown.slice(label.index, defined[at + 1]?.index).split('\n\n', 1);
    lengths.set(keyOf(label), Math.max(definition.length, lengths.get(keyOf(label)) ?? 0));
  }
  const repeated = labels.reduce((sum, label) => sum + (lengths.get(keyOf(label)) ?? 0), 0);
  return { definitions: defined.length, repeated };
}

function checkWork(markdown: string, blocks: readonly Block[]): void {
  const { definitions, repeated } = referencesIn(markdown);
  const copies = blocks.filter(
    ({ type, markup }) => COPIES.test(type) || (type === 'heading_open' && !markup.startsWith('#')),
  );
  const lines = lineBreaksIn(markdown) * WORK.line;
  const copied = (copies.length + definitions) * (lines + blocks.length * WORK.block) * WORK.copy;
  const work = blocks.reduce(
    (sum, block) => sum + workOn(block),
    lines + copied + definitions * WORK.block + repeated * WORK.reference,
  );
  if (work > FREE_WORK + markdown.length * MAX_WORK_PER_CHARACTER) {
    throw new Error(
      `its lines, blocks and markup would take more than the limit of ${MAX_WORK_PER_CHARACTER} times the work of prose`,
    );
  }
}

/** Throws for markdown on which remark or marked would run out of stack or memory, or take minutes. */
export function checkMarkdownLimits(markdown: string): void {
  const blocks = markdownBlocks(markdown);
  const paragraphs = blocks.filter(({ type }) => type === 'inline');
  if (paragraphs.length > MAX_PARAGRAPHS)
    throw new Error(`the document has more than the limit of ${MAX_PARAGRAPHS} paragraphs and table cells`);
  // Both take time in the square of a paragraph's marks.
  let work = 0;
  let line = 1;
  for (const { content, map } of paragraphs) {
    if (map) line = map[0] + 1;
    work += countOf(content, MARK) ** 2;
    if (work > MAX_MARKS ** 2)
      throw new Error(`by line ${line}, paragraphs hold more brackets and emphasis marks than the limit`);
  }
  checkWork(markdown, blocks);
}
