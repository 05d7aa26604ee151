import * as v from 'valibot';
import { type Document, isScalar, isSeq, type Pair, visit } from 'yaml';
import type { RuleFile } from '../engine-api';
import { fromDeepFang, isDeepFang } from './deepfang';
import { knownFile, rememberFile } from './known-files';
import { offsetOf, readYaml } from './read-yaml';
import type { RuleError } from './rule-error';
import { DeepFangSchema, type RuleFileData, RuleFileSchema, TuningSchema } from './rule-schema';
import { ruleFileText } from './rule-text';

export type Path = readonly (string | number)[];

export interface ParsedFile {
  name: string;
  data: RuleFileData;
  /** Makes the error for a fault at a path in the file. Shipped files were checked at build time. */
  errorAt?: (path: Path, cause: string) => RuleError;
}

const TUNING_KEYS = new Map(Object.keys(TuningSchema.entries).map((key) => [key.toLowerCase(), key]));
/** Their values are the format's own words. */
const WORD_FIELDS = new Set(['action', 'kind', 'where', 'channels', 'channel', 'detector', 'validate']);
/** One value may stand for a list of one. */
const LIST_FIELDS = new Set([
  'where',
  'channels',
  'tools',
  'keywords',
  'hosts',
  'commands',
  'words',
  'values',
  'matches',
  'match',
  'clean',
]);
const NUMBER_FIELDS = new Set([
  'version',
  'score',
  'digits',
  'group',
  'entropy',
  'ask',
  'block',
  ...TUNING_KEYS.keys(),
]);
/** Their content is the author's own. */
const FREE_FIELDS = new Set(['options', 'args']);

/** An empty `pattern` must not quietly turn a rule into one that matches its keywords. */
function isAbsent({ key, value }: Pair): boolean {
  if (!isScalar(key) || typeof key.value !== 'string' || !isScalar(value) || value.value !== null)
    return false;
  const lower = key.value.toLowerCase();
  return lower !== 'pattern' && !FREE_FIELDS.has(lower);
}

/** Letter case makes no difference in keys or in the format's words, and an empty field is an absent one. */
function normalise(document: Document): void {
  visit(document, {
    Map(_key, map) {
      map.items = map.items.filter((pair) => !isAbsent(pair));
    },
    Pair(_index, pair, ancestors) {
      if (!isScalar(pair.key) || typeof pair.key.value !== 'string') return undefined;
      const lower = pair.key.value.toLowerCase();
      pair.key.value = TUNING_KEYS.get(lower) ?? lower;
      if (FREE_FIELDS.has(lower)) return visit.SKIP;
      const { value } = pair;
      const inRule = ancestors.some(isSeq);
      for (const item of isSeq(value) ? value.items : [value]) {
        if (!isScalar(item)) continue;
        // As written, so that the keyword 0042 stays what it is.
        if (LIST_FIELDS.has(lower) && typeof item.value === 'number') item.value = item.source;
        if (typeof item.value !== 'string') continue;
        const word = item.value.toLowerCase();
        if (WORD_FIELDS.has(lower)) item.value = word;
        if (NUMBER_FIELDS.has(lower) && /^(?:\d*\.)?\d+$/.test(word)) item.value = Number(word);
        if (lower === 'enabled' && /^(true|false|yes|no|on|off)$/.test(word)) {
          item.value = /^(true|yes|on)$/.test(word);
        }
      }
      if (inRule && LIST_FIELDS.has(lower) && isScalar(value)) {
        pair.value = Object.assign(document.createNode([value]), { range: value.range });
      }
      return undefined;
    },
  });
}

const TYPE_NAMES: Readonly<Record<string, string>> = {
  string: 'text',
  number: 'a number',
  boolean: 'true or false',
  Array: 'a list',
  Object: 'a map of fields',
};

function describe(issue: v.BaseIssue<unknown>, path: Path): string {
  const last = path.at(-1);
  const field = path.findLast((step) => typeof step === 'string');
  if (issue.expected === 'never') return `unknown field "${last}"`;
  if (issue.received === 'undefined') return `"${last}" is missing`;
  const subject = field === undefined ? 'the file' : `${last === field ? '' : 'an entry of '}"${field}"`;
  if (!issue.message.startsWith('Invalid')) return `${subject} ${issue.message}`;
  const expected = issue.expected ?? '';
  return `${subject} must be ${TYPE_NAMES[expected] ?? `one of ${expected.slice(1, -1).replaceAll(' |', ',')}`}`;
}

/** Reads YAML or JSON, in Sluice's format or DeepFang's. Throws a `RuleError`. */
export function parseRuleFile(file: RuleFile): ParsedFile {
  const { name, content } = file;
  let parsed: Required<ParsedFile> | undefined;
  const read = (): Required<ParsedFile> => (parsed ??= readRuleFile(file));
  const data = knownFile(content) ?? read().data;
  if (typeof content === 'string') rememberFile(content, data);
  return { name, data, errorAt: (path, cause) => read().errorAt(path, cause) };
}

function readRuleFile({ name, content }: RuleFile): Required<ParsedFile> {
  const text = ruleFileText(name, content);
  const {
    document,
    syntax,
    errorAt: errorAtOffset,
    toData,
  } = readYaml(name, text, { merge: true, ignoreCase: true });
  if (syntax) {
    // What pasting from a web page or a chat leaves behind, and what YAML's own message would not name.
    const pasted = /^```|^([ -]*(?:\w+:)?)\u00a0/m.exec(text);
    if (!pasted) throw errorAtOffset(syntax.offset, syntax.cause);
    throw errorAtOffset(
      pasted.index + (pasted[1]?.length ?? 0),
      pasted[0] === '```' ? 'remove the Markdown fence' : 'a no-break space, where YAML needs a plain one',
    );
  }

  normalise(document);
  const raw = toData() ?? {};
  if (Array.isArray(raw)) throw errorAtOffset(0, 'the list of rules must stand under "rules:"');

  const check = <T extends v.GenericSchema>(schema: T): v.InferOutput<T> => {
    const result = v.safeParse(schema, raw);
    if (result.success) return result.output;
    // A misspelt field explains the missing one.
    const issue = result.issues.find(({ expected }) => expected === 'never') ?? result.issues[0];
    const path = (issue.path ?? []).map(({ key }) => key as string | number);
    throw errorAtOffset(offsetOf(document, path, issue.expected === 'never'), describe(issue, path));
  };
  return {
    name,
    data: isDeepFang(raw) ? fromDeepFang(check(DeepFangSchema)) : check(RuleFileSchema),
    errorAt: (path, cause) => errorAtOffset(offsetOf(document, path, false), cause),
  };
}

/** Whether a file that reads without fault changes nothing, as one that was saved empty does. */
export function isEmptyRuleFile(file: RuleFile): boolean {
  const { rules, thresholds, tuning, hosts } = parseRuleFile(file).data;
  return [rules, thresholds, tuning, hosts?.quiet, hosts?.search, hosts?.pages].every(
    (part) => Object.keys(part ?? {}).length === 0,
  );
}
