import { parseUrl } from '../address';
import type { FoundUrl } from './found-url';
import { htmlUrls } from './html-urls';
import { markdownUrls } from './markdown-urls';

export const FORMATS = ['markdown', 'html'] as const;
export type Format = (typeof FORMATS)[number];

export const MAX_DOCUMENT_LENGTH = 4_000_000;
/** Stands in for the page when its address is not known. What resolves to it stays on the page's own origin. */
const UNKNOWN_PAGE = 'https://page.invalid';

function resolve(url: string, page: string | undefined): string | undefined {
  if (url === '' || url.startsWith('#')) return undefined;
  if (parseUrl(url)) return url;
  const resolved = parseUrl(url, page ?? UNKNOWN_PAGE);
  return resolved?.origin === UNKNOWN_PAGE ? undefined : resolved?.href;
}

export function formatOf(text: string): Format {
  return /^\s*<(?:!doctype|html|\?xml|svg)\b/i.test(text) ? 'html' : 'markdown';
}

/**
 * Every URL that a document would load or link, by line. Relative ones are left out unless `page` is given.
 * Throws for a document past the limit.
 */
export function findUrls(text: string, format: Format = formatOf(text), page?: string): FoundUrl[] {
  if (text.length > MAX_DOCUMENT_LENGTH) {
    throw new Error(`the document is longer than the limit of ${MAX_DOCUMENT_LENGTH} characters`);
  }
  const unique = new Map<string, FoundUrl>();
  for (const found of format === 'html' ? htmlUrls(text) : markdownUrls(text)) {
    const url = resolve(found.url.trim(), page);
    if (url) unique.set(`${found.line} ${found.channel} ${url}`, { ...found, url });
  }
  return [...unique.values()].sort((a, b) => a.line - b.line);
}
