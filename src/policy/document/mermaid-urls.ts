import { cssUrls } from './css-urls';
import { type FoundUrl, matchUrls } from './found-url';
import { htmlUrls } from './html-urls';

export function isMermaid(language: string | null | undefined): boolean {
  return /^\s*mermaid\b/i.test(language ?? '');
}

/** A diagram's labels hold HTML or markdown, its styles hold CSS, and its nodes may be images or links. */
export function mermaidUrls(diagram: string, line: number): FoundUrl[] {
  const text = diagram.replace(/(?<!&)#(\w+);/g, (_, name: string) =>
    /^\d+$/.test(name) ? `&#${name};` : `&${name};`,
  );
  return [
    htmlUrls(text.replaceAll('\\"', '"'), line),
    matchUrls(text, /!\[[^\]\n]{0,500}\]\(<?([^\s)>]+)|\bimg"?\s*:\s*["']([^"'\n]+)/g, 'image', line),
    matchUrls(text, /\b(?:click|link) \S+ (?:href )?"([^"\n]+)"/g, 'link', line),
    matchUrls(text, /(url\([^)\n]+\)?)/gi, 'image', line).flatMap((css) => cssUrls(css.url, css.line)),
  ].flat();
}
