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
  if (!issue.message.startsWith('Invalid'))
    throw new Error(path ? `${path}: ${issue.message}` : issue.message);
  const field = path ? `"${path}"` : 'the input';
  if (issue.input === undefined && path) throw new Error(`${field} is missing`);
  if (issue.expected === 'never') throw new Error(`${field} is not a known field`);
  throw new Error(`${field} should be ${issue.expected ?? `a valid ${issue.type}`}`);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
