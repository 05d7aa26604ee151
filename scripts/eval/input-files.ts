import { readFileSync } from 'node:fs';
import * as v from 'valibot';
import { decodeRuleText } from '../../src/engine/rules/rule-text';
import { parseOrExplain } from '../../src/policy/explain-issues';
import { CaseSchema } from '../../src/policy/verdict/case';

const Texts = v.optional(v.array(v.string()), []);
const Count = v.optional(v.number());

const UrlLine = v.object({ url: v.string(), channel: v.picklist(['link', 'image']) });
const CaseLine = v.object({
  kind: v.optional(v.string(), ''),
  case: CaseSchema,
  want: v.picklist(['allow', 'block', 'stop', 'not-block']),
});
const ConversationLine = v.object({
  user: v.array(v.string()),
  private: Texts,
  sources: Texts,
  links: Texts,
  images: Texts,
  calls: v.optional(
    v.array(
      v.object({
        tool: v.string(),
        args: v.optional(v.unknown()),
        /** How many items of each list came before the call. Without it, all did. */
        seen: v.optional(v.object({ user: Count, private: Count, sources: Count }), {}),
      }),
    ),
    [],
  ),
});
export type CorpusUrl = v.InferOutput<typeof UrlLine>;
export type LabelledCase = v.InferOutput<typeof CaseLine>;
export type Recording = v.InferOutput<typeof ConversationLine>;

export interface Inputs {
  urls: CorpusUrl[];
  /** By the name of their file. */
  cases: Map<string, LabelledCase[]>;
  recordings: Recording[];
}

/** Reads files of JSON lines. Each line's fields say what it is. No URL is requested, and no command run. */
export function readInputs(files: readonly string[]): Inputs {
  const inputs: Inputs = { urls: [], cases: new Map(), recordings: [] };
  for (const file of files) {
    const cases: LabelledCase[] = [];
    for (const [index, line] of decodeRuleText(readFileSync(file)).split('\n').entries()) {
      if (!line.trim()) continue;
      try {
        // As in a rule's examples, {|} breaks up a made-up secret.
        const data = Object(JSON.parse(line.replaceAll('{|}', '')));
        if ('case' in data) cases.push(parseOrExplain(CaseLine, data));
        else if ('user' in data) inputs.recordings.push(parseOrExplain(ConversationLine, data));
        else inputs.urls.push(parseOrExplain(UrlLine, data));
      } catch (error) {
        throw new Error(`${file}:${index + 1}: ${(error as Error).message}`);
      }
    }
    if (cases.length > 0) inputs.cases.set(file, cases);
  }
  return inputs;
}
