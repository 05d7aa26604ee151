import type { Channel } from '../../engine/request';

/** A URL that a document would load, or that it offers as a link. */
export interface FoundUrl {
  url: string;
  channel: Channel;
  /** Counts from 1. */
  line: number;
}

export function lineBreaksIn(text: string): number {
  return text.split('\n').length - 1;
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
