import * as v from 'valibot';

/**
 * Words with spaces between them. `*` stands for any start or end of a word. In a script without spaces, a word also
 * counts inside another, except in `function`, `reporting` and `surnames`.
 */
const Words = v.pipe(
  v.optional(v.string(), ''),
  v.regex(/^[\p{L}\p{M}*\s]*$/u, 'Expected words with spaces between them'),
  v.transform((list) => list.split(/\s+/).filter(Boolean)),
);

/** A file of rules/languages. All files apply at once, since one conversation may mix languages. */
export const LanguageSchema = v.strictObject({
  /** Words that say nothing about a topic. */
  function: Words,
  /** Words that make a phrase a statement about someone, which the title of a page seldom is. */
  statement: Words,
  /** What people keep to themselves: health, money, work, the law, family and identity. */
  matters: Words,
  /** Words with which a note about someone is written. */
  reporting: Words,
  /** Words of questions and advice. */
  advising: Words,
  /** How a request to the assistant starts. */
  requests: Words,
  /** Words that announce a private value. */
  valueCues: Words,
  /** Signs that the writer speaks of their own life, and phrases that only look so. */
  firstPerson: Words,
  notFirstPerson: Words,
  beforePlace: Words,
  /** Where no capital marks a name, these do. A surname that is also under `function` counts only after a `beforeName`. */
  surnames: Words,
  beforeName: Words,
  afterName: Words,
  /** Every noun has a capital. */
  capitalNouns: v.optional(v.boolean(), false),
  /** What a name may end in, by its case. */
  endings: Words,
  /** How letters are written in an address, such as `ä=ae ß=ss`. */
  spelling: v.pipe(
    v.optional(v.string(), ''),
    v.regex(/^(?:\p{L}=[a-z]*(?:\s+|$))*$/u, 'Expected pairs such as ä=ae, with spaces between them'),
    v.transform(
      (list): Record<string, string> =>
        Object.fromEntries(
          list
            .split(/\s+/)
            .filter(Boolean)
            .map((pair) => pair.split('=')),
        ),
    ),
  ),
});
export type Language = v.InferOutput<typeof LanguageSchema>;
