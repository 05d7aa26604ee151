import { lendsToManaged } from '../../policy/settings/managed';
import { sameDependency } from '../../policy/settings/site';
import { dismissHint, hasHint } from '../../protocol/hint-routes';
import { getOptions, revokeGrant, setDependency, shieldPort } from '../../protocol/options-routes';
import type { Services } from '../create-services';
import { readEarlierRules } from '../settings/earlier-rules';
import { floorFailure, updateOrRevert } from '../settings/update-floor';

export function registerSiteRoutes(needs: Services): void {
  const { router, settings, problems, hints } = needs;

  router.on(getOptions, async () => {
    // The page lists a site as soon as it is told of it, so the floor must be in force by then.
    await settings.settled();
    const { stored, effective, policy } = settings;
    const {
      ruleFiles: _files,
      restrictions: _restrictions,
      knownProfiles: _profiles,
      ...inForce
    } = effective;
    const floorFailed = floorFailure(problems) !== undefined;
    return {
      stored,
      effective: inForce,
      policy,
      floorFailed,
      previousRules: (await readEarlierRules()).previous,
    };
  });

  router.on(hasHint, async ({ tabId }) => (await hints.appIn(tabId)) !== undefined);
  router.on(dismissHint, ({ origin }) => hints.dismiss(origin));

  router.on(revokeGrant, ({ id }) =>
    settings.update((current) => ({ ...current, grants: current.grants.filter((grant) => grant.id !== id) })),
  );

  router.on(shieldPort, ({ port, on }) =>
    updateOrRevert(needs, (current) => {
      const others = current.shieldedPorts.filter((each) => each !== port);
      return { ...current, shieldedPorts: on ? [...others, port].sort((a, b) => a - b) : others };
    }),
  );

  router.on(setDependency, ({ origin, dependency, on }) =>
    updateOrRevert(needs, (current) => {
      if (on && lendsToManaged(origin, settings.policy)) {
        throw new Error("Your organisation's policy sets the dependencies of every site on this host name.");
      }
      const site = current.sites.find((each) => each.origin === origin);
      if (!site) throw new Error('That site has been removed.');
      const others = site.dependencies.filter((each) => !sameDependency(each, dependency));
      site.dependencies = on ? [...others, dependency] : others;
      return current;
    }),
  );
}
