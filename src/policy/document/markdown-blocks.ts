import MarkdownIt, { type Options } from 'markdown-it';

export type Block = ReturnType<MarkdownIt['parse']>[number];

/** A quote takes one level and a list takes two. */
const MAX_LEVELS = 400;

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
