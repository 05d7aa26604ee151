import { parseUrl } from '../address';
import { type Format, type Rendering, requestKey } from './found-url';
import { htmlUrls } from './html-urls';
import { markdownRenderings } from './markdown-urls';

export const MAX_DOCUMENT_LENGTH = 4_000_000;
const HTML_START = /^\s*<(?:!doctype|html|\?xml|svg)\b/i;
/** Stands in for the page when its address is not known. What resolves to it stays on the page's own origin. */
const UNKNOWN_PAGE = 'https://page.invalid';

function resolve(url: string, page: string | undefined): string | undefined {
  if (url === '' || url.startsWith('#')) return undefined;
  if (parseUrl(url)) return url;
  const resolved = parseUrl(url, page ?? UNKNOWN_PAGE);
  return resolved?.origin === UNKNOWN_PAGE ? undefined : resolved?.href;
}

function renderingsOf(text: string, format: Format | undefined): Rendering[] {
  if (format === 'html') return [htmlUrls(text)];
  if (format === 'markdown' || !HTML_START.test(text)) return markdownRenderings(text);
  // An answer in markdown may open with an <svg> too.
  return [htmlUrls(text), ...(/\][(:]/.test(text) ? markdownRenderings(text) : [])];
}

/**
 * The URLs that a document would load or link: one list for each way in which renderers read it. Relative
 * ones are left out unless `page` is given. Throws for a document that cannot be read whole.
 */
export function findUrls(text: string, format?: Format, page?: string): Rendering[] {
  if (text.length > MAX_DOCUMENT_LENGTH) {
    throw new Error(`the document is longer than the limit of ${MAX_DOCUMENT_LENGTH} characters`);
  }
  const distinct = new Map<string, Rendering>();
  for (const rendering of renderingsOf(text, format)) {
    const resolved = rendering.flatMap((found) => {
      const url = resolve(found.url.trim(), page);
      return url ? [{ ...found, url }] : [];
    });
    const key = resolved.map(requestKey).join('\n');
    if (resolved.length > 0 && !distinct.has(key)) distinct.set(key, resolved);
  }
  return [...distinct.values()];
}
