import type { VNode } from 'preact';
import { call } from '../../protocol/call';
import type { ToolAlert } from '../../protocol/overview';
import { causeText } from '../../protocol/phrases';
import { sentenceGap } from '../../protocol/sentences';
import { dismissAlerts, stopRun } from '../../protocol/ui-routes';
import { CallArguments } from '../queue/call-arguments';
import { carriesData, type Incident } from '../queue/incident';
import { IncidentActions } from '../queue/incident-actions';
import { storyOf } from '../queue/incident-story';
import { FoundText, Passage, TechnicalDetails } from '../queue/item-evidence';
import { ActionButton } from '../shared/action-button';
import { Captured } from '../shared/captured';
import { Details } from '../shared/details';
import { Failure } from '../shared/failure';
import { RemoveButton } from '../shared/remove-button';
import { useShowMore } from '../shared/show-more';
import { useAction } from '../shared/use-action';
import { siteName } from '../shared/words';
import { t } from './t';

const PAGE = 5;

function Alert({ alert }: { alert: ToolAlert }): VNode {
  const { id: alertId, site, tool, host, mention, findings, views, gateDown, canStop, at } = alert;
  const incident: Incident = {
    site,
    host: host ?? tool,
    findings,
    mention,
    count: 1,
    outcome: gateDown ? 'unsure' : 'sent',
    at,
  };
  const { run, busy, error } = useAction();
  const isLeak = host !== undefined && carriesData(findings);
  const title = host === undefined ? 'alert_ran_title' : 'alert_title';
  const time = new Date(at).toLocaleTimeString([], { timeStyle: 'short' });
  const buttons = (
    <>
      {canStop && (
        <ActionButton look="danger" title={t('alert_stop_about')} action={() => call(stopRun, { alertId })}>
          {t('alert_stop')}
        </ActionButton>
      )}
      <RemoveButton disabled={busy} onPress={() => run(() => call(dismissAlerts, { alertIds: [alertId] }))}>
        {t('button_dismiss')}
      </RemoveButton>
    </>
  );
  return (
    <section class={`card stack alert incident tone-${alert.verdict === 'block' ? 'bad' : 'warn'}`}>
      <h2 class="notice-title">
        <Captured text={t(gateDown ? 'alert_unsure_title' : title, host ?? tool)} />
      </h2>
      <p>
        <strong>
          <Captured
            text={isLeak ? storyOf(incident) : t('alert_found', causeText({ findings }) ?? '', tool)}
          />
        </strong>
        {sentenceGap()}
        <Captured text={t(gateDown ? 'alert_unsure_body' : 'alert_body', siteName(site), time)} />
        {sentenceGap()}
        {findings.some((finding) => finding.kind === 'secret') && (
          <strong>
            {t(gateDown ? 'alert_unsure_secret' : 'alert_secret')}
            {sentenceGap()}
          </strong>
        )}
        {t(canStop ? 'alert_advice_stop' : 'alert_advice')}
      </p>
      <FoundText views={views} findings={findings} label={t('alert_data')} limit={1} />
      {mention && <Passage mention={mention} />}
      {isLeak ? (
        <IncidentActions incident={incident} incognito={alert.incognito}>
          {buttons}
        </IncidentActions>
      ) : (
        <div class="row">{buttons}</div>
      )}
      <Failure error={error} />
      <Details summary={t('alert_details', tool)}>
        <CallArguments args={alert.args} views={views} />
        <TechnicalDetails views={views} findings={findings} />
      </Details>
    </section>
  );
}

/** Server-side tool calls that had evidence against them, newest first. */
export function ToolAlerts({ alerts }: { alerts: ToolAlert[] }): VNode {
  const [shown, more] = useShowMore(
    alerts.toSorted((a, b) => b.at - a.at),
    1,
    PAGE,
  );
  return (
    <>
      {shown.map((alert) => (
        <Alert key={alert.id} alert={alert} />
      ))}
      {alerts.length > 1 && (
        <div class="row spread">
          {more}
          <ActionButton small action={() => call(dismissAlerts, { alertIds: alerts.map(({ id }) => id) })}>
            {t('alert_dismiss_all', alerts.length)}
          </ActionButton>
        </div>
      )}
    </>
  );
}
