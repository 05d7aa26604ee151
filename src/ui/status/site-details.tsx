import type { VNode } from 'preact';
import type { Site } from '../../policy/settings/site';
import { call } from '../../protocol/call';
import type { Overview, SelfTest, TabStatus } from '../../protocol/overview';
import { translated } from '../../protocol/phrases';
import { runSelfTest, unprotectSite, updateSite } from '../../protocol/ui-routes';
import { ActionButton } from '../shared/action-button';
import { Button } from '../shared/button';
import { Failure } from '../shared/failure';
import { Notice } from '../shared/notice';
import { useAction } from '../shared/use-action';
import { useSetting } from '../shared/use-setting';
import { BrowserLimits } from './gaps';
import { ModePicker } from './mode-picker';
import { PredictionNotice } from './prediction-notice';
import { SeenList, UnreadFiles } from './seen-list';
import { siteState } from './site-state';
import './status.css';
import { StatusLines } from './status-lines';
import { t } from './t';
import { ToolChoices } from './tool-choices';
import { WebRtcSwitch } from './web-rtc-switch';

interface SiteDetailsProps {
  overview: Overview;
  tab: TabStatus;
  site: Site;
  /** The site's card then has no room to name the files that were not read. */
  isCardBrief: boolean;
}

/** What Sluice sees on a protected site, and its settings. None of that is needed on an ordinary day. */
export function SiteDetails({ overview, tab, site, isCardBrief }: SiteDetailsProps): VNode {
  const { origin } = site;
  const { restrictions } = overview;
  const mode = useSetting(site.mode, (next) => call(updateSite, { origin, mode: next }));
  const managed = restrictions.sites.includes(origin);
  const test = useAction<SelfTest>();
  return (
    <details class="fold">
      <summary>{t('site_details')}</summary>
      <div class="card stack" style="--gap: 10px">
        <StatusLines tab={tab} state={siteState(overview)} />
        {isCardBrief && tab.seen && <UnreadFiles files={tab.seen.unread} />}
        {tab.seen && <SeenList seen={tab.seen} />}
        <ToolChoices site={site} used={tab.seen?.tools ?? []} disabled={managed} />
        <ModePicker
          mode={mode.shown}
          minimum={restrictions.siteModes?.[origin] ?? restrictions.minimumMode}
          onPick={mode.set}
        />
        <Failure error={mode.error} />
        <WebRtcSwitch site={site} tabId={tab.tabId} disabled={managed} />
        <BrowserLimits tab={tab} />
        <PredictionNotice overview={overview} />
        <div class="row spread">
          <Button
            small
            aria-busy={test.busy}
            onClick={() => test.busy || test.run(() => call(runSelfTest, { tabId: tab.tabId }))}
          >
            {t('site_self_test')}
          </Button>
          {managed ? (
            <p class="small muted">{t('site_managed')}</p>
          ) : (
            <ActionButton look="quiet" small action={() => call(unprotectSite, { origin })}>
              {t('site_unprotect')}
            </ActionButton>
          )}
        </div>
        <Failure error={test.error} />
        {test.result && (
          <Notice
            tone={test.result.passed ? 'good' : 'bad'}
            title={t(test.result.passed ? 'site_self_test_passed' : 'site_self_test_failed')}
            text={translated('status', test.result.detail)}
          />
        )}
      </div>
    </details>
  );
}
