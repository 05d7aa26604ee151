import { applyManaged, type ManagedPolicy } from './managed';
import { allProfiles } from './profiles';
import type { Settings } from './settings';

/**
 * Chromium holds 30,000 lasting rules, 5,000 session rules and 1,000 patterns. A site takes 38 lasting rules and up
 * to two patterns, a dependency or proxy path two lasting rules and a session rule, and a shielded port five patterns.
 * The rest is left for releases and open tabs. Grants take none. Firefox has the same limits, so that one settings
 * file or policy serves both browsers.
 */
export const CAPACITY = { sites: 250, dependencies: 4000, shieldedPorts: 40 } as const;

export type Usage = Record<keyof typeof CAPACITY, number>;

const NAMES: Record<keyof Usage, string> = {
  sites: 'sites',
  dependencies: "dependencies and proxy paths, counting those from the sites' profiles",
  shieldedPorts: 'shielded ports',
};

/** What the person's settings and the policy take together. */
export function usageOf(stored: Settings, policy: ManagedPolicy): Usage {
  // The rule file counts for nothing here, and takes long to read.
  const { sites, profiles, shieldedPorts } = applyManaged({ ...stored, rules: '' }, policy).settings;
  const known = allProfiles(profiles);
  const dependencies = sites
    .flatMap((site) => [site, ...known.filter(({ id }) => id === site.profile)])
    .reduce((sum, each) => sum + each.dependencies.length + each.proxyPaths.length, 0);
  return { sites: sites.length, dependencies, shieldedPorts: shieldedPorts.length };
}

/** Names a limit that is exceeded. What has not grown since `before` is tolerated, so that it can be cut down. */
export function excessIn(usage: Usage, before?: Usage): string | undefined {
  const name = (Object.keys(CAPACITY) as (keyof Usage)[]).find(
    (each) => usage[each] > Math.max(CAPACITY[each], before?.[each] ?? 0),
  );
  const format = (count: number): string => count.toLocaleString('en-US');
  return name && `Sluice holds at most ${format(CAPACITY[name])} ${NAMES[name]}, not ${format(usage[name])}.`;
}

/** Throws if going from `current` to `next` passes a limit. */
export function checkCapacity(next: Settings, current: Settings, policy: ManagedPolicy): void {
  const excess = excessIn(usageOf(next, policy), usageOf(current, policy));
  if (excess) throw new Error(excess);
}
