import type { VNode } from 'preact';
import type { Overview } from '../../protocol/overview';
import { carriesData, isWaiting } from '../queue/incident';
import { Queue } from '../queue/queue';
import { useOverview } from '../shared/use-overview';
import { ModeNotice } from '../status/mode-notice';
import { Problems } from '../status/problems';
import { SiteCard } from '../status/site-card';
import { SiteDetails } from '../status/site-details';
import { StoppedHosts } from '../status/stopped-hosts';
import './popup.css';
import { isHeld } from '../queue/grouping';
import { GateNotice } from './gate-notice';
import { Header } from './header';
import { RecentAnswers } from './recent-answers';
import { t } from './t';
import { ToolAlerts } from './tool-alerts';

interface PopupProps {
  tabId?: number;
  /** Under the toolbar there is room for one thing at a time. */
  isCompact: boolean;
}

/** What needs the person, the most urgent first. */
function Attention({ overview, isCompact }: { overview: Overview; isCompact: boolean }): VNode {
  const { items, alerts, tab } = overview;
  const queue = items.length > 0 && (
    <Queue {...{ items, overview, isCompact }} focus={{ tabId: tab?.tabId }} />
  );
  const sent = alerts.length > 0 && <ToolAlerts alerts={alerts} />;
  if (!queue || !sent) return queue || sent || <p class="muted">{t('popup_nothing_waits')}</p>;
  // What is held is running out of time. Otherwise only data that got out matters more than what was stopped.
  const isQueueFirst =
    items.some((item) => isHeld(item) && isWaiting(item)) ||
    !alerts.some(({ findings }) => carriesData(findings));
  const summary = isQueueFirst
    ? t.count(
        alerts.some(({ gateDown }) => gateDown) ? 'popup_also_unsure' : 'popup_also_sent',
        alerts.length,
      )
    : t.count('popup_also_stopped', items.length);
  return (
    <>
      {isQueueFirst ? queue : sent}
      <details class="fold" open={!isCompact}>
        <summary>{summary}</summary>
        <div class="stack">{isQueueFirst ? sent : queue}</div>
      </details>
    </>
  );
}

function Content({ overview, isCompact }: { overview: Overview; isCompact: boolean }): VNode {
  const { items, alerts, tab } = overview;
  const idle = items.length === 0 && alerts.length === 0;
  return (
    <>
      {tab && <SiteCard overview={overview} tab={tab} isBrief={!idle} />}
      <GateNotice state={overview.gate} />
      <ModeNotice overview={overview} />
      {(!idle || tab?.site) && <Attention overview={overview} isCompact={isCompact} />}
      {idle && !tab?.origin && (
        <div class="card empty">
          <p>{t('popup_nothing_waits')}</p>
          <p class="small muted">{t('popup_no_site')}</p>
        </div>
      )}
      <RecentAnswers
        recent={overview.recent}
        tools={overview.allowedTools}
        showsLatest={idle || !isCompact}
      />
      {tab?.site && <StoppedHosts tab={tab} />}
      {tab?.site && <SiteDetails overview={overview} tab={tab} site={tab.site} isCardBrief={!idle} />}
    </>
  );
}

export function Popup({ tabId, isCompact }: PopupProps): VNode {
  const state = useOverview(tabId);
  const { overview } = state;
  return (
    <div class="popup">
      <Header overview={overview} />
      <main class="stack popup-body">
        <Problems {...state} />
        {overview && <Content overview={overview} isCompact={isCompact} />}
      </main>
    </div>
  );
}
