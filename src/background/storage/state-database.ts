import { type IDBPDatabase, openDB } from 'idb';
import { toVersion2 } from './migrations';

const NAME = 'sluice';
const VERSION = 2;
const STORE = 'state';

let opening: Promise<IDBPDatabase> | undefined;

function database(): Promise<IDBPDatabase> {
  const forget = (): void => {
    opening = undefined;
  };
  opening ??= openDB(NAME, VERSION, {
    upgrade: (db, oldVersion, _wanted, transaction) =>
      oldVersion === 0 ? db.createObjectStore(STORE) : toVersion2(transaction.objectStore(STORE)),
    terminated: forget,
    blocking: (_current, _wanted, event) => {
      (event.target as IDBDatabase).close();
      forget();
    },
  }).catch((error: unknown) => {
    forget();
    throw error;
  });
  return opening;
}

/** Named records on disk, out of reach of content scripts. Each carries its own format version. */
export async function readState(name: string): Promise<unknown> {
  return (await database()).get(STORE, name);
}

/** `undefined` removes the record. */
export async function writeState(name: string, value: unknown): Promise<void> {
  const db = await database();
  await (value === undefined ? db.delete(STORE, name) : db.put(STORE, value, name));
}
