import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Site } from '../../policy/settings/site';
import { call } from '../../protocol/call';
import type { Overview, SelfTest, TabStatus } from '../../protocol/overview';
import { runSelfTest, unprotectSite, updateSite } from '../../protocol/ui-routes';
import { ActionButton } from '../shared/action-button';
import { Captured } from '../shared/captured';
import { Failure } from '../shared/failure';
import { Notice } from '../shared/notice';
import { useSetting } from '../shared/use-setting';
import { siteName } from '../shared/words';
import { BrowserLimits, OpenGaps } from './gaps';
import { ModePicker } from './mode-picker';
import { ProtectOffer } from './protect-offer';
import { SeenList } from './seen-list';
import { siteState } from './site-state';
import { StateBadge } from './state-badge';
import './status.css';
import { StatusLines } from './status-lines';
import { t } from './t';
import { ToolChoices } from './tool-choices';
import { WebRtcSwitch } from './web-rtc-switch';

interface SiteCardProps {
  overview: Overview;
  tab: TabStatus;
}

function SiteControls({ overview, tab, site }: SiteCardProps & { site: Site }): VNode {
  const { origin } = site;
  const { restrictions } = overview;
  const mode = useSetting(site.mode, (next) => call(updateSite, { origin, mode: next }));
  const managed = restrictions.sites.includes(origin);
  const [selfTest, setSelfTest] = useState<SelfTest>();
  const test = async (): Promise<void> => {
    setSelfTest(undefined);
    setSelfTest(await call(runSelfTest, { tabId: tab.tabId }));
  };
  return (
    <>
      <StatusLines tab={tab} state={siteState(overview)} />
      {tab.seen && <SeenList seen={tab.seen} />}
      <ToolChoices site={site} used={tab.seen?.tools ?? []} disabled={managed} />
      <OpenGaps tab={tab} />
      <ModePicker mode={mode.shown} minimum={restrictions.minimumMode} onPick={mode.set} />
      <Failure error={mode.error} />
      <WebRtcSwitch site={site} tabId={tab.tabId} disabled={managed} />
      <BrowserLimits tab={tab} />
      <div class="row spread">
        <ActionButton small action={test}>
          {t('site_self_test')}
        </ActionButton>
        {managed ? (
          <p class="small muted">{t('site_managed')}</p>
        ) : (
          <ActionButton look="quiet" small action={() => call(unprotectSite, { origin })}>
            {t('site_unprotect')}
          </ActionButton>
        )}
      </div>
      {selfTest && (
        <Notice
          tone={selfTest.passed ? 'good' : 'bad'}
          title={t(selfTest.passed ? 'site_self_test_passed' : 'site_self_test_failed')}
        >
          <Captured text={selfTest.detail} />
        </Notice>
      )}
    </>
  );
}

/** The status and settings of one tab's site, or the offer to protect it. */
export function SiteCard({ overview, tab }: SiteCardProps): VNode | null {
  const { site } = tab;
  const origin = site?.origin ?? tab.origin;
  if (!origin) return null;
  const about = [tab.appName, origin !== tab.origin && t('site_embedded')].filter(Boolean).join(' · ');
  return (
    <section key={origin} class="card stack" style="--gap: 10px">
      <div class="beside">
        <div>
          <h2 class="site-name">
            <Captured text={siteName(origin)} />
          </h2>
          {site && about && (
            <p class="small muted">
              <Captured text={about} />
            </p>
          )}
        </div>
        <StateBadge state={site ? siteState(overview) : 'off'} />
      </div>
      {site ? (
        <SiteControls overview={overview} tab={tab} site={site} />
      ) : (
        <>
          <ProtectOffer tabId={tab.tabId} origin={origin} />
          <p class="small muted">
            {t('protect_reads')} {overview.prediction === 'untouched' && t('protect_prediction')}
          </p>
        </>
      )}
    </section>
  );
}
