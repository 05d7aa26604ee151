import type { VNode } from 'preact';
import { call } from '../../protocol/call';
import { pause } from '../../protocol/ui-routes';
import { AllowButton } from '../shared/allow-button';
import { Failure } from '../shared/failure';
import { Notice } from '../shared/notice';
import { useAction } from '../shared/use-action';
import { t } from './t';

const PAUSE_MINUTES = [5, 15, 60];

export function PauseChoices({ forbidden, onPaused }: { forbidden: boolean; onPaused(): void }): VNode {
  const { run, error } = useAction();
  if (forbidden) return <Notice tone="neutral">{t('pause_forbidden')}</Notice>;
  const pauseFor = (minutes: number): Promise<void> => run(() => call(pause, { minutes }).then(onPaused));
  return (
    <Notice tone="warn">
      <p>{t('pause_about')}</p>
      <div class="row">
        {PAUSE_MINUTES.map((minutes) => (
          <AllowButton key={minutes} small subject="pause" onClick={() => pauseFor(minutes)}>
            {t('pause_minutes', minutes)}
          </AllowButton>
        ))}
      </div>
      <Failure error={error} />
    </Notice>
  );
}
