import type { VNode } from 'preact';
import type { Site } from '../../policy/settings/site';
import { call } from '../../protocol/call';
import { unprotectSite } from '../../protocol/ui-routes';
import { ActionButton } from '../shared/action-button';
import { Badge } from '../shared/badge';
import { modeName, siteName } from '../shared/words';
import { t } from './t';

export function YourSites({ sites, managed }: { sites: Site[]; managed: string[] }): VNode | null {
  if (sites.length === 0) return null;
  return (
    <section class="card stack">
      <h2>{t('welcome_sites')}</h2>
      <ul class="plain-list stack" style="--gap: 4px" aria-live="polite">
        {sites.map(({ origin, mode }) => (
          <li key={origin} class="beside">
            <p class="row">
              <a href={origin} target="_blank" rel="noreferrer">
                {origin}
              </a>
              <Badge tone="info">{modeName(mode)}</Badge>
            </p>
            {!managed.includes(origin) && (
              <ActionButton
                look="quiet"
                small
                aria-label={t('welcome_remove_site', siteName(origin))}
                action={() => call(unprotectSite, { origin })}
              >
                {t('button_remove')}
              </ActionButton>
            )}
          </li>
        ))}
      </ul>
      <p class="muted">{t('welcome_sites_about')}</p>
    </section>
  );
}
