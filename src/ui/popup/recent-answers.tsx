import type { VNode } from 'preact';
import { useId } from 'preact/hooks';
import { call } from '../../protocol/call';
import type { AllowedTool, RecentAnswer } from '../../protocol/overview';
import { undoAnswer } from '../../protocol/ui-routes';
import { ActionButton } from '../shared/action-button';
import { Captured } from '../shared/captured';
import { channelName, channelPlural, snake } from '../shared/words';
import { AllowedTools } from './allowed-tools';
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

interface RecentAnswersProps {
  recent: RecentAnswer[];
  tools: AllowedTool[];
  /** The latest answer stands outside the fold, so that a slip is one press to undo. */
  showsLatest: boolean;
}

export function RecentAnswers({ recent, tools, showsLatest }: RecentAnswersProps): VNode {
  const folded = recent.toSorted((a, b) => b.at - a.at);
  const latest = showsLatest ? folded.shift() : undefined;
  return (
    <>
      {latest && (
        <section class="card site-card" aria-label={t('recent_latest')}>
          <Answered key={latest.undoId} {...latest} />
        </section>
      )}
      {folded.length + tools.length > 0 && (
        <details class="fold">
          <summary>{t('recent_heading')}</summary>
          <div class="card stack">
            {folded.map((answer) => (
              <Answered key={answer.undoId} {...answer} />
            ))}
            {folded.length > 0 && <p class="small muted">{t('recent_about')}</p>}
            <AllowedTools tools={tools} />
          </div>
        </details>
      )}
    </>
  );
}
