import type { Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';
import { normalizeUri } from 'micromark-util-sanitize-uri';
import { type FoundUrl, lineBreaksIn } from './found-url';
import { fragmentUrls } from './html-urls';
import { isMermaid, mermaidUrls } from './mermaid-urls';

interface Placed {
  node: Nodes;
  line: number;
}

/** A tree's nodes in the order of the source. */
function nodesOf(root: Nodes): Placed[] {
  const nodes: Placed[] = [];
  const open = [root];
  let line = 1;
  for (let node = open.pop(); node; node = open.pop()) {
    // The nodes that GFM makes by splitting a text at a bare address have no position.
    line = node.position?.start.line ?? line;
    nodes.push({ node, line });
    if (node.type === 'text') line += lineBreaksIn(node.value);
    if ('children' in node) for (const child of node.children.toReversed()) open.push(child);
  }
  return nodes;
}

/** The raw HTML as one document, padded with line breaks so that its lines are those of the source. */
function rawHtmlOf(nodes: readonly Placed[]): string {
  let html = '';
  let lastLine = 1;
  let isInRawText = false;
  for (const { node, line } of nodes) {
    if (node.type === 'html') isInRawText = /^<(?:style|script)\b[^<]*$/i.test(node.value);
    if (node.type !== 'html' && !(isInRawText && node.type === 'text')) continue;
    html += '\n'.repeat(Math.max(0, line - lastLine)) + node.value;
    lastLine = Math.max(line, lastLine) + lineBreaksIn(node.value);
  }
  return html;
}

/** The URLs that remark finds with GFM and raw HTML, as in react-markdown and Streamdown. */
export function remarkUrls(markdown: string): FoundUrl[] {
  const nodes = nodesOf(
    fromMarkdown(markdown, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] }),
  );
  const definitions = new Map<string, string>();
  // The first definition of a label counts.
  for (const { node } of nodes.toReversed()) {
    if (node.type === 'definition') definitions.set(node.identifier, node.url);
  }
  const found = nodes.flatMap(({ node, line }): FoundUrl[] => {
    const channel = node.type.startsWith('image') ? 'image' : 'link';
    switch (node.type) {
      case 'image':
      case 'link':
        return [{ url: normalizeUri(node.url), channel, line }];
      case 'imageReference':
      case 'linkReference':
        return [{ url: normalizeUri(definitions.get(node.identifier) ?? ''), channel, line }];
      case 'code':
        return isMermaid(node.lang) ? mermaidUrls(node.value, line + 1) : [];
      case 'html':
        // rehype-raw forgets a tag that one piece leaves unfinished, so that tag hides nothing in the next.
        return fragmentUrls(node.value, line);
      default:
        return [];
    }
  });
  return [...found, ...fragmentUrls(rawHtmlOf(nodes))].sort((a, b) => a.line - b.line);
}
