import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { allProfiles } from '../../../policy/settings/profiles';
import type { Site } from '../../../policy/settings/site';
import { protectSite } from '../../../protocol/ui-routes';
import { AddressForm } from '../../status/address-form';
import { useOptions } from '../options-context';
import { Section } from '../parts';
import { t } from '../t';
import { GrantList, liveGrants } from './grant-list';
import { ShieldedPorts } from './shielded-ports';
import { SiteCard } from './site-card';

/**
 * Scripts rely on this view: "Site address" and "Protect" must each name one control only, even as part of a
 * name, and a site's origin may appear only once the site is protected.
 */
export function SitesView(): VNode {
  const { effective, floorFailed, send } = useOptions();
  const [added, setAdded] = useState<Site>();
  const ofAgents = liveGrants(effective.grants).filter(
    (grant) => !effective.sites.some((site) => site.origin === grant.site),
  );
  return (
    <>
      <p class="muted prose">{t(floorFailed ? 'sites_about_unguarded' : 'sites_about')}</p>
      <div class="card section">
        <AddressForm
          profiles={allProfiles(effective.profiles)}
          sites={effective.sites}
          onProtect={(address) => send(protectSite, { address }).then(setAdded)}
        />
      </div>
      <h2 class="visually-hidden">{t('sites_list')}</h2>
      {effective.sites.length === 0 && <p class="empty">{t('sites_none')}</p>}
      <ul class="plain-list stack" style="--gap: 12px" aria-live="polite" aria-relevant="additions">
        {effective.sites.toReversed().map((site) => (
          <SiteCard key={site.origin} site={site} added={added?.origin === site.origin ? added : undefined} />
        ))}
      </ul>
      {ofAgents.length > 0 && (
        <Section title={t('sites_grants_elsewhere')} about={t('sites_grants_about')}>
          <GrantList grants={ofAgents} withSite />
        </Section>
      )}
      <ShieldedPorts />
    </>
  );
}
