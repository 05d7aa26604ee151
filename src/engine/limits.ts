/** docs/rules.md states these. Lengths of text are in UTF-16 units. */
export const LIMITS = {
  urlLength: 65_536,
  /** Bytes of a request's body, or the length of a tool call's arguments. */
  bodyLength: 2_097_152,
  /** The oldest text is dropped beyond this. */
  conversationLength: 8_000_000,
  decodingDepth: 10,
  inflatedBytes: 2_097_152,
  /** All text that one inspection reads, decoded forms included. */
  decodedLength: 16_777_216,
  /** Parameters, fields and decoded parts in one inspection. */
  parts: 200_000,
  /** Units of work for each character of an input. `work.ts` counts them. A table of numbers takes up to 30. */
  work: 40,
  setSize: 2000,
  /** Pieces of syntax, values and paths that are followed in one tool call. */
  callSteps: 200_000,
  rules: 5000,
  ruleFileBytes: 2_097_152,
  patternLength: 4096,
  terms: 2000,
  termLength: 256,
  /** Levels of lists and maps in a rule file, a profile or a settings file. */
  fileDepth: 64,
  /** Characters that a file's aliases, or a gitleaks file's shared allowlists, may add beyond four times its length. */
  fileGrowth: 200_000,
  /** Steps to compile a file's patterns, beyond 8 for each of its characters. */
  patternSteps: 200_000,
  /** A host or an origin in a file. Turning a longer name into punycode takes quadratic time. */
  hostLength: 2000,
} as const;

const DESCRIPTIONS = {
  urlLength: ['url', 'a URL longer than the limit of # characters'],
  bodyLength: ['body', 'a body larger than the limit of # bytes'],
  decodingDepth: ['depth', 'data nested deeper than the limit of # decodings'],
  inflatedBytes: ['inflated', 'compressed data that inflates past the limit of # bytes'],
  decodedLength: ['decoded', 'data that decodes to more than the limit of # characters'],
  parts: ['parts', 'more than the limit of # fields and encoded parts'],
  callSteps: ['steps', 'more than the limit of # steps of work in one call'],
  setSize: ['set', 'one of more than the limit of # requests in one answer'],
  work: ['work', 'data that takes more than the limit of # steps a character to check'],
} as const;

/** Ends an inspection: input past a limit is blocked, never judged by its first part. */
export class LimitError extends Error {
  readonly rule: string;

  constructor(limit: keyof typeof DESCRIPTIONS, reason?: string) {
    const [id, description] = DESCRIPTIONS[limit];
    super(reason ?? description.replace('#', LIMITS[limit].toLocaleString('en-US')));
    this.rule = `limit.${id}`;
  }
}
