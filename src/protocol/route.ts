import type * as v from 'valibot';

/**
 * One message to the background. `from` says who may send it: `ui` is the extension's own pages, and
 * `content` a content script, which the page may have fooled and which therefore edits nothing, and approves
 * only a clean link.
 */
export interface Route<Schema extends v.GenericSchema = v.GenericSchema, Output = unknown> {
  name: string;
  from: 'ui' | 'content';
  input: Schema;
  /** Never set: it only carries the type of the reply. */
  output?: Output;
}

export type Reply<Output> = { ok: true; value: Output } | { ok: false; error: string };

export function returns<Output>(): Output | undefined {
  return undefined;
}

export function route<Schema extends v.GenericSchema, Output = void>(
  from: Route['from'],
  name: string,
  input: Schema,
  output?: Output,
): Route<Schema, Output> {
  return { name, from, input, output };
}
