import type { VNode } from 'preact';
import { hasEvidence, isDenied, type PendingItem } from '../../policy/approvals/pending-item';
import { clockText } from '../../protocol/clock-text';
import { translated } from '../../protocol/phrases';
import { sentenceGap } from '../../protocol/sentences';
import { Captured } from '../shared/captured';
import { useSecondsLeft } from '../shared/countdown';
import { Details } from '../shared/details';
import { AnswerButtons } from './answer-buttons';
import { Exact } from './figure';
import { HostCard } from './host-card';
import { isWaiting } from './incident';
import { ItemEvidence, Passage, Subject } from './item-evidence';
import { afterthought, itemSentence, waitingReason } from './item-sentence';
import { t } from './t';

const DICTATED_SHOWN = 3;

function TimeLeft({ until }: { until: number }): VNode {
  const seconds = useSecondsLeft(until);
  return (
    <span class="time-left small" role="timer" title={t('item_time_left_about')}>
      {t('item_time_left', clockText(seconds))}
    </span>
  );
}

export function ItemCard({ item, canOverride }: { item: PendingItem; canOverride: boolean }): VNode {
  const reason = waitingReason(item);
  const sentence = <Captured text={itemSentence(item)} />;
  const late = afterthought(item);
  const evidence = <ItemEvidence views={item.views} findings={item.findings} />;
  const timeLeft = item.heldUntil !== undefined && isWaiting(item) && <TimeLeft until={item.heldUntil} />;
  return (
    <HostCard host={item.host} verdict={isDenied(item) ? 'block' : item.verdict} note={timeLeft}>
      <p>
        {item.server ? <strong>{sentence}</strong> : sentence}
        {sentenceGap()}
        {reason && (
          <span class="muted">
            <Captured text={reason} />
          </span>
        )}
      </p>
      {item.dictated?.slice(0, DICTATED_SHOWN).map(({ value, origin }) => (
        <p key={value}>
          <strong>
            <Captured text={t('item_dictated', value, translated('origin', origin))} />
          </strong>
        </p>
      ))}
      <Subject item={item} />
      {Object.entries(item.scripts ?? {}).map(([path, text]) => (
        <Exact key={path} label={t('item_script', path)} text={text} />
      ))}
      {item.server && item.findings.length > 0 ? (
        <Details summary={t('item_server_evidence')}>{evidence}</Details>
      ) : (
        evidence
      )}
      {item.mention && !item.server && <Passage mention={item.mention} />}
      {item.subject.kind === 'request' && !item.server && !hasEvidence(item) && (
        <p class="small muted">{t(item.unseen ? `item_checked_${item.unseen}` : 'item_checked')}</p>
      )}
      {item.note && (
        <p class="small">
          <Captured text={t('item_note', translated('status', item.note))} />
        </p>
      )}
      {late && <p class="small muted">{late}</p>}
      <AnswerButtons item={item} canOverride={canOverride} />
    </HostCard>
  );
}
