import type { VNode } from 'preact';
import { useId } from 'preact/hooks';
import { call } from '../../protocol/call';
import type { AllowedTool, RecentAnswer } from '../../protocol/overview';
import { undoAnswer } from '../../protocol/ui-routes';
import { Captured } from '../shared/captured';
import { Failure } from '../shared/failure';
import { RemoveButton } from '../shared/remove-button';
import { useAction } from '../shared/use-action';
import { channelName, channelPlural, listed, siteName, snake } from '../shared/words';
import { t } from './t';

function Undoable({ undoId, text, label }: { undoId: string; text: string; label: string }): VNode {
  const { run, busy, error } = useAction();
  const textId = useId();
  const undo = (): Promise<void> => run(() => call(undoAnswer, { undoId }));
  return (
    <>
      <div class="beside">
        <p id={textId}>
          <Captured text={text} />
        </p>
        <RemoveButton small disabled={busy} aria-describedby={textId} onPress={undo}>
          {label}
        </RemoveButton>
      </div>
      <Failure error={error} />
    </>
  );
}

function answerRow({ undoId, answer, channel, host, isServer }: RecentAnswer): VNode {
  const what = answer === 'always' ? channelPlural(channel) : channelName(channel);
  const text = isServer ? t('recent_server', host) : t(`recent_${snake(answer)}`, what, host);
  return <Undoable key={undoId} undoId={undoId} text={text} label={t('recent_undo')} />;
}

function toolRow({ undoId, kind, tool, only, mcp, site }: AllowedTool): VNode {
  const text = t(`tools_${kind}`, tool, mcp?.server ?? siteName(site), listed(only));
  return <Undoable key={undoId} undoId={undoId} text={text} label={t('tools_revoke')} />;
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
        <section class="card stack site-card" aria-label={t('recent_latest')}>
          {answerRow(latest)}
        </section>
      )}
      {folded.length + tools.length > 0 && (
        <details class="fold">
          <summary>{t('recent_heading')}</summary>
          <div class="card stack">
            {folded.map(answerRow)}
            {folded.length > 0 && <p class="small muted">{t('recent_about')}</p>}
            {tools.length > 0 && <h2>{t('tools_heading')}</h2>}
            {tools.map(toolRow)}
          </div>
        </details>
      )}
    </>
  );
}
