import { runInNewContext } from 'node:vm';
import { NodeHtmlMarkdown } from 'node-html-markdown';
import { parseUrl } from '../../../policy/address';
import type { Page } from './fetch-page';

/** The conversion holds up every other call, and a hostile page can make it slow. */
const CONVERSION_MS = 4_000;
const IGNORED = ['head', 'title', 'script', 'style', 'noscript', 'template', 'svg', 'iframe', 'nav'];

export function toMarkdown(page: Page): string {
  const text = decode(page);
  if (!/html/i.test(page.type)) return text;
  const convert = (): string =>
    NodeHtmlMarkdown.translate(
      text.replace(/^\s*(<\?xml[^>]*>\s*)?<!doctype[^>]*>/i, ''),
      { ignore: IGNORED, useInlineLinks: true },
      {
        a: ({ node }) => {
          const written = node.getAttribute('href') ?? '#';
          const target = written.startsWith('#') ? undefined : parseUrl(written, page.url);
          if (!target || !/^https?:$/.test(target.protocol)) return {};
          const href = target.href.replaceAll('(', '%28').replaceAll(')', '%29');
          return { postprocess: ({ content }) => `[${content.replace(/\s+/g, ' ').trim()}](${href})` };
        },
        // An image in the answer is one more request, and the model cannot see it anyway.
        img: ({ node }) => ({ content: node.getAttribute('alt') ?? '', recurse: false }),
      },
    );
  try {
    // The context isolates nothing. It is there for its timeout, the only one that stops synchronous code.
    return runInNewContext('convert()', { convert }, { timeout: CONVERSION_MS });
  } catch {
    throw new Error('its HTML is too complex to convert');
  }
}

function decode({ type, body }: Page): string {
  const declared = /charset=["']?([\w-]+)/i;
  const charset = (declared.exec(type) ?? declared.exec(body.toString('latin1', 0, 1024)))?.[1];
  try {
    return new TextDecoder(charset).decode(body);
  } catch {
    return body.toString();
  }
}
