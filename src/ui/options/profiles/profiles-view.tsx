import type { VNode } from 'preact';
import { stringify } from 'yaml';
import { parseProfile } from '../../../policy/settings/profile';
import { profileIdOf } from '../../../policy/settings/profile-id';
import { allProfiles } from '../../../policy/settings/profiles';
import { saveProfile } from '../../../protocol/options-routes';
import { Badge } from '../../shared/badge';
import { Button } from '../../shared/button';
import { Captured } from '../../shared/captured';
import { Failure } from '../../shared/failure';
import { useOptions } from '../options-context';
import { ConfirmButton, Section } from '../parts';
import { t } from '../t';
import { useAttempt } from '../use-attempt';
import { ProfileEditor } from './profile-editor';

const NEW_PROFILE = `version: 1
id: my-chat
name: My chat
recognise:
  - ["#my-chat-root"]
selectors:
  user: .user-message
  assistant: .assistant-message
  composer: textarea
dependencies: []
`;

export function ProfilesView(): VNode {
  const { stored, drafts, setDrafts, send } = useOptions();
  const action = useAttempt();
  const edit = (text: string, base?: string): void => setDrafts({ profile: { text, base, opened: text } });
  if (drafts.profile) return <ProfileEditor draft={drafts.profile} />;
  return (
    <>
      <p class="muted prose">{t('profiles_about')}</p>
      <Section
        title={t('profiles_yours')}
        about={stored.profiles.length > 0 ? undefined : t('profiles_yours_none')}
      >
        <ul class="plain-list lines">
          {stored.profiles.map((yaml, index) => {
            const id = profileIdOf(yaml);
            return (
              <li key={yaml}>
                <span id={`own-profile-${index}`} class="grow">
                  <Captured text={id ? parseProfile(yaml).name : t('profiles_unreadable')} />{' '}
                  <code class="muted">{id}</code>
                </span>
                <Button
                  small
                  look="quiet"
                  aria-describedby={`own-profile-${index}`}
                  onClick={() => edit(yaml, yaml)}
                >
                  {t('profiles_edit')}
                </Button>
                <ConfirmButton
                  small
                  look="quiet"
                  aria-describedby={`own-profile-${index}`}
                  question={t('profiles_delete_question')}
                  onConfirm={() => action.run(() => send(saveProfile, { base: yaml }))}
                >
                  {t('profiles_delete')}
                </ConfirmButton>
              </li>
            );
          })}
        </ul>
        <Failure error={action.error} />
        <div>
          <Button onClick={() => edit(NEW_PROFILE)}>{t('profiles_new')}</Button>
        </div>
      </Section>
      <Section title={t('profiles_shipped')}>
        <ul class="plain-list lines">
          {allProfiles([]).map((profile) => (
            <li key={profile.id}>
              <span id={`profile-${profile.id}`} class="grow">
                {profile.name} <code class="muted">{profile.id}</code>
              </span>
              <Badge tone={profile.verified === 'run' ? 'good' : 'neutral'}>
                {t(`profiles_verified_${profile.verified}`)}
              </Badge>
              <Button
                small
                look="quiet"
                aria-describedby={`profile-${profile.id}`}
                onClick={() => edit(stringify(profile))}
              >
                {t('profiles_copy')}
              </Button>
            </li>
          ))}
        </ul>
      </Section>
    </>
  );
}
