import type { VNode } from 'preact';
import browser from 'webextension-polyfill';
import type { Overview } from '../../protocol/overview';
import { Queue } from '../queue/queue';
import { ActionButton } from '../shared/action-button';
import { Logo } from '../shared/logo';
import { useOverview } from '../shared/use-overview';
import { PredictionNotice } from '../status/prediction-notice';
import { Problems } from '../status/problems';
import { SiteCard } from '../status/site-card';
import { StoppedHosts } from '../status/stopped-hosts';
import './popup.css';
import { RecentAnswers } from './recent-answers';
import { LockdownNotice, PauseNotice, Switches } from './switches';
import { t } from './t';
import { ToolAlerts } from './tool-alerts';

function Content({ overview }: { overview: Overview }): VNode {
  const { items, alerts, tab, pausedUntil } = overview;
  const idle = items.length === 0 && alerts.length === 0;
  return (
    <>
      {pausedUntil !== undefined && <PauseNotice until={pausedUntil} />}
      {overview.lockdown && <LockdownNotice />}
      <ToolAlerts alerts={alerts} />
      {items.length > 0 && <Queue items={items} overview={overview} focus={{ tabId: tab?.tabId }} />}
      {idle && !tab?.origin && (
        <div class="card empty">
          <p>{t('popup_nothing_waits')}</p>
          <p class="small muted">{t('popup_no_site')}</p>
        </div>
      )}
      {idle && tab?.site && <p class="muted">{t('popup_nothing_waits')}</p>}
      <RecentAnswers recent={overview.recent} />
      {tab && <SiteCard overview={overview} tab={tab} />}
      {tab?.site && <StoppedHosts tab={tab} items={items} />}
    </>
  );
}

export function Popup({ tabId }: { tabId?: number }): VNode {
  const state = useOverview(tabId);
  const { overview } = state;
  return (
    <div class="popup">
      <header class="popup-head">
        <Logo size={22} />
        <h1>{t('extension_name')}</h1>
        <ActionButton look="quiet" action={() => browser.runtime.openOptionsPage()}>
          {t('popup_settings')}
        </ActionButton>
      </header>
      <main class="stack popup-body">
        <Problems {...state} />
        {overview && <Content overview={overview} />}
      </main>
      {overview && (
        <footer class="stack popup-foot">
          <Switches overview={overview} />
          <PredictionNotice prediction={overview.prediction} />
        </footer>
      )}
    </div>
  );
}
