import type { VNode } from 'preact';
import { call } from '../../protocol/call';
import type { Overview } from '../../protocol/overview';
import { keepPrediction } from '../../protocol/ui-routes';
import { ActionButton } from '../shared/action-button';
import { t } from './t';

/** Sluice changes one browser-wide setting, and says so. When the setting is on, the site's gaps say that. */
export function PredictionNotice({ overview }: { overview: Overview }): VNode | null {
  if (overview.prediction !== 'off') return null;
  return (
    <div class="beside">
      <p class="small muted">{t('prediction_off')}</p>
      {overview.restrictions.sites.length === 0 && (
        <ActionButton look="quiet" small action={() => call(keepPrediction, { keep: true })}>
          {t('prediction_undo')}
        </ActionButton>
      )}
    </div>
  );
}
