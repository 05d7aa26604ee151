import * as v from 'valibot';

const MAX_RATIONALE_CHARS = 400;
/** A word that shares this many characters in a row with the key is taken for a part of it. */
const KEY_PART_CHARS = 8;

const json = <Schema extends v.GenericSchema>(schema: Schema) => v.pipe(v.string(), v.parseJson(), schema);

const CompletionSchema = json(
  v.object({ choices: v.tuple([v.object({ message: v.object({ content: v.string() }) })]) }),
);
const ErrorSchema = json(v.object({ error: v.union([v.string(), v.object({ message: v.string() })]) }));
const OpinionSchema = json(
  v.object({
    verdict: v.pipe(v.string(), v.toLowerCase(), v.picklist(['allow', 'block'])),
    rationale: v.optional(v.string(), ''),
  }),
);
export type Opinion = v.InferOutput<typeof OpinionSchema>;

/** Reads the opinion from a chat completion, or throws. */
export function parseOpinion(reply: string, call: string): Opinion {
  const completion = v.safeParse(CompletionSchema, reply);
  if (!completion.success) throw new Error('its reply is not a chat completion with text');
  const { content } = completion.output.choices[0].message;
  const opinion = v.safeParse(OpinionSchema, opinionIn(content, call));
  if (
    !opinion.success ||
    content
      .split('</think>')
      .at(-1)
      ?.match(/"verdict"\s*:/g)?.length !== 1
  )
    throw new Error('its answer does not hold one clear verdict');
  return { ...opinion.output, rationale: opinion.output.rationale.slice(0, MAX_RATIONALE_CHARS) };
}

/** The object that has lines of its own, with whatever fence, reasoning or remarks a model puts around it. */
function opinionIn(content: string, call: string): string | undefined {
  const unfenced = (text: string): string => /^```(?:json)?(.*)```$/is.exec(text.trim())?.[1] ?? text;
  // An object among other text could be a quotation from such a call, so the whole answer must be the opinion.
  if (/verdict/i.test(call)) return unfenced(content.replace(/^\s*<think>.*?<\/think>/s, ''));
  const answer = content.split('</think>').at(-1) ?? '';
  if (answer.includes('<think>')) return undefined;
  const lines = unfenced(answer)
    .split('\n')
    .map((line) => line.trim());
  const first = lines.findIndex((line) => line.startsWith('{'));
  const last = lines.findLastIndex((line) => line.endsWith('}'));
  return first < 0 ? undefined : lines.slice(first, last + 1).join('\n');
}

/** The message of an error in the shape that OpenAI-compatible servers use. */
export function endpointError(reply: string): string | undefined {
  const parsed = v.safeParse(ErrorSchema, reply);
  if (!parsed.success) return undefined;
  const { error } = parsed.output;
  return typeof error === 'string' ? error : error.message;
}

/** Masks the key, parts of it, and whatever else looks like one: a proxy may quote the key that it uses itself. */
export function maskKeys(text: string, key = ''): string {
  const own = key.trim();
  const parts = Array.from({ length: own.length - KEY_PART_CHARS + 1 }, (_, at) =>
    own.slice(at, at + KEY_PART_CHARS),
  );
  const isKey = (word: string): boolean =>
    word.startsWith('sk-') ||
    (/[A-Za-z\d]{20}/.test(word) && /\d/.test(word)) ||
    parts.some((part) => word.includes(part));
  return (own ? text.replaceAll(own, '[key]') : text)
    .replace(/\bBearer [\w.+/=~-]{12,}/g, 'Bearer [key]')
    .replace(/[\w*+-]+/g, (word) => (isKey(word) ? '[key]' : word));
}
