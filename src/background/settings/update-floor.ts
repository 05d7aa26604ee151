import { canonicalJson } from '../../policy/audit/audit-chain';
import type { Settings } from '../../policy/settings/settings';
import type { Problems } from '../status/problems';
import type { SettingsStore } from './settings-store';

export interface FloorUpdateNeeds {
  settings: Pick<SettingsStore, 'update' | 'stored'>;
  problems: Pick<Problems, 'list'>;
}

/** Why the browser does not enforce the settings, if it does not. */
export function floorFailure(problems: FloorUpdateNeeds['problems']): string | undefined {
  return problems.list().find((problem) => problem.code === 'floor')?.detail;
}

/**
 * Updates settings from which the browser's network rules are made. If the browser refuses those rules, this takes
 * the change back and throws. When the rules were refused before, only a change that adds a site is taken back,
 * since removing things is how the person mends that.
 */
export async function updateOrRevert(
  { settings, problems }: FloorUpdateNeeds,
  change: (current: Settings) => Settings | Promise<Settings>,
): Promise<void> {
  let before = settings.stored;
  let after = before;
  let hadFailed = false;
  await settings.update(async (current) => {
    before = structuredClone(current);
    hadFailed = floorFailure(problems) !== undefined;
    after = await change(current);
    return after;
  });
  const failure = floorFailure(problems);
  const addsSite = after.sites.some(({ origin }) => !before.sites.some((site) => site.origin === origin));
  if (!failure || (hadFailed && !addsSite)) return;
  const changed = Object.entries(before).filter(
    ([name, value]) => canonicalJson(value) !== canonicalJson(after[name as keyof Settings]),
  );
  await settings.update((current) => ({ ...current, ...Object.fromEntries(changed) }));
  throw new Error(`${addsSite ? 'No site was added' : 'The change was taken back'}. ${failure}`);
}
