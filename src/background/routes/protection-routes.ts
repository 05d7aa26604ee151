import * as v from 'valibot';
import browser from 'webextension-polyfill';
import { originOf, parseSiteAddress } from '../../policy/address';
import { lendsToManaged } from '../../policy/settings/managed';
import { profileAt } from '../../policy/settings/profiles';
import { type Site, SiteSchema, withDependencies } from '../../policy/settings/site';
import { plainDecision } from '../../policy/verdict/decision';
import { classifyFirstParty } from '../../policy/verdict/first-party';
import { recogniseProfile } from '../../protocol/options-routes';
import { allowStoppedHost, protectSite, unprotectSite, updateSite } from '../../protocol/ui-routes';
import { newGrant } from '../approvals/answer-effects';
import type { Services } from '../create-services';
import { unscoredDependencies } from '../memory/stopped-hosts';
import { floorFailure, updateOrRevert } from '../settings/update-floor';

export function registerProtectionRoutes(needs: Services): void {
  const { router, settings, stopped, tabs, approvals, engines } = needs;

  const refuseIfManaged = (origin: string): void => {
    if (settings.effective.restrictions.sites.includes(origin)) {
      throw new Error(`Your organisation manages ${origin}. You can only make its mode stricter.`);
    }
  };
  const checkProfile = (id: string | null | undefined): void => {
    if (id && !settings.effective.knownProfiles.some((profile) => profile.id === id)) {
      throw new Error(`There is no site profile "${id}".`);
    }
  };
  const hostedProfile = (origin: string): string | undefined =>
    profileAt(origin, settings.effective.knownProfiles)?.id;
  /** `change` gets a new site in standard mode when there is none yet. */
  const putSite = (origin: string, change: (site: Site) => Site): Promise<void> =>
    updateOrRevert(needs, (stored) => {
      const sites = new Map(stored.sites.map((site) => [site.origin, site]));
      sites.set(origin, change(sites.get(origin) ?? v.parse(SiteSchema, { origin, mode: 'standard' })));
      return { ...stored, sites: [...sites.values()] };
    });

  router.on(protectSite, async ({ address, mode, profile, dependencies }) => {
    const origin = parseSiteAddress(address);
    checkProfile(profile);
    const known = settings.site(origin);
    await putSite(origin, (site) => ({
      ...site,
      mode: known ? site.mode : mode,
      profile: profile ?? site.profile ?? (site.noProfile ? undefined : hostedProfile(origin)),
      noProfile: profile ? undefined : site.noProfile,
      dependencies: withDependencies(site.dependencies, dependencies),
    }));
    // A site that was listed already has not been taken back, but its rules may be the ones that were refused.
    const failure = floorFailure(needs.problems);
    if (failure) throw new Error(`${origin} may not be protected. ${failure}`);
    return settings.site(origin) as Site;
  });

  router.on(unprotectSite, async ({ origin }) => {
    refuseIfManaged(origin);
    await settings.update((stored) => ({
      ...stored,
      sites: stored.sites.filter((site) => site.origin !== origin),
      grants: stored.grants.filter((grant) => grant.site !== origin),
    }));
  });

  router.on(updateSite, ({ origin, mode, profile, dependencies, allowWebRtc }) => {
    if (!settings.site(origin)) throw new Error(`${origin} is not protected.`);
    if ([profile, dependencies, allowWebRtc].some((field) => field !== undefined)) refuseIfManaged(origin);
    checkProfile(profile);
    return putSite(origin, (site) => ({
      ...site,
      mode: mode ?? site.mode,
      profile: profile === null ? undefined : (profile ?? site.profile),
      noProfile: profile === undefined ? site.noProfile : profile === null || undefined,
      dependencies: dependencies ?? site.dependencies,
      allowWebRtc: allowWebRtc ?? site.allowWebRtc,
    }));
  });

  router.on(recogniseProfile, ({ origin }) => {
    if (!settings.site(origin)) throw new Error(`${origin} is not protected.`);
    refuseIfManaged(origin);
    return putSite(origin, (site) => ({ ...site, profile: hostedProfile(origin), noProfile: undefined }));
  });

  router.on(allowStoppedHost, async ({ tabId, host }) => {
    const found = await tabs.ofTab(tabId);
    const samples = stopped.samples(tabId, host);
    if (!found) throw new Error('This page is not protected.');
    if (samples.some(({ url }) => engines.current.hostListing(url) === 'blocked')) {
      throw new Error(`A rule blocks ${host}. Remove that rule on the options page first.`);
    }
    if (samples.length === 0) {
      throw new Error(`Each address on ${host} that was stopped holds private data. Answer them one by one.`);
    }
    if (settings.effective.restrictions.forbidOverrides && stopped.wasBlocked(tabId, host)) {
      throw new Error("Your organisation's policy does not let you override a block.");
    }
    if ((await tabs.info(tabId)).incognito)
      throw new Error('A private window leaves no record, so it cannot grant a host.');
    const { origin } = found.site;
    const dependencies = unscoredDependencies(samples);
    if (dependencies.length > 0 && lendsToManaged(origin, settings.policy)) {
      throw new Error('Your organisation manages a site on this host name, so it can get no new dependency.');
    }
    const undoId = crypto.randomUUID();
    const grants = samples
      .filter((sample) => !classifyFirstParty({ ...found.site, dependencies }, sample))
      .map(({ url, channel }) =>
        newGrant(undoId, { site: origin, channel, origin: originOf(url) as string }),
      );
    const channel = samples[0]?.channel ?? 'other';
    const destination = engines.current.redactUrl(originOf(samples[0]?.url) as string);
    const record = { site: origin, destination, answer: 'always' } as const;
    await approvals.allow(
      { undoId, site: origin, host, channel, answer: 'always', at: Date.now() },
      grants,
      dependencies,
      record,
    );
    needs.log.record({
      ...plainDecision('allow', 'person'),
      ...record,
      channel,
      undoId,
      destination: () => destination,
    });
    await browser.tabs.reload(tabId);
  });
}
