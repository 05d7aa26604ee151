import * as v from 'valibot';
import type { RuleEntry } from '../../engine/rules/rule-schema';
import { ruleDataOf } from './rule-entries';

export const MAX_RULE_BACKUPS = 20;

/** Newest first. */
export const RuleBackupsSchema = v.array(
  v.object({ savedAt: v.number(), removed: v.array(v.string()), rules: v.string() }),
);
export type RuleBackups = v.InferOutput<typeof RuleBackupsSchema>;

/** An entry that a switch or a score box wrote, and that one click brings back. */
function isAdjustment(entry: RuleEntry): boolean {
  return Object.keys(entry).every((field) => ['id', 'enabled', 'score', 'action'].includes(field));
}

/**
 * Adds the file `before` to the backups if saving `after` over it loses work. Other saves add nothing, so no
 * number of small edits pushes out a deleted rule.
 */
export function withBackup(backups: RuleBackups, before: string, after: string, now: number): RuleBackups {
  const [was, is] = [ruleDataOf(before), ruleDataOf(after)];
  const kept = new Set(is.rules?.map(({ id }) => id.toLowerCase()));
  const lost = was.rules?.filter(({ id }) => !kept.has(id.toLowerCase())) ?? [];
  const losesWork =
    lost.length > 1 ||
    !lost.every(isAdjustment) ||
    (['thresholds', 'tuning', 'hosts'] as const).some((part) => was[part] && !is[part]) ||
    (before.trim() !== '' && after.trim() === '');
  if (!losesWork) return backups;
  // The time also names the backup, so no two may share one.
  const savedAt = Math.max(now, (backups[0]?.savedAt ?? 0) + 1);
  const others = backups.filter(({ rules }) => rules !== before);
  return [{ savedAt, removed: lost.map(({ id }) => id), rules: before }, ...others].slice(
    0,
    MAX_RULE_BACKUPS,
  );
}
