import * as v from 'valibot';
import { RuleBackupsSchema, withBackup } from '../../policy/settings/rule-backups';
import { readValidState, writeState } from '../storage/state-database';

const RECORD = 'earlier-rules';

const RecordSchema = v.object({
  version: v.literal(1),
  /** The rule file as it was before the last save. */
  previous: v.fallback(v.optional(v.string()), undefined),
  backups: v.fallback(RuleBackupsSchema, []),
});

/** What is damaged cannot be restored. */
export async function readEarlierRules(): Promise<v.InferOutput<typeof RecordSchema>> {
  return (await readValidState(RECORD, RecordSchema)) ?? { version: 1, backups: [] };
}

/** Call this before `next` is saved over `current`. */
export async function keepReplacedRules(current: string, next: string): Promise<void> {
  const backups = withBackup((await readEarlierRules()).backups, current, next, Date.now());
  await writeState(RECORD, { version: 1, previous: current, backups });
}
