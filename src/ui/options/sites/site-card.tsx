import type { VNode } from 'preact';
import { useEffect, useId, useRef } from 'preact/hooks';
import type { InferInput } from 'valibot';
import { allProfiles } from '../../../policy/settings/profiles';
import { type Dependency, type Site, sameDependency } from '../../../policy/settings/site';
import { type Mode, stricterMode } from '../../../policy/verdict/mode';
import { recogniseProfile } from '../../../protocol/options-routes';
import { protectSite, unprotectSite, updateSite } from '../../../protocol/ui-routes';
import { Badge } from '../../shared/badge';
import { Failure } from '../../shared/failure';
import { Checkbox, SelectField } from '../../shared/fields';
import { ModePicker } from '../../status/mode-picker';
import { RealAddress } from '../../status/real-address';
import { useOptions } from '../options-context';
import { ConfirmButton, Disclosure } from '../parts';
import { t } from '../t';
import { useAttempt } from '../use-attempt';
import { Dependencies } from './dependencies';
import { GrantList, liveGrants } from './grant-list';

/** The two choices that are no profile. A profile's id cannot hold a space. */
const AUTOMATIC = ' automatic';
const NO_PROFILE = ' none';

/** `added` is set, each time anew, when the person has just asked for this site. */
export function SiteCard({ site, added }: { site: Site; added?: Site }): VNode {
  const { stored, effective, policy, floorFailed, send } = useOptions();
  const action = useAttempt();
  const titleId = useId();
  const card = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (added) card.current?.scrollIntoView({ block: 'nearest' });
  }, [added]);
  const { origin } = site;
  const update = (fields: Omit<InferInput<typeof updateSite.input>, 'origin'>): Promise<void> =>
    action.run(() => send(updateSite, { origin, ...fields }));
  const chooseProfile = (id: string): Promise<void> =>
    id === AUTOMATIC
      ? action.run(() => send(recogniseProfile, { origin }))
      : update({ profile: id === NO_PROFILE ? null : id });

  const managed = policy.sites.find((each) => each.origin === origin);
  const loosest: Mode = stricterMode(managed?.mode ?? 'relaxed', policy.minimumMode ?? 'relaxed');
  const profiles = allProfiles(effective.profiles);
  const profile = profiles.find(({ id }) => id === site.profile);
  const grants = liveGrants(effective.grants).filter((grant) => grant.site === origin);
  // A dependency on a blocked host is not in force, and is not listed.
  const inForce = (listed: readonly Dependency[] = []): Dependency[] =>
    listed.filter((dependency) => site.dependencies.some((each) => sameDependency(each, dependency)));
  const fromProfile = inForce(profile?.dependencies);
  const asSet = managed ?? stored.sites.find((each) => each.origin === origin);
  const own = { ...site, dependencies: inForce(asSet?.dependencies) };
  const counts = [
    site.dependencies.length > 0 && t.count('sites_dependency_count', site.dependencies.length),
    grants.length > 0 && t.count('sites_grant_count', new Set(grants.map((grant) => grant.origin)).size),
  ].filter(Boolean);

  return (
    <li ref={card} class={added ? 'card section site added' : 'card section site'}>
      <div class="row spread">
        <div class="row">
          <h3 id={titleId} class="origin captured">
            {origin}
          </h3>
          {floorFailed && <Badge tone="bad">{t('sites_unguarded')}</Badge>}
          {profile && <Badge tone="neutral">{profile.name}</Badge>}
          {managed && <Badge tone="info">{t('options_managed')}</Badge>}
        </div>
        {!managed && (
          <ConfirmButton
            small
            look="quiet"
            aria-describedby={titleId}
            question={t('sites_remove_question')}
            onConfirm={() => action.run(() => send(unprotectSite, { origin }))}
          >
            {t('button_remove')}
          </ConfirmButton>
        )}
      </div>
      <p class="small muted site-scope">{t('sites_exact')}</p>
      <RealAddress
        address={origin}
        profiles={profiles}
        sites={effective.sites}
        onAdd={(address) => send(protectSite, { address })}
      />
      <ModePicker mode={site.mode} minimum={loosest} onPick={(mode) => update({ mode })} />
      <Failure error={action.error} />
      <Disclosure
        summary={
          <>
            {t('sites_details')} <span class="muted">{counts.map((count) => ` · ${count}`).join('')}</span>
          </>
        }
      >
        <div class="site-details">
          <div class="stack">
            <h4>{t('sites_grants')}</h4>
            <p class="muted">{t(grants.length > 0 ? 'sites_grants_about' : 'sites_grants_none')}</p>
            <GrantList grants={grants} />
          </div>
          <Dependencies site={own} fromProfile={fromProfile} locked={!!managed} />
          <div class="stack">
            <div class="fields">
              <SelectField
                label={t('sites_profile')}
                value={profile?.id ?? (site.noProfile ? NO_PROFILE : AUTOMATIC)}
                choices={[
                  [AUTOMATIC, t('sites_profile_automatic')],
                  [NO_PROFILE, t('sites_profile_none')],
                  ...profiles.map(({ id, name }) => [id, name] as const),
                ]}
                disabled={!!managed}
                onChange={chooseProfile}
              />
            </div>
            <p class="muted">{t('sites_profile_about')}</p>
            <Checkbox
              label={t('sites_webrtc')}
              checked={site.allowWebRtc}
              disabled={!!managed}
              onChange={(allowWebRtc) => update({ allowWebRtc })}
            />
          </div>
        </div>
      </Disclosure>
    </li>
  );
}
