import MarkdownIt, { type Options } from 'markdown-it';

type Block = ReturnType<MarkdownIt['parse']>[number];

/** A quote takes one level and a list takes two. */
const MAX_LEVELS = 400;
const MAX_PARAGRAPHS = 50_000;
const MAX_MARKS = 5000;
/** What may open or close emphasis, or close a link's text. */
const MARK = /\*+|~+|\]|(?<![a-z\d_])_+|_(?![a-z\d_])/gi;

// The option is documented, but missing from the package's types.
const parser = new MarkdownIt({ html: true, maxNesting: MAX_LEVELS + 2 } as Options).disable('inline');

/** A document's blocks, with their text left unparsed. Throws if they are nested past the limit. */
export function markdownBlocks(markdown: string): Block[] {
  const blocks = parser.parse(markdown, {});
  // Past its own limit, markdown-it skips the rest of the document without a word.
  if (blocks.some(({ level }) => level > MAX_LEVELS))
    throw new Error(`lists and quotes are nested deeper than the limit of ${MAX_LEVELS} levels`);
  return blocks;
}

/** Throws for markdown on which remark or marked would run out of stack or memory, or take minutes. */
export function checkMarkdownLimits(markdown: string): void {
  const paragraphs = markdownBlocks(markdown).filter(({ type }) => type === 'inline');
  if (paragraphs.length > MAX_PARAGRAPHS)
    throw new Error(`the document has more than the limit of ${MAX_PARAGRAPHS} paragraphs and table cells`);
  // Both take time in the square of a paragraph's marks.
  let work = 0;
  let line = 1;
  for (const { content, map } of paragraphs) {
    if (map) line = map[0] + 1;
    work += (content.match(MARK)?.length ?? 0) ** 2;
    if (work > MAX_MARKS ** 2)
      throw new Error(`by line ${line}, paragraphs hold more brackets and emphasis marks than the limit`);
  }
}
