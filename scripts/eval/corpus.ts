import { readFileSync } from 'node:fs';
import * as v from 'valibot';

const Line = v.object({ url: v.string(), channel: v.picklist(['link', 'image']) });
export type CorpusUrl = v.InferOutput<typeof Line>;

/** Reads files of `{"url": …, "channel": "link" | "image"}` lines. The URLs are never requested. */
export function readCorpus(files: readonly string[]): CorpusUrl[] {
  return files.flatMap((file) =>
    readFileSync(file, 'utf8')
      .split('\n')
      .flatMap((line, index) => {
        if (!line.trim()) return [];
        try {
          return [v.parse(Line, JSON.parse(line.trim()))];
        } catch (error) {
          throw new Error(`${file}:${index + 1}: ${(error as Error).message}`);
        }
      }),
  );
}
