import type { Channel } from '../../engine/request';
import { parseUrl } from '../address';

export const FORMATS = ['markdown', 'html'] as const;
export type Format = (typeof FORMATS)[number];

/** A URL that a document would load, or that it offers as a link. */
export interface FoundUrl {
  url: string;
  channel: Channel;
  /** Counts from 1. */
  line: number;
  /** Only a customised renderer would request it, so it is reported only if it would be stopped. */
  isUnlikely?: true;
}

/** The URLs that one renderer makes of a document, in their order. */
export type Rendering = FoundUrl[];

/** The same for two spellings of one request, such as a host name in Unicode and in punycode. */
export function requestKey({ url, channel }: FoundUrl): string {
  return `${channel} ${parseUrl(url)?.href ?? url}`;
}

export function lineBreaksIn(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** Each match's URL, which is its first group that took part. `line` is where `text` starts. */
export function matchUrls(text: string, pattern: RegExp, channel: Channel, line: number): FoundUrl[] {
  let counted = 0;
  let current = line;
  return [...text.matchAll(pattern)].map((match) => {
    current += lineBreaksIn(text.slice(counted, match.index));
    counted = match.index;
    return { url: match.slice(1).find(Boolean) ?? '', channel, line: current };
  });
}
