import type { Tuning } from '../../engine/engine-api';
import { type ParsedFile, type Path, parseRuleFile } from '../../engine/rules/parse-rule-file';
import { errorIn, type RuleError } from '../../engine/rules/rule-error';
import type { RuleEntry, RuleFileData } from '../../engine/rules/rule-schema';
import { SHIPPED_FILES } from '../../engine/rules/shipped-rules';
import { canonicalJson } from '../audit/audit-chain';

const CAUSE = "your organisation's policy lets you tighten the rules, but not loosen them";

/** How a rule stands under the shipped and the managed files. */
interface Strength {
  allows: boolean;
  score: number;
}

export interface Tightened {
  /** The person's rule file without the parts that could let more out. */
  content: string;
  /** One for each part that was left out. `part` is the same wherever in the file it stands. */
  refused: { part: string; error: RuleError }[];
}

/**
 * Keeps of the person's rules only what adds evidence or raises a score, against the shipped rules with the
 * managed ones laid over them. Throws a `RuleError` if either file cannot be read.
 */
export function tightenRules(own: { name: string; content: string }, managed: ParsedFile): Tightened {
  const base = [...SHIPPED_FILES, managed].map((file) => file.data);
  const thresholds: { ask: number } = Object.assign({}, ...base.map((data) => data.thresholds));
  const tuning: Tuning = Object.assign({}, ...base.map((data) => data.tuning));
  const scoreOf = ({ score, action }: RuleEntry): number | undefined =>
    score ?? (action && { block: 1, ask: thresholds.ask, allow: 0 }[action]);
  const strengths = new Map<string, Strength>();
  for (const entry of base.flatMap((data) => data.rules ?? [])) {
    const score = scoreOf(entry);
    if (score !== undefined)
      strengths.set(entry.id.toLowerCase(), { score, allows: entry.action === 'allow' });
  }

  const file = parseRuleFile(own);
  const refused: Tightened['refused'] = [];
  const keep = (tightens: boolean, path: Path, value: unknown): boolean => {
    if (tightens) return true;
    refused.push({
      part: canonicalJson([path.filter((step) => typeof step === 'string'), value]),
      // Finding the line means parsing the text, which a wake has no need of.
      get error() {
        return errorIn(file, path, CAUSE);
      },
    });
    return false;
  };
  // A lower threshold also lowers the score of every rule that asks, so not even that is a pure tightening.
  for (const field of ['thresholds', 'hosts'] as const)
    keep(file.data[field] === undefined, [field], file.data[field]);
  const kept: RuleFileData = {
    tuning: Object.fromEntries(
      (Object.entries(file.data.tuning ?? {}) as [keyof Tuning, number][]).filter(([name, value]) =>
        keep(name.endsWith('Ms') ? value >= tuning[name] : value <= tuning[name], ['tuning', name], value),
      ),
    ),
    rules: file.data.rules?.filter((entry, index) =>
      keep(
        entryTightens(entry, scoreOf(entry), strengths.get(entry.id.toLowerCase())),
        ['rules', index],
        entry,
      ),
    ),
  };
  // The text as written keeps the lines of any other fault right.
  return { content: refused.length > 0 ? JSON.stringify(kept) : own.content, refused };
}

function entryTightens(entry: RuleEntry, score: number | undefined, strength: Strength | undefined): boolean {
  if (entry.action === 'allow') return false;
  if (!strength) return true;
  // Any other field could narrow what the rule matches, or change how its evidence counts.
  if (Object.keys(entry).some((field) => !['id', 'enabled', 'score', 'action'].includes(field))) return false;
  if (strength.allows) return entry.enabled === false || score !== undefined;
  return entry.enabled !== false && (score ?? 1) >= strength.score;
}
