import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { call } from '../../protocol/call';
import type { Overview } from '../../protocol/overview';
import { pause, setLockdown } from '../../protocol/ui-routes';
import { ActionButton } from '../shared/action-button';
import { AllowButton } from '../shared/allow-button';
import { Button } from '../shared/button';
import { clockText, useSecondsLeft } from '../shared/countdown';
import { Failure } from '../shared/failure';
import { Notice } from '../shared/notice';
import { useAction } from '../shared/use-action';
import { t } from './t';

const PAUSE_MINUTES = [5, 15, 60];

export function PauseNotice({ until }: { until: number }): VNode {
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

export function LockdownNotice(): VNode {
  return (
    <Notice tone="info">
      <div class="beside">
        <div>
          <p class="notice-title">{t('lockdown_title')}</p>
          <p>{t('lockdown_body')}</p>
        </div>
        <ActionButton action={() => call(setLockdown, { on: false })}>{t('lockdown_end')}</ActionButton>
      </div>
    </Notice>
  );
}

/** The two switches that act on every site. */
export function Switches({ overview }: { overview: Overview }): VNode {
  const { lockdown, pausedUntil, restrictions } = overview;
  const [choosing, setChoosing] = useState(false);
  const { run, error } = useAction();
  const canPause = !restrictions.forbidOverrides && !lockdown && pausedUntil === undefined;
  const pauseFor = (minutes: number): Promise<void> =>
    run(async () => {
      await call(pause, { minutes });
      setChoosing(false);
    });
  return (
    <div class="stack">
      <div class="beside">
        <label class="tick">
          <input
            class="switch"
            type="checkbox"
            role="switch"
            checked={lockdown}
            aria-checked={lockdown}
            onChange={() => run(() => call(setLockdown, { on: !lockdown }))}
          />
          <span>
            {t('lockdown_switch')} <span class="small muted lockdown-about">{t('lockdown_about')}</span>
          </span>
        </label>
        {canPause && (
          <Button small aria-expanded={choosing} onClick={() => setChoosing(!choosing)}>
            {t('pause_open')}
          </Button>
        )}
      </div>
      {canPause && choosing && (
        <Notice tone="warn">
          <p>{t('pause_about')}</p>
          <div class="row" ref={reveal}>
            {PAUSE_MINUTES.map((minutes) => (
              <AllowButton key={minutes} small subject="pause" onClick={() => pauseFor(minutes)}>
                {t('pause_minutes', minutes)}
              </AllowButton>
            ))}
          </div>
        </Notice>
      )}
      {restrictions.forbidOverrides && <p class="small muted">{t('pause_forbidden')}</p>}
      <Failure error={error} />
    </div>
  );
}

/** The choices open at the foot of the popup, which may be below its edge. */
function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'center' });
}
