import * as v from 'valibot';
import { toVersion2 } from './migrations';
import { reopening } from './reopening';

const NAME = 'sluice';
const VERSION = 2;
const STORE = 'state';

const database = reopening(NAME, VERSION, (db, oldVersion, _wanted, transaction) =>
  oldVersion === 0 ? db.createObjectStore(STORE) : toVersion2(transaction.objectStore(STORE)),
);

/** Named records on disk, out of reach of content scripts. Each carries its own format version. */
export async function readState(name: string): Promise<unknown> {
  return (await database()).get(STORE, name);
}

/** Undefined for a record that is missing, damaged or cannot be read. */
export async function readValidState<Value>(
  name: string,
  schema: v.GenericSchema<unknown, Value>,
): Promise<Value | undefined> {
  const result = v.safeParse(schema, await readState(name).catch(() => undefined));
  return result.success ? result.output : undefined;
}

/** `undefined` removes the record. */
export async function writeState(name: string, value: unknown): Promise<void> {
  const db = await database();
  await (value === undefined ? db.delete(STORE, name) : db.put(STORE, value, name));
}
