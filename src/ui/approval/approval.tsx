import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { call } from '../../protocol/call';
import { sentenceGap } from '../../protocol/sentences';
import { closeApproval } from '../../protocol/ui-routes';
import { groupKey, isHeld } from '../queue/grouping';
import { isWaiting } from '../queue/incident';
import { Queue } from '../queue/queue';
import { Logo } from '../shared/logo';
import { useOverview } from '../shared/use-overview';
import { ModeNotice } from '../status/mode-notice';
import { Problems } from '../status/problems';
import './approval.css';
import { t } from './t';

/** Has the window closed once it is `finished`. Returns whether it stays meanwhile, for a run's next call. */
function useClosing(finished: boolean): boolean {
  const [staying, setStaying] = useState(false);
  useEffect(() => {
    if (!finished) return undefined;
    let timer: ReturnType<typeof setTimeout> | undefined;
    let wanted = true;
    const ask = async (): Promise<void> => {
      const waitMs = await call(closeApproval, {});
      if (!wanted || !waitMs) return;
      setStaying(true);
      timer = setTimeout(ask, waitMs);
    };
    void ask();
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [finished]);
  return finished && staying;
}

/** Shows one item first, then the rest of its group and whatever else is held. Closes when none is left. */
export function Approval({ itemKey }: { itemKey?: string }): VNode {
  const state = useOverview();
  const { overview } = state;
  // A group outlives the item that led to it, and so does each run that has had a call held here.
  const groups = useRef(new Set<string>()).current;
  for (const item of overview?.items ?? []) {
    if (item.key === itemKey || (isHeld(item) && item.subject.kind === 'tool')) groups.add(groupKey(item));
  }
  const items = overview?.items.filter((item) => isHeld(item) || groups.has(groupKey(item)));
  const finished = items?.length === 0;
  const staying = useClosing(finished);
  return (
    <main class="stack approval">
      <div class="approval-head">
        <Logo size={32} />
        <div>
          <h1>{t('extension_name')}</h1>
          {items && !finished && (
            <p class="small muted">
              {t('approval_nothing_sent')}
              {sentenceGap()}
              {t(
                items.some((item) => isHeld(item) && isWaiting(item))
                  ? 'approval_close_denies'
                  : 'approval_close_keeps',
              )}
            </p>
          )}
        </div>
      </div>
      <Problems {...state} />
      {staying && (
        <section class="card stack" role="status">
          <h2>{t('approval_idle')}</h2>
          <p class="muted">{t('approval_idle_about')}</p>
        </section>
      )}
      {overview && items && !finished && <Queue items={items} overview={overview} focus={{ key: itemKey }} />}
      {overview && !finished && <ModeNotice overview={overview} />}
    </main>
  );
}
