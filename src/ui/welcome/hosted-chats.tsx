import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Profile } from '../../policy/profile';
import { listProfiles } from '../../protocol/app-routes';
import { call } from '../../protocol/call';
import type { Overview } from '../../protocol/overview';
import { protectSite, unprotectSite } from '../../protocol/ui-routes';
import { Captured } from '../shared/captured';
import { Failure } from '../shared/failure';
import { useAction } from '../shared/use-action';
import { errorText, siteName } from '../shared/words';
import { t } from './t';

function HostedChat({ profile, overview }: { profile: Profile; overview: Overview }): VNode {
  const { run, error } = useAction();
  const missing = profile.origins.filter((origin) => !overview.sites.some((site) => site.origin === origin));
  const chosen = missing.length === 0;
  // Nobody has seen what an unconfirmed app needs, so a stricter start could break it.
  const mode = profile.verified === 'unconfirmed' ? 'relaxed' : 'standard';
  const toggle = async (): Promise<void> => {
    if (chosen) for (const origin of profile.origins) await call(unprotectSite, { origin });
    else for (const address of missing) await call(protectSite, { address, profile: profile.id, mode });
  };
  const managed = chosen && profile.origins.some((origin) => overview.restrictions.sites.includes(origin));
  return (
    <li>
      <label class="tick hosted-chat">
        <input type="checkbox" checked={chosen} disabled={managed} onChange={() => run(toggle)} />
        <span class="stack">
          <Captured text={profile.name} />
          <span class="small muted">{profile.origins.map(siteName).join(', ')}</span>
          <span class="small muted">{t(`welcome_starts_${mode}`)}</span>
        </span>
      </label>
      <Failure error={error} />
    </li>
  );
}

export function HostedChats({ overview }: { overview: Overview }): VNode {
  const [profiles, setProfiles] = useState<Profile[]>([]);
  const [error, setError] = useState<string>();
  useEffect(() => {
    call(listProfiles, {}).then(
      (all) => setProfiles(all.filter((profile) => profile.origins.length > 0)),
      (cause) => setError(errorText(cause)),
    );
  }, []);
  return (
    <section class="card stack">
      <h2>{t('welcome_hosted')}</h2>
      <p class="muted">{t('welcome_hosted_about')}</p>
      <ul class="plain-list hosted-chats">
        {profiles.map((profile) => (
          <HostedChat key={profile.id} profile={profile} overview={overview} />
        ))}
      </ul>
      <Failure error={error} />
    </section>
  );
}
