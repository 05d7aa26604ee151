import type { Span } from '../detector-api';

const URL_IN_TEXT = /https?:(?:\\?\/){2}(?:[^\s<>"`\\，。]|\\[/u]){1,8192}/gi;

/** A URL as it stands in a text, with each address that it may be meant as. */
export interface WrittenUrl extends Span {
  hostname: string;
  hrefs: string[];
}

/** The URLs in prose, Markdown, HTML or JSON. Where punctuation follows one, each reading is given. */
export function writtenUrls(text: string): WrittenUrl[] {
  if (!text.includes('http')) return [];
  return [...text.matchAll(URL_IN_TEXT)].flatMap(({ 0: written, index: start }): WrittenUrl[] => {
    let url = written.replaceAll('\\/', '/').replace(/\\u0026|&amp;/gi, '&');
    const readings = [url];
    while (readings.length < 5 && /[.,;:!?)\]}'*_]$/.test(url)) {
      url = url.slice(0, -1);
      readings.push(url);
    }
    const parsed = readings.filter((each) => URL.canParse(each)).map((each) => new URL(each));
    const hostname = parsed.at(-1)?.hostname;
    return hostname
      ? [{ start, end: start + written.length, hostname, hrefs: parsed.map(({ href }) => href) }]
      : [];
  });
}
