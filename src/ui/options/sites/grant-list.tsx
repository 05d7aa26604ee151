import type { VNode } from 'preact';
import type { Grant } from '../../../policy/settings/grant';
import { revokeGrant } from '../../../protocol/options-routes';
import { Captured } from '../../shared/captured';
import { Failure } from '../../shared/failure';
import { RemoveButton } from '../../shared/remove-button';
import { capitalised, channelPlural } from '../../shared/words';
import { useOptions } from '../options-context';
import { t } from '../t';
import { useAttempt } from '../use-attempt';

export function liveGrants(grants: readonly Grant[]): Grant[] {
  return grants.filter((grant) => grant.expiresAt > Date.now());
}

export function GrantList({ grants, withSite = false }: { grants: Grant[]; withSite?: boolean }): VNode {
  const { send } = useOptions();
  const action = useAttempt();
  return (
    <>
      <ul class="plain-list lines">
        {grants.map((grant) => (
          <li key={grant.id}>
            <code id={`grant-${grant.id}`} class="grow">
              <Captured text={grant.origin} />
            </code>
            <span>
              {grant.ownWords ? t('sites_grant_own_words') : capitalised(channelPlural(grant.channel))}
            </span>
            {grant.pathHash !== undefined && !grant.ownWords && <span>{t('sites_grant_one_path')}</span>}
            {withSite && <Captured text={t('sites_grant_for', grant.site)} />}
            <span class="muted">
              {t(
                'sites_grant_expiry',
                new Date(grant.expiresAt).toLocaleDateString([], { dateStyle: 'medium' }),
              )}
            </span>
            <RemoveButton
              small
              look="quiet"
              aria-describedby={`grant-${grant.id}`}
              onPress={() => action.run(() => send(revokeGrant, { id: grant.id }))}
            >
              {t('sites_grant_revoke')}
            </RemoveButton>
          </li>
        ))}
      </ul>
      <Failure error={action.error} />
    </>
  );
}
