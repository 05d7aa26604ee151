import type { VNode } from 'preact';
import type { Overview, TabStatus } from '../../protocol/overview';
import { sentences } from '../../protocol/sentences';
import { Badge, type Tone } from '../shared/badge';
import { Captured } from '../shared/captured';
import { modeSentence, siteName } from '../shared/words';
import { OpenGaps } from './gaps';
import { ProtectOffer } from './protect-offer';
import { UnreadFiles } from './seen-list';
import { type SiteState, siteState } from './site-state';
import './status.css';
import { t } from './t';

const TONES: Record<SiteState, Tone> = {
  protected: 'good',
  partly: 'warn',
  off: 'neutral',
  paused: 'warn',
  faulty: 'bad',
};

interface SiteCardProps {
  overview: Overview;
  tab: TabStatus;
  /** Something else needs the room. */
  isBrief: boolean;
}

/** What the person can expect here, in one sentence. */
function summaryOf({ site, conversation }: TabStatus): string {
  if (site?.mode !== 'standard') return modeSentence(site?.mode ?? 'strict');
  const seesSearches = conversation === 'stream' || conversation === 'not-begun';
  return t(seesSearches ? 'site_summary_stream' : 'site_summary_typed_only');
}

/** The state of one tab's site, or the offer to protect it. */
export function SiteCard({ overview, tab, isBrief }: SiteCardProps): VNode | null {
  const { site } = tab;
  const origin = site?.origin ?? tab.origin;
  if (!origin) return null;
  const state = site ? siteState(overview) : 'off';
  const about = [tab.appName, origin !== tab.origin && t('site_embedded')].filter(Boolean).join(' · ');
  return (
    <section key={origin} class="card stack site-card">
      <div class="beside">
        <h2 class="site-name">
          <Captured text={siteName(origin)} />{' '}
          {site && about && (
            <span class="small muted">
              <Captured text={about} />
            </span>
          )}
        </h2>
        <Badge tone={TONES[state]}>{t(`state_${state}`)}</Badge>
      </div>
      {site ? (
        <>
          {!isBrief && !overview.lockdown && (state === 'protected' || state === 'partly') && (
            <p class="small muted">{summaryOf(tab)}</p>
          )}
          <OpenGaps tab={tab} />
          {!isBrief && tab.seen && <UnreadFiles files={tab.seen.unread} />}
        </>
      ) : (
        <>
          <ProtectOffer tabId={tab.tabId} origin={origin} />
          <p class="small muted">
            {sentences(t('protect_reads'), overview.prediction === 'untouched' && t('protect_prediction'))}
          </p>
        </>
      )}
    </section>
  );
}
