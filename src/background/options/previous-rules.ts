import * as v from 'valibot';
import { readState, writeState } from '../storage/state-database';

const RECORD = 'previous-rules';
const RecordSchema = v.object({ version: v.literal(1), rules: v.string() });

/** A damaged record costs only the undo. */
export async function readPreviousRules(): Promise<string | undefined> {
  const record = await readState(RECORD).catch(() => undefined);
  return v.is(RecordSchema, record) ? record.rules : undefined;
}

export function writePreviousRules(rules: string): Promise<void> {
  return writeState(RECORD, { version: 1, rules });
}
