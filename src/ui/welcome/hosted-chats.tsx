import type { VNode } from 'preact';
import type { Profile } from '../../policy/settings/profile';
import { call } from '../../protocol/call';
import type { Overview } from '../../protocol/overview';
import { protectSite, unprotectSite } from '../../protocol/ui-routes';
import { Captured } from '../shared/captured';
import { Failure } from '../shared/failure';
import { useSetting } from '../shared/use-setting';
import { commaListed, siteName } from '../shared/words';
import { t } from './t';

function HostedChat({ profile, overview }: { profile: Profile; overview: Overview }): VNode {
  const missing = profile.origins.filter((origin) => !overview.sites.some((site) => site.origin === origin));
  const chosen = missing.length === 0;
  const ticked = useSetting(chosen, async (on) => {
    if (on) for (const address of missing) await call(protectSite, { address, profile: profile.id });
    else for (const origin of profile.origins) await call(unprotectSite, { origin });
  });
  const managed = chosen && profile.origins.some((origin) => overview.restrictions.sites.includes(origin));
  return (
    <li>
      <label class="tick hosted-chat">
        <input
          type="checkbox"
          checked={ticked.shown}
          disabled={managed}
          onChange={() => ticked.set(!ticked.shown)}
        />
        <span class="stack">
          <span>
            <strong>
              <Captured text={profile.name} />
            </strong>{' '}
            <span class="muted">{commaListed(profile.origins.map(siteName))}</span>
          </span>
          {profile.verified === 'unconfirmed' && <span class="small muted">{t('welcome_unconfirmed')}</span>}
        </span>
      </label>
      <Failure error={ticked.error} />
    </li>
  );
}

export function HostedChats({ overview, profiles }: { overview: Overview; profiles: Profile[] }): VNode {
  return (
    <section class="card stack">
      <h2>{t('welcome_hosted')}</h2>
      <p class="muted">{t('welcome_hosted_about')}</p>
      <ul class="plain-list hosted-chats">
        {profiles.map((profile) => (
          <HostedChat key={profile.id} profile={profile} overview={overview} />
        ))}
      </ul>
    </section>
  );
}
