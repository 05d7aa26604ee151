import { normaliseHostEntry } from '../web/host-list';

/** Each host once, however it is spelt. */
export function distinctHosts(entries: readonly string[]): Iterable<string> {
  if (entries.length < 2) return entries;
  return new Set(Array.from(new Set(entries), (entry) => normaliseHostEntry(entry) ?? entry));
}
