import { type CorpusUrl, readInputs } from './input-files';

export type { CorpusUrl };

/** The `{"url": …, "channel": "link" | "image"}` lines of these files. The URLs are never requested. */
export function readCorpus(files: readonly string[]): CorpusUrl[] {
  return readInputs(files).urls;
}
