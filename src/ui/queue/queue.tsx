import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { PendingItem } from '../../policy/approvals/pending-item';
import type { Overview } from '../../protocol/overview';
import { Captured } from '../shared/captured';
import { ShowMore } from '../shared/show-more';
import { siteName } from '../shared/words';
import { GroupCard, initialSize } from './group-card';
import { type Focus, groupItems } from './grouping';
import { isWaiting } from './incident';
import { IncidentCard } from './incident-card';
import './queue.css';
import { t } from './t';

/** No further group is drawn once this many items are, until the person asks. */
const ITEMS_DRAWN = 60;

interface QueueProps {
  items: PendingItem[];
  overview: Pick<Overview, 'overflow' | 'restrictions' | 'tab'>;
  focus: Focus;
  /** Only the most urgent thing is shown at first. */
  isCompact?: boolean;
}

/** What waits for the person, and what was stopped. */
export function Queue({ items, overview, focus, isCompact = false }: QueueProps): VNode {
  const [limit, setLimit] = useState(isCompact ? 1 : ITEMS_DRAWN);
  const isFolded = limit === 1;
  let drawn = 0;
  const groups = groupItems(items, focus).filter((group) => {
    if (drawn >= limit) return false;
    drawn += group.isIncident ? 1 : initialSize(group);
    return true;
  });
  const sizes = groups.map((group) => (isFolded && !group.isIncident ? 1 : group.items.length));
  const hidden = sizes.reduce((left, size) => left - size, items.length);
  const waiting = items.filter(isWaiting).length;
  const heading = [
    waiting > 0 && t.count('queue_heading', waiting),
    waiting < items.length && t.count('queue_heading_denied', items.length - waiting),
  ];
  return (
    <section class="stack queue">
      <h2 aria-live="polite">{heading.filter(Boolean).join(' · ')}</h2>
      {groups.map((group) => {
        const shared = {
          canOverride: !overview.restrictions.forbidOverrides,
          showsSite: group.site !== overview.tab?.site?.origin,
        };
        return group.isIncident ? (
          <IncidentCard key={group.key} {...shared} items={group.items} />
        ) : (
          <GroupCard
            key={group.key}
            {...shared}
            finders={group.items.flatMap(({ foundBy }) => foundBy ?? [])}
            group={isFolded ? { ...group, items: [group.items[0]] } : group}
          />
        );
      })}
      {hidden > 0 && (
        <ShowMore count={Math.min(hidden, ITEMS_DRAWN)} onClick={() => setLimit(limit + ITEMS_DRAWN)} />
      )}
      {overview.overflow.map(({ site, count }) => (
        <p key={site} class="small muted">
          <Captured text={t.count('queue_overflow', count, siteName(site))} />
        </p>
      ))}
    </section>
  );
}
