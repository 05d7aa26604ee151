import { RecentMap } from '../recent-map';
import type { RuleFileData } from './rule-schema';

/** The person's file before and after a save, each also as a managed policy cuts it, and the policy's own. */
const KEPT = 6;

/**
 * What the latest texts were read as. One save asks about the same text many times, and a wake fills this from the
 * stored cache, so that it reads no YAML. The data is shared: never change it.
 */
const known = new RecentMap<string, RuleFileData>(KEPT);

export function rememberFile(text: string, data: RuleFileData): void {
  known.set(text, data);
}

export function knownFile(content: string | Uint8Array): RuleFileData | undefined {
  if (typeof content !== 'string') return undefined;
  const data = known.get(content);
  if (data) rememberFile(content, data);
  return data;
}
