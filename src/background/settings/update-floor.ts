import { canonicalJson } from '../../policy/audit/audit-chain';
import type { Settings } from '../../policy/settings/settings';
import type { Problems } from '../problems';
import { serially } from '../throttle';
import type { SettingsStore } from './settings-store';

export interface FloorUpdateNeeds {
  settings: Pick<SettingsStore, 'update' | 'stored'>;
  problems: Pick<Problems, 'list'>;
}

/** Why the browser does not enforce the settings, if it does not. */
export function floorFailure(problems: FloorUpdateNeeds['problems']): string | undefined {
  return problems.list().find((problem) => problem.code === 'floor')?.detail;
}

/** One change at a time, or a second would be blamed for the first one's rules. */
const inTurn = serially();

/**
 * Updates settings from which the browser's network rules are made. If the browser refuses those rules, this takes
 * the change back and throws. When the rules were refused before, only a change that needs more of them is taken
 * back, since removing things is how the person mends that.
 */
export function updateOrRevert(
  { settings, problems }: FloorUpdateNeeds,
  change: (current: Settings) => Settings | Promise<Settings>,
): Promise<void> {
  return inTurn(async () => {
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
    if (!failure || (hadFailed && !addsSite && !addsRules(before, after))) return;
    await settings.update((current) => reverted(before, after, current));
    throw new Error(`${addsSite ? 'No site was added' : 'The change was taken back'}. ${failure}`);
  });
}

function addsRules(before: Settings, after: Settings): boolean {
  const grows = after.sites.some(({ origin, dependencies, profile }) => {
    const old = before.sites.find((site) => site.origin === origin);
    return dependencies.length > (old?.dependencies.length ?? 0) || (!!profile && !old?.profile);
  });
  return grows || after.shieldedPorts.length > before.shieldedPorts.length;
}

/** Undoes the step from `before` to `after`. A grant that was revoked or a site that was removed since stays gone. */
function reverted(before: Settings, after: Settings, current: Settings): Settings {
  const changed = Object.entries(before).filter(
    ([name, value]) => canonicalJson(value) !== canonicalJson(after[name as keyof Settings]),
  );
  const restored: Settings = { ...current, ...Object.fromEntries(changed) };
  const isGone = (has: (settings: Settings) => boolean): boolean => has(after) && !has(current);
  return {
    ...restored,
    grants: restored.grants.filter(
      ({ id }) => !isGone(({ grants }) => grants.some((each) => each.id === id)),
    ),
    sites: restored.sites.filter(
      ({ origin }) => !isGone(({ sites }) => sites.some((each) => each.origin === origin)),
    ),
  };
}
