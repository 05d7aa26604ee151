import type { VNode } from 'preact';
import { call } from '../../protocol/call';
import { clockText } from '../../protocol/clock-text';
import type { Overview } from '../../protocol/overview';
import { pause } from '../../protocol/ui-routes';
import { ActionButton } from '../shared/action-button';
import { useSecondsLeft } from '../shared/countdown';
import { Notice } from '../shared/notice';
import { t } from './t';

function PauseNotice({ until }: { until: number }): VNode {
  const seconds = useSecondsLeft(until);
  return (
    <Notice tone="warn">
      <div class="beside">
        <div>
          <p class="notice-title" role="timer" aria-live="off">
            {t('pause_title', clockText(seconds))}
          </p>
          <p>{t('pause_body')}</p>
        </div>
        <ActionButton action={() => call(pause, { minutes: 0 })}>{t('pause_resume')}</ActionButton>
      </div>
    </Notice>
  );
}

/** Says that a lockdown or a pause overrules the settings of every site. */
export function SwitchNotice({ overview: { lockdown, pausedUntil } }: { overview: Overview }): VNode | null {
  if (lockdown) return <Notice tone="info" title={t('lockdown_title')} text={t('lockdown_body')} />;
  return pausedUntil === undefined ? null : <PauseNotice until={pausedUntil} />;
}
