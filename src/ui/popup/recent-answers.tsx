import type { VNode } from 'preact';
import { useId } from 'preact/hooks';
import { call } from '../../protocol/call';
import type { RecentAnswer } from '../../protocol/overview';
import { undoAnswer } from '../../protocol/ui-routes';
import { ActionButton } from '../shared/action-button';
import { Captured } from '../shared/captured';
import { channelName, channelPlural, snake } from '../shared/words';
import { t } from './t';

function Answered({ undoId, answer, channel, host, isServer }: RecentAnswer): VNode {
  const textId = useId();
  const what = answer === 'always' ? channelPlural(channel) : channelName(channel);
  return (
    <div class="beside">
      <p id={textId}>
        <Captured text={isServer ? t('recent_server', host) : t(`recent_${snake(answer)}`, what, host)} />
      </p>
      <ActionButton small aria-describedby={textId} action={() => call(undoAnswer, { undoId })}>
        {t('recent_undo')}
      </ActionButton>
    </div>
  );
}

export function RecentAnswers({ recent }: { recent: RecentAnswer[] }): VNode | null {
  const [latest, ...earlier] = recent.toSorted((a, b) => b.at - a.at);
  if (!latest) return null;
  return (
    <section class="card stack" style="--gap: 4px" aria-label={t('recent_heading')}>
      <Answered key={latest.undoId} {...latest} />
      <p class="small muted">
        {t(recent.every(({ answer }) => answer === 'block') ? 'recent_about_denied' : 'recent_about')}
      </p>
      {earlier.length > 0 && (
        <details>
          <summary class="small muted">{t.count('recent_earlier', earlier.length)}</summary>
          <div class="stack">
            {earlier.map((answer) => (
              <Answered key={answer.undoId} {...answer} />
            ))}
          </div>
        </details>
      )}
    </section>
  );
}
