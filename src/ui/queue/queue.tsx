import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { isDenied, type PendingItem } from '../../policy/approvals/pending-item';
import type { Overview } from '../../protocol/overview';
import { Button } from '../shared/button';
import { Captured } from '../shared/captured';
import { siteName } from '../shared/words';
import { GroupCard, initialSize } from './group-card';
import { type Focus, groupItems } from './grouping';
import './queue.css';
import { t } from './t';

/** No further group is drawn once this many items are, until the person asks. */
const ITEMS_DRAWN = 60;

interface QueueProps {
  items: PendingItem[];
  overview: Pick<Overview, 'overflow' | 'restrictions'>;
  focus: Focus;
}

/** What waits for the person. */
export function Queue({ items, overview, focus }: QueueProps): VNode {
  const [limit, setLimit] = useState(ITEMS_DRAWN);
  let drawn = 0;
  const groups = groupItems(items, focus).filter((group) => {
    if (drawn >= limit) return false;
    drawn += initialSize(group);
    return true;
  });
  const hidden = groups.reduce((left, group) => left - group.items.length, items.length);
  const denied = items.filter(isDenied).length;
  const heading = [
    denied < items.length && t.count('queue_heading', items.length - denied),
    denied > 0 && t.count('queue_heading_denied', denied),
  ];
  return (
    <section class="stack queue">
      <h2 aria-live="polite">{heading.filter(Boolean).join(' · ')}</h2>
      {groups.map((group) => (
        <GroupCard key={group.key} group={group} canOverride={!overview.restrictions.forbidOverrides} />
      ))}
      {hidden > 0 && (
        <Button look="quiet" onClick={() => setLimit(limit + ITEMS_DRAWN)}>
          {t.count('queue_more', Math.min(hidden, ITEMS_DRAWN))}
        </Button>
      )}
      {overview.overflow.map(({ site, count }) => (
        <p key={site} class="small muted">
          <Captured text={t.count('queue_overflow', count, siteName(site))} />
        </p>
      ))}
    </section>
  );
}
