import type { VNode } from 'preact';
import type { Overview } from '../../protocol/overview';
import { Queue } from '../queue/queue';
import { useOverview } from '../shared/use-overview';
import { ModeNotice } from '../status/mode-notice';
import { PredictionNotice } from '../status/prediction-notice';
import { Problems } from '../status/problems';
import { SiteCard } from '../status/site-card';
import { StoppedHosts } from '../status/stopped-hosts';
import './popup.css';
import { isHeld } from '../queue/grouping';
import { AllowedTools } from './allowed-tools';
import { GateNotice } from './gate-notice';
import { Header } from './header';
import { RecentAnswers } from './recent-answers';
import { t } from './t';
import { ToolAlerts } from './tool-alerts';

function Content({ overview }: { overview: Overview }): VNode {
  const { items, alerts, tab } = overview;
  const idle = items.length === 0 && alerts.length === 0;
  // An alert is about the past. What is held is still running out of time.
  const somethingHeld = items.some(isHeld);
  return (
    <>
      <GateNotice state={overview.gate} />
      <ModeNotice overview={overview} />
      {!somethingHeld && <ToolAlerts alerts={alerts} />}
      {items.length > 0 && <Queue items={items} overview={overview} focus={{ tabId: tab?.tabId }} />}
      {somethingHeld && <ToolAlerts alerts={alerts} />}
      {idle && !tab?.origin && (
        <div class="card empty">
          <p>{t('popup_nothing_waits')}</p>
          <p class="small muted">{t('popup_no_site')}</p>
        </div>
      )}
      {idle && tab?.site && <p class="muted">{t('popup_nothing_waits')}</p>}
      <RecentAnswers recent={overview.recent} />
      <AllowedTools tools={overview.allowedTools} />
      {tab && <SiteCard overview={overview} tab={tab} />}
      {tab?.site && <StoppedHosts tab={tab} />}
      <PredictionNotice overview={overview} />
    </>
  );
}

export function Popup({ tabId }: { tabId?: number }): VNode {
  const state = useOverview(tabId);
  const { overview } = state;
  return (
    <div class="popup">
      <Header overview={overview} />
      <main class="stack popup-body">
        <Problems {...state} />
        {overview && <Content overview={overview} />}
      </main>
    </div>
  );
}
