import type { VNode } from 'preact';
import { keepPrediction } from '../../../protocol/ui-routes';
import { Failure } from '../../shared/failure';
import { Checkbox } from '../../shared/fields';
import { useOverview } from '../../shared/use-overview';
import { useOptions } from '../options-context';
import { Section } from '../parts';
import { t } from '../t';
import { useAttempt } from '../use-attempt';
import { LogSettings } from './log-settings';
import { ManagedSummary } from './managed-summary';
import { Transfer } from './transfer';

export function SettingsView(): VNode {
  const { policy } = useOptions();
  return (
    <>
      {policy.active && <ManagedSummary policy={policy} />}
      <Transfer />
      <LogSettings />
      <Prediction />
    </>
  );
}

function Prediction(): VNode {
  const { effective, policy, send } = useOptions();
  const { overview } = useOverview();
  const action = useAttempt();
  return (
    <Section title={t('settings_prediction')} about={t('settings_prediction_about')}>
      <Checkbox
        label={t('settings_prediction_keep')}
        checked={effective.keepPrediction}
        disabled={policy.sites.length > 0}
        onChange={(keep) => action.run(() => send(keepPrediction, { keep }))}
      />
      <p class="muted" role="status">
        {overview && t(`settings_prediction_${overview.prediction}`)}
      </p>
      <Failure error={action.error} />
    </Section>
  );
}
