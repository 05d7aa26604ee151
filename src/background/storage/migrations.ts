import type { IDBPObjectStore } from 'idb';
import * as v from 'valibot';

type Store = IDBPObjectStore<unknown, string[], 'state', 'versionchange'>;

const AnswersSchema = v.looseObject({
  answers: v.array(
    v.tuple([v.string(), v.looseObject({ verdict: v.string(), singleUse: v.optional(v.boolean()) })]),
  ),
});

/** From version 1 of the database. A damaged record is left to its reader. */
export async function toVersion2(store: Store): Promise<void> {
  const [previous, kept, answers] = await Promise.all(
    ['previous-rules', 'rule-backups', 'answers'].map((name) => store.get(name)),
  );
  void store.put({ version: 1, previous: previous?.rules, backups: kept?.backups ?? [] }, 'earlier-rules');
  void store.delete('previous-rules');
  void store.delete('rule-backups');
  if (!v.is(AnswersSchema, answers)) return;
  // An "Allow anyway" that was not marked for a single use has had that use.
  const unspent = answers.answers.filter(([, { verdict, singleUse }]) => verdict !== 'override' || singleUse);
  void store.put({ ...answers, answers: unspent }, 'answers');
}
