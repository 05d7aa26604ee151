import MarkdownIt from 'markdown-it';
import { Marked, type Tokens } from 'marked';
import { parseUrl } from '../address';
import { type FoundUrl, lineBreaksIn, type Rendering } from './found-url';
import { fragmentUrls } from './html-urls';
import { markdownBlocks } from './markdown-blocks';
import { isMermaid, mermaidUrls } from './mermaid-urls';
import { remarkUrls } from './remark-urls';

/** `README.md` and `setup.py`, which markdown-it takes for hosts. */
const BARE_NAME = /^[\w-]+\.\w+$/;
const MIN_CLUE = 6;
/** Searching for a longer one can take quadratic time. */
const MAX_CLUE = 128;
/** How often a document may be gone through for one rendering's lines. Later URLs keep the last line found. */
const MAX_PASSES = 200;

function markdownItUrls(markdown: string, { html = true, extensions = true }): FoundUrl[] {
  const diagrams: FoundUrl[][] = [];
  const highlight = (code: string, language: string): string => {
    if (isMermaid(language)) diagrams.push(mermaidUrls(code, 1));
    return '';
  };
  const parser = new MarkdownIt({ html, linkify: html && extensions, highlight });
  if (!extensions) parser.disable('table');
  const match = parser.linkify.match.bind(parser.linkify);
  parser.linkify.match = (text) => match(text)?.filter(({ raw }) => !BARE_NAME.test(raw)) ?? null;
  return [fragmentUrls(parser.render(markdown)), ...diagrams].flat();
}

function markedRenderings(markdown: string): Rendering[] {
  const diagrams: FoundUrl[][] = [];
  const unescaped: FoundUrl[] = [];
  // Apps that draw marked's tokens themselves leave a backslash unescaped, and a browser ends the host there.
  const note = ({ type, href }: Tokens.Image | Tokens.Link): false => {
    if (parseUrl(href)?.host !== parseUrl(href.replaceAll('\\', '%5C'))?.host)
      unescaped.push({ url: href, channel: type, line: 1, isUnlikely: true });
    return false;
  };
  const code = ({ text, lang }: Tokens.Code): false => {
    if (isMermaid(lang)) diagrams.push(mermaidUrls(text, 1));
    return false;
  };
  // A hook that returns false leaves the rendering to marked.
  const html = new Marked({ renderer: { image: note, link: note, code } }).parse(markdown, { async: false });
  return [[fragmentUrls(html), ...diagrams].flat(), unescaped];
}

/** Rendered HTML has lost the source's lines, so each URL gets the line that spells the most of its start. */
function withSourceLines(rendering: Rendering, markdown: string): Rendering {
  let position = 0;
  let line = 1;
  let credit = markdown.length * MAX_PASSES;
  return rendering.map((found) => {
    const address = found.url.replace(/^(?:https?:\/\/|mailto:)/i, '').slice(0, MAX_CLUE);
    for (let length = address.length; length >= Math.min(MIN_CLUE, address.length || 1); length >>= 1) {
      if (credit < 0) break;
      const clue = address.slice(0, length);
      const ahead = markdown.indexOf(clue, position + 1);
      const index = ahead < 0 ? markdown.lastIndexOf(clue, position) : ahead;
      credit -= ahead < 0 ? markdown.length : ahead - position;
      if (index < 0) continue;
      line += lineBreaksIn(markdown.slice(position, index)) - lineBreaksIn(markdown.slice(index, position));
      position = index;
      break;
    }
    return { ...found, line };
  });
}

/**
 * What each common renderer would load or link. They disagree on many details, so each is run. The first
 * rendering has exact lines.
 */
export function markdownRenderings(text: string): Rendering[] {
  const markdown = text.replace(/\r\n?/g, '\n');
  // For its check of the nesting.
  markdownBlocks(markdown);
  const others = [
    markdownItUrls(markdown, {}),
    // A renderer that escapes HTML still shows a markdown image that stands inside a tag or a comment.
    markdown.includes('<') ? markdownItUrls(markdown, { html: false }) : [],
    // Without tables, a "|" does not cut an image in two.
    markdown.includes('|') ? markdownItUrls(markdown, { extensions: false }) : [],
    ...markedRenderings(markdown),
  ];
  return [remarkUrls(markdown), ...others.map((rendering) => withSourceLines(rendering, markdown))];
}
