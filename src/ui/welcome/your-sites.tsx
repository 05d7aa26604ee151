import type { VNode } from 'preact';
import { call } from '../../protocol/call';
import type { Overview } from '../../protocol/overview';
import { unprotectSite } from '../../protocol/ui-routes';
import { ActionButton } from '../shared/action-button';
import { Badge } from '../shared/badge';
import { modeName, siteName } from '../shared/words';
import { PredictionNotice } from '../status/prediction-notice';
import { t } from './t';

export function YourSites({ overview }: { overview: Overview }): VNode | null {
  if (overview.sites.length === 0) return null;
  return (
    <section class="card stack">
      <h2>{t('welcome_sites')}</h2>
      <ul class="plain-list stack" style="--gap: 4px" aria-live="polite">
        {overview.sites.map(({ origin, mode }) => (
          <li key={origin} class="beside">
            <p class="row">
              <a href={origin} target="_blank" rel="noreferrer">
                {origin}
              </a>
              <Badge tone="info">{modeName(mode)}</Badge>
            </p>
            {!overview.restrictions.sites.includes(origin) && (
              <ActionButton
                look="quiet"
                small
                aria-label={t('welcome_remove_site', siteName(origin))}
                action={() => call(unprotectSite, { origin })}
              >
                {t('welcome_remove')}
              </ActionButton>
            )}
          </li>
        ))}
      </ul>
      <p class="muted">{t('welcome_sites_about')}</p>
      <PredictionNotice prediction={overview.prediction} />
    </section>
  );
}
