import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { call } from '../../protocol/call';
import type { ToolAlert } from '../../protocol/overview';
import { dismissAlert, dismissAlerts, stopRun } from '../../protocol/ui-routes';
import { CallArguments } from '../queue/call-arguments';
import { ItemEvidence } from '../queue/item-evidence';
import { ActionButton } from '../shared/action-button';
import { Button } from '../shared/button';
import { Captured } from '../shared/captured';
import { siteName } from '../shared/words';
import { t } from './t';

const PAGE = 5;

function Alert({ alert }: { alert: ToolAlert }): VNode {
  const alertId = alert.id;
  return (
    <section class={`card stack alert tone-${alert.verdict === 'block' ? 'bad' : 'warn'}`}>
      <h2 class="notice-title">
        <Captured text={t(alert.gateDown ? 'alert_unsure_title' : 'alert_title', alert.tool)} />
      </h2>
      <p>
        <Captured text={t(alert.gateDown ? 'alert_unsure_body' : 'alert_body', siteName(alert.site))} />{' '}
        {alert.findings.some((finding) => finding.kind === 'secret') && (
          <strong>{t(alert.gateDown ? 'alert_unsure_secret' : 'alert_secret')}</strong>
        )}
      </p>
      <CallArguments args={alert.args} views={alert.views} />
      <ItemEvidence views={alert.views} findings={alert.findings} />
      <div class="row">
        {alert.canStop && (
          <ActionButton look="danger" action={() => call(stopRun, { alertId })}>
            {t('alert_stop')}
          </ActionButton>
        )}
        <ActionButton action={() => call(dismissAlert, { alertId })}>{t('alert_dismiss')}</ActionButton>
      </div>
      <p class="small muted">{t(alert.canStop ? 'alert_stop_about' : 'alert_cannot_stop')}</p>
    </section>
  );
}

/** Server-side tool calls that had evidence against them, newest first. */
export function ToolAlerts({ alerts }: { alerts: ToolAlert[] }): VNode {
  const [limit, setLimit] = useState(1);
  const hidden = alerts.length - limit;
  return (
    <>
      {alerts
        .toSorted((a, b) => b.at - a.at)
        .slice(0, limit)
        .map((alert) => (
          <Alert key={alert.id} alert={alert} />
        ))}
      {alerts.length > 1 && (
        <div class="row spread">
          {hidden > 0 && (
            <Button look="quiet" small onClick={() => setLimit(limit + PAGE)}>
              {t.count('alert_more', Math.min(hidden, PAGE))}
            </Button>
          )}
          <ActionButton small action={() => call(dismissAlerts, { alertIds: alerts.map(({ id }) => id) })}>
            {t('alert_dismiss_all', alerts.length)}
          </ActionButton>
        </div>
      )}
    </>
  );
}
