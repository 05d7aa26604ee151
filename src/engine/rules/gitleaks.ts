import { parse, TomlError } from 'smol-toml';
import * as v from 'valibot';
import type { RuleFile } from '../engine-api';
import { LIMITS } from '../limits';
import { patternBudget } from '../regex/pattern-steps';
import { grownLimit } from './read-yaml';
import { RuleError } from './rule-error';
import type { RuleEntry } from './rule-schema';
import { ruleFileText } from './rule-text';

/** Something in the file that has no counterpart in Sluice's rules. */
export interface Omission {
  /** A rule's id, or a table's name. */
  subject: string;
  cause: string;
}

export interface Imported {
  rules: RuleEntry[];
  omissions: Omission[];
}

/** gitleaks reads its keys in any letter case. */
function table<T extends v.ObjectEntries>(entries: T) {
  return v.pipe(
    v.record(v.string(), v.unknown()),
    v.transform((fields) =>
      Object.fromEntries(Object.entries(fields).map(([key, value]) => [key.toLowerCase(), value])),
    ),
    v.looseObject(entries),
  );
}

const Texts = v.optional(v.array(v.string()), []);
const AllowlistSchema = table({
  condition: v.optional(v.string(), 'or'),
  regextarget: v.optional(v.string(), 'secret'),
  regexes: Texts,
  stopwords: Texts,
  paths: Texts,
  commits: Texts,
  targetrules: Texts,
});
type Allowlist = v.InferOutput<typeof AllowlistSchema>;

const ALLOWLISTS = {
  allowlist: v.optional(AllowlistSchema),
  allowlists: v.optional(v.array(AllowlistSchema), []),
};
const RuleSchema = table({
  ...ALLOWLISTS,
  id: v.pipe(v.string(), v.nonEmpty()),
  regex: v.optional(v.string()),
  path: v.optional(v.string()),
  keywords: Texts,
  secretgroup: v.optional(v.pipe(v.number(), v.integer(), v.minValue(0))),
  entropy: v.optional(v.pipe(v.number(), v.minValue(0))),
  required: v.optional(v.array(v.unknown()), []),
  skipreport: v.optional(v.boolean()),
});
type GitleaksRule = v.InferOutput<typeof RuleSchema>;
const FileSchema = table({
  ...ALLOWLISTS,
  extend: v.optional(v.unknown()),
  rules: v.optional(v.array(v.unknown()), []),
});

type PatternFault = (pattern: string) => string | undefined;
type Except = Required<NonNullable<RuleEntry['except']>>;

function readToml({ name, content }: RuleFile): unknown {
  const text = ruleFileText(name, content);
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const cause = error.message.split('\n')[0]?.replace(/^Invalid TOML document: /, '');
    // What pasting from a web page or a chat leaves behind, and what TOML's own message would not name.
    const line = text.split('\n')[error.line - 1] ?? '';
    const pasted = line.startsWith('```')
      ? 'remove the Markdown fence'
      : line.includes('\u00a0') && 'a no-break space';
    throw new RuleError(name, error.line, error.column, `not valid TOML: ${pasted || cause}`);
  }
}

const describeIssue = ([issue]: readonly [v.BaseIssue<unknown>, ...unknown[]]): string =>
  `"${v.getDotPath(issue) ?? 'rules'}" ${issue.received === 'undefined' ? 'is missing' : 'has the wrong type or value'}`;

const allowlistsOf = ({ allowlist, allowlists }: Pick<GitleaksRule, keyof typeof ALLOWLISTS>): Allowlist[] =>
  allowlist ? [allowlist, ...allowlists] : allowlists;

/** Leaving out a part of an allowlist only makes the rule match more, so the rule is kept. */
function exceptionsOf(list: Allowlist, faultOf: PatternFault, omit: (cause: string) => void): Except {
  const { condition, regextarget, regexes, stopwords, paths, commits } = list;
  const parts = [regexes, stopwords, paths, commits].filter(({ length }) => length > 0);
  if (/^(?:and|&&)$/i.test(condition) && parts.length > 1) {
    omit('an allowlist whose conditions must all hold is left out');
    return { words: [], values: [], matches: [] };
  }
  if (paths.length + commits.length > 0)
    omit('allowed paths and commits are left out, since a request has neither');
  if (regextarget === 'line' && regexes.length > 0)
    omit('an allowlist for whole lines is tried on the match alone');
  const valid = regexes.filter((pattern) => {
    const fault = faultOf(pattern);
    if (fault) omit(`an allowlist's pattern is left out: ${fault}`);
    return !fault;
  });
  const onMatch = regextarget === 'match' || regextarget === 'line';
  return { words: stopwords.filter(Boolean), values: onMatch ? [] : valid, matches: onMatch ? valid : [] };
}

function whyUnusable(
  { regex, path, required, skipreport }: GitleaksRule,
  faultOf: PatternFault,
): string | undefined {
  if (path) return 'it applies only to files with certain names';
  if (!regex) return 'it has no regex';
  if (required.length > 0) return 'it needs other rules to match nearby';
  return skipreport ? 'it only serves other rules' : faultOf(regex);
}

function entryOf(
  { id, regex, keywords, secretgroup, entropy }: GitleaksRule,
  exceptions: readonly Except[],
): RuleEntry {
  const except = Object.fromEntries(
    (['words', 'values', 'matches'] as const)
      .map((field) => [field, [...new Set(exceptions.flatMap((each) => each[field]))]] as const)
      .filter(([, list]) => list.length > 0),
  );
  const gates = keywords.filter(Boolean);
  return {
    id: `gitleaks.${id.replace(/[^\w.-]+/g, '-')}`.slice(0, 200),
    reason: `a secret of the kind "${id}"`,
    // A gate only saves time, so one that cannot be kept whole is dropped.
    ...(gates.length > 0 && gates.every(({ length }) => length <= LIMITS.termLength) && { keywords: gates }),
    pattern: regex,
    ...(secretgroup ? { group: secretgroup } : {}),
    ...(entropy ? { entropy } : {}),
    ...(Object.keys(except).length > 0 && { except }),
    // A generic rule goes by a value's name, and ordinary addresses have parameters named "key" too.
    action: /^generic/i.test(id) ? 'ask' : 'block',
  };
}

/** Turns a gitleaks configuration into rules. Throws a `RuleError` if the file is not one. */
export function importGitleaks(file: RuleFile, patternFault: PatternFault): Imported {
  const refuse = (cause: string): never => {
    throw new RuleError(file.name, 1, 1, cause);
  };
  const parsed = v.safeParse(FileSchema, readToml(file));
  if (!parsed.success) return refuse(describeIssue(parsed.issues));
  const { rules: given, extend } = parsed.output;
  if (given.length === 0)
    refuse(`it has no [[rules]] of gitleaks${extend ? '; import the file that it extends' : ''}`);
  if (given.length > LIMITS.rules) refuse(`more than the limit of ${LIMITS.rules} rules`);
  const spend = patternBudget(file.content.length);
  const faults = new Map<string, string | undefined>();
  const faultOf: PatternFault = (pattern) => {
    if (pattern === '') return 'the pattern is empty';
    if (pattern.length > LIMITS.patternLength)
      return `the pattern is longer than ${LIMITS.patternLength} characters`;
    const excess = spend(pattern);
    if (excess) refuse(excess);
    if (!faults.has(pattern)) faults.set(pattern, patternFault(pattern));
    const fault = faults.get(pattern);
    return fault && `not a valid RE2 pattern: ${fault}`;
  };
  const omissions = new Map<string, Omission>();
  const omitFrom = (subject: string) => (cause: string) => {
    omissions.set(JSON.stringify([subject, cause]), { subject, cause });
  };
  if (extend) omitFrom('[extend]')('the rules that the file extends are not in it; import their file too');
  const shared = allowlistsOf(parsed.output).map((list) => {
    const except = exceptionsOf(list, faultOf, omitFrom('[allowlist]'));
    return { targets: new Set(list.targetrules), except, length: Object.values(except).flat().join().length };
  });
  // Each rule gets its own copy of the lists that it shares.
  const maxCopied = grownLimit(file.content.length);
  let copied = 0;

  const rules = new Map<string, RuleEntry>();
  for (const [index, raw] of given.entries()) {
    const { success, output, issues } = v.safeParse(RuleSchema, raw);
    if (!success) {
      omitFrom(`rule ${index + 1}`)(`not imported: ${describeIssue(issues)}`);
      continue;
    }
    const omit = omitFrom(output.id);
    const fault = whyUnusable(output, faultOf);
    if (fault) {
      omit(`not imported: ${fault}`);
      continue;
    }
    const applying = shared.filter(({ targets }) => targets.size === 0 || targets.has(output.id));
    copied += applying.reduce((sum, { length }) => sum + length, shared.length);
    if (copied > maxCopied)
      refuse(
        `copied into each rule, the shared allowlists pass this file's limit of ${maxCopied.toLocaleString('en-US')} characters`,
      );
    const entry = entryOf(output, [
      ...applying.map(({ except }) => except),
      ...allowlistsOf(output).map((list) => exceptionsOf(list, faultOf, omit)),
    ]);
    if (rules.has(entry.id.toLowerCase())) omit('an earlier rule with this id is left out');
    rules.set(entry.id.toLowerCase(), entry);
  }
  return { rules: [...rules.values()], omissions: [...omissions.values()] };
}
