import * as v from 'valibot';
import { type RuleBackups, RuleBackupsSchema, withBackup } from '../../policy/settings/rule-backups';
import { readState, writeState } from '../storage/state-database';

const RECORD = 'previous-rules';
const RecordSchema = v.object({ version: v.literal(1), rules: v.string() });
const BACKUPS_RECORD = 'rule-backups';

/** If the record is damaged, there is no previous version to restore. */
export async function readPreviousRules(): Promise<string | undefined> {
  const record = await readState(RECORD).catch(() => undefined);
  return v.is(RecordSchema, record) ? record.rules : undefined;
}

export async function readRuleBackups(): Promise<RuleBackups> {
  const record = await readState(BACKUPS_RECORD).catch(() => undefined);
  return v.is(RuleBackupsSchema, record) ? record.backups : [];
}

/** Call this before `next` is saved over `current`. */
export async function keepReplacedRules(current: string, next: string): Promise<void> {
  const known = await readRuleBackups();
  const backups = withBackup(known, current, next, Date.now());
  if (backups !== known) await writeState(BACKUPS_RECORD, { version: 1, backups });
  await writeState(RECORD, { version: 1, rules: current });
}
