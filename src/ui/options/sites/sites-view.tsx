import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { allProfiles } from '../../../policy/settings/profiles';
import type { Site } from '../../../policy/settings/site';
import { protectSite } from '../../../protocol/ui-routes';
import { RealAddress } from '../../hints/real-address';
import { Button } from '../../shared/button';
import { useOptions } from '../options-context';
import { InlineForm, Section, TextField } from '../parts';
import { t } from '../t';
import { useAttempt } from '../use-note';
import { GrantList, liveGrants } from './grant-list';
import { ShieldedPorts } from './shielded-ports';
import { SiteCard } from './site-card';

/**
 * Scripts rely on this view: "Site address" and "Protect" must each name one control only, even as part of a
 * name, and a site's origin may appear only once the site is protected.
 */
export function SitesView(): VNode {
  const { effective, floorFailed, send } = useOptions();
  const [address, setAddress] = useState('');
  const action = useAttempt(address);
  const [added, setAdded] = useState<Site>();
  const protect = async (chosen: string): Promise<void> => {
    setAdded(await send(protectSite, { address: chosen }));
    setAddress((typed) => (typed === address ? '' : typed));
  };
  const ofAgents = liveGrants(effective.grants).filter(
    (grant) => !effective.sites.some((site) => site.origin === grant.site),
  );
  return (
    <>
      <p class="muted prose">{t(floorFailed ? 'sites_about_unguarded' : 'sites_about')}</p>
      <div class="card section">
        <InlineForm action={action} onSubmit={() => protect(address)}>
          <TextField
            label={t('sites_address')}
            placeholder={t('sites_address_hint')}
            inputMode="url"
            value={address}
            onInput={setAddress}
          />
          <Button type="submit" look="primary">
            {t('sites_add')}
          </Button>
        </InlineForm>
        <RealAddress
          address={address}
          profiles={allProfiles(effective.profiles)}
          sites={effective.sites}
          onAdd={protect}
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
