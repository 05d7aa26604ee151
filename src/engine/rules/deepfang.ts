import type { InferOutput } from 'valibot';
import type { DeepFangSchema, RuleFileData } from './rule-schema';

/** Keeps a match from starting inside a word, where `nc\s` would deny "async function". */
const WORD_START = String.raw`(?i)(?:^|\W|\b)`;

/** DeepFang's rules have names where Sluice's have ids. */
export function isDeepFang(data: unknown): boolean {
  const rules = (data as { rules?: unknown } | null)?.rules;
  if (!Array.isArray(rules)) return false;
  const has = (key: string): boolean => rules.some((rule) => Object.hasOwn(Object(rule), key));
  return has('name') && !has('id');
}

/** `allow` rules load with a score of 0, since no harmless part of a command may lower its score. */
export function fromDeepFang(file: InferOutput<typeof DeepFangSchema>): RuleFileData {
  const taken = new Set<string>();
  return {
    rules: file.rules.map(({ name, pattern, action, reason }, index) => {
      const plain = name.replace(/[^\w.-]+/g, '-');
      const id = taken.has(plain) ? `${plain}-${index + 1}` : plain;
      taken.add(id);
      return {
        id,
        kind: 'tool',
        reason: reason || name,
        where: ['command'],
        pattern: `${WORD_START}(${pattern})`,
        ...(action === 'deny' ? { action: 'block' } : { score: 0 }),
      };
    }),
  };
}

/** The pattern as its author wrote it, for error messages. */
export function patternAsWritten(pattern: string): string {
  return pattern.startsWith(`${WORD_START}(`) ? pattern.slice(WORD_START.length + 1, -1) : pattern;
}
