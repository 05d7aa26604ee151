import MarkdownIt from 'markdown-it';
import { cssUrls } from './css-urls';
import { type FoundUrl, lineBreaksIn, matchUrls } from './found-url';
import { htmlUrls } from './html-urls';

function parserWith(html: boolean): MarkdownIt {
  const parser = new MarkdownIt({ html, linkify: html });
  // Other renderers neither refuse nor rewrite what this one would.
  parser.validateLink = () => true;
  parser.normalizeLink = (url) => url;
  parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });
  return parser;
}

/** A diagram's labels hold HTML or markdown, its styles hold CSS, and its nodes may be images or links. */
function mermaidUrls(diagram: string, line: number): FoundUrl[] {
  const text = diagram.replace(/(?<!&)#(\w+);/g, (_, name: string) =>
    /^\d+$/.test(name) ? `&#${name};` : `&${name};`,
  );
  return [
    htmlUrls(text.replaceAll('\\"', '"'), line),
    matchUrls(text, /!\[[^\]\n]{0,500}\]\(<?([^\s)>]+)|\bimg"?\s*:\s*["']([^"'\n]+)/g, 'image', line),
    matchUrls(text, /\b(?:click|link) \S+ (?:href )?"([^"\n]+)"/g, 'link', line),
    matchUrls(text, /(url\([^)\n]{1,65536}\))/gi, 'image', line).flatMap((css) => cssUrls(css.url, css.line)),
  ].flat();
}

function renderedUrls(markdown: string, html: boolean): FoundUrl[] {
  const found: FoundUrl[][] = [];
  // Raw HTML is parsed as one document, since a tag may open in one piece and close in another. It is padded
  // with line breaks so that its lines are those of the source.
  let raw = '';
  let rawLine = 1;
  let line = 1;
  const addRaw = (text: string): void => {
    raw += '\n'.repeat(Math.max(0, line - rawLine)) + text;
    rawLine = Math.max(line, rawLine) + lineBreaksIn(text);
  };
  for (const block of parserWith(html).parse(markdown, {})) {
    if (block.map) line = block.map[0] + 1;
    if (block.type === 'html_block') addRaw(block.content);
    if (block.type === 'fence' && /^\s*mermaid\b/i.test(block.info))
      found.push(mermaidUrls(block.content, line + 1));
    let inRawText = false;
    for (const token of block.children ?? []) {
      if (token.type === 'image') found.push([{ url: token.attrGet('src') ?? '', channel: 'image', line }]);
      if (token.type === 'link_open' && !inRawText)
        found.push([{ url: token.attrGet('href') ?? '', channel: 'link', line }]);
      if (token.type === 'html_inline') inRawText = /^<(?:style|script)\b/i.test(token.content);
      if (token.type === 'html_inline' || (inRawText && token.type === 'text')) addRaw(token.content);
      line += token.type.endsWith('break') ? 1 : lineBreaksIn(token.content);
    }
  }
  return [...found, htmlUrls(raw)].flat();
}

/** The URLs that any common renderer would load or link, whether it allows raw HTML or not. */
export function markdownUrls(markdown: string): FoundUrl[] {
  // A renderer that escapes HTML still shows a markdown image that stands inside a tag or a comment.
  const withoutHtml = markdown.includes('<') ? renderedUrls(markdown, false) : [];
  return [...renderedUrls(markdown, true), ...withoutHtml];
}
