import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { call } from '../../protocol/call';
import { closeApproval } from '../../protocol/ui-routes';
import { groupKey, isHeld } from '../queue/grouping';
import { Queue } from '../queue/queue';
import { Logo } from '../shared/logo';
import { useOverview } from '../shared/use-overview';
import { Problems } from '../status/problems';
import './approval.css';
import { t } from './t';

/** Shows one item first, then the rest of its group and whatever else is held. Closes when none is left. */
export function Approval({ itemKey }: { itemKey?: string }): VNode {
  const state = useOverview();
  const { overview } = state;
  // The group outlives the item that led to it.
  const group = useRef<string | undefined>(undefined);
  const chosen = overview?.items.find((item) => item.key === itemKey);
  if (chosen) group.current = groupKey(chosen);
  const items = overview?.items.filter((item) => isHeld(item) || groupKey(item) === group.current);
  const finished = items?.length === 0;
  useEffect(() => {
    if (finished) void call(closeApproval, {});
  }, [finished]);
  return (
    <main class="stack approval">
      <div class="approval-head">
        <Logo size={32} />
        <div>
          <h1>{t('extension_name')}</h1>
          {items && !finished && (
            <p class="small muted">
              {t('approval_nothing_sent')}{' '}
              {t(items.some(isHeld) ? 'approval_close_denies' : 'approval_close_keeps')}
            </p>
          )}
        </div>
      </div>
      <Problems {...state} />
      {overview && items && !finished && <Queue items={items} overview={overview} focus={{ key: itemKey }} />}
    </main>
  );
}
