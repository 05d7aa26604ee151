import * as v from 'valibot';

/** Parses `input`, or throws an error that names the first field at fault. It never repeats a value. */
export function parseOrExplain<Schema extends v.GenericSchema>(
  schema: Schema,
  input: unknown,
): v.InferOutput<Schema> {
  const result = v.safeParse(schema, input, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const path = v.getDotPath(issue);
  const cause = issue.message.startsWith('Invalid')
    ? issue.input === undefined && path
      ? 'is missing'
      : issue.expected === 'never'
        ? 'is not a known field'
        : `should be ${issue.expected ?? `a valid ${issue.type}`}`
    : issue.message;
  if (cause === issue.message) throw new Error(path ? `${path}: ${cause}` : cause);
  throw new Error(`${path ? `"${path}"` : 'the input'} ${cause}`);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
