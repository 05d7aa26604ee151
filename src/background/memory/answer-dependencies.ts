import * as v from 'valibot';
import { type Dependency, DependencySchema, sameDependency } from '../../policy/settings/site';
import type { SettingsStore } from '../settings/settings-store';
import { readValidState, writeState } from '../storage/state-database';

const RECORD = 'answer-dependencies';

const AddedSchema = v.object({
  undoId: v.string(),
  site: v.string(),
  dependencies: v.array(DependencySchema),
});
type Added = v.InferOutput<typeof AddedSchema>;

const RecordSchema = v.object({ version: v.literal(1), added: v.array(AddedSchema) });

/** Which answer added which dependencies. A dependency never expires, so neither does the way to undo it. */
export class AnswerDependencies {
  private added: Added[] = [];
  readonly ready: Promise<void> = readValidState(RECORD, RecordSchema).then((record) => {
    this.added = record?.added ?? [];
  });

  constructor(private readonly settings: Pick<SettingsStore, 'stored'>) {}

  /** Each answer with those of its dependencies that its site still has. */
  inForce(): Added[] {
    return this.added.flatMap((answer) => {
      const own = this.settings.stored.sites.find(({ origin }) => origin === answer.site)?.dependencies ?? [];
      const dependencies = answer.dependencies.filter((each) => isAmong(each, own));
      return dependencies.length > 0 ? { ...answer, dependencies } : [];
    });
  }

  /** Forgets the answers that are no longer in force, and notes one that is about to be. */
  save(next?: Added): Promise<void> {
    this.added = [...this.inForce(), ...(next ? [next] : [])];
    return writeState(RECORD, { version: 1, added: this.added });
  }
}

export function isAmong(dependency: Dependency, others: readonly Dependency[]): boolean {
  return others.some((other) => sameDependency(other, dependency));
}
