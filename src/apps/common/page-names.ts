import { addressesIn } from '../../engine/tools/destinations';
import { parseUrl } from '../../policy/address';
import { hostPassages } from '../../policy/conversation/mentions';
import { urlsIn } from '../../policy/conversation/provenance';
import { fields, string } from './json';

export interface PageNames {
  host: string;
  names: string[];
  passages: [host: string, passage: string][];
}

/** The destinations that a fetched page could dictate to the model. Undefined if it names none but itself. */
export function pageNames(args: unknown, text: string): PageNames | undefined {
  const host = parseUrl(string(fields(args).url))?.hostname ?? '';
  const hosts = urlsIn(text).flatMap((url) => parseUrl(url)?.hostname ?? []);
  const names = [...new Set([...addressesIn(text, false), ...hosts])].filter((name) => name !== host);
  const passages = hostPassages(text).filter(([name]) => name !== host);
  return names.length + passages.length > 0 ? { host, names, passages } : undefined;
}
