import type { VNode } from 'preact';
import { type Answer, isClean } from '../../policy/approvals/answers';
import type { PendingItem } from '../../policy/approvals/pending-item';
import { call } from '../../protocol/call';
import { answerItems } from '../../protocol/ui-routes';
import { AllowButton } from '../shared/allow-button';
import { Captured } from '../shared/captured';
import { Failure } from '../shared/failure';
import { RemoveButton } from '../shared/remove-button';
import { useShowMore } from '../shared/show-more';
import { useAction } from '../shared/use-action';
import { siteName } from '../shared/words';
import { countHosts, type Group } from './grouping';
import { isWaiting } from './incident';
import { ItemCard } from './item-card';
import { ReviewCard } from './review-card';
import { t } from './t';
import { ToolQuestion } from './tool-question';

/** A group with more items than this is a storm: it gets a summary and a few samples, and this many more on request. */
const PAGE = 40;
const STORM_SAMPLES = 3;
const STORM_HOSTS = 4;

/** How many items a group shows at first. */
export function initialSize({ items }: Group): number {
  return items.length > PAGE ? STORM_SAMPLES : items.length;
}

function StormSummary({ items }: { items: PendingItem[] }): VNode {
  const hosts = countHosts(items);
  return (
    <>
      <p>{t('queue_storm')}</p>
      <ul class="plain-list small">
        {hosts.slice(0, STORM_HOSTS).map(({ host, count }) => (
          <li key={host}>
            {count.toLocaleString()} × <Captured text={host} />
          </li>
        ))}
        {hosts.length > STORM_HOSTS && <li>{t.count('queue_storm_hosts', hosts.length - STORM_HOSTS)}</li>}
      </ul>
    </>
  );
}

interface GroupCardProps {
  group: Group;
  canOverride: boolean;
  showsSite: boolean;
  /** The undeclared tool of each picture that has one, also of those that are folded away. */
  finders: string[];
}

export function GroupCard({ group, canOverride, showsSite, finders }: GroupCardProps): VNode {
  const { items, site } = group;
  const [shown, more] = useShowMore(items, initialSize(group), PAGE);
  const { run, busy, error } = useAction();
  const isRun = items.every((item) => item.subject.kind === 'tool');
  // One button never releases what the person could not have read.
  const clean = more ? [] : items.filter(isClean);
  const idsOf = (some: PendingItem[]): string[] => some.map((item) => item.id);
  const answerAll = (some: PendingItem[], answer: Answer): Promise<void> =>
    run(() => call(answerItems, { ids: idsOf(some), answer }));
  const title =
    items.length === 1 || items[0]?.review
      ? t('queue_from_site', siteName(site))
      : t(isRun ? 'queue_from_run' : 'queue_from_answer', items.length, siteName(site));
  return (
    <div class="group card">
      <div class="group-head stack" hidden={items.length === 1 && !showsSite}>
        <div class="row spread">
          <p class="small muted">
            <Captured text={title} />
          </p>
          {items.length > 1 && (
            <div class="row">
              {clean.length > 1 && (
                <AllowButton
                  small
                  subject={idsOf(clean).join()}
                  disabled={busy}
                  onClick={() => answerAll(clean, 'once')}
                >
                  {t(isRun ? 'queue_run_clean' : 'queue_load_clean', clean.length)}
                </AllowButton>
              )}
              <RemoveButton small disabled={busy} onPress={() => answerAll(items, 'block')}>
                {t(items.some(isWaiting) ? 'queue_deny_all' : 'queue_dismiss_all')}
              </RemoveButton>
            </div>
          )}
        </div>
        {items.length > PAGE && <StormSummary items={items} />}
        <Failure error={error} />
      </div>
      {[...new Set(finders)].map((tool) => (
        <ToolQuestion
          key={tool}
          site={site}
          tool={tool}
          count={finders.filter((each) => each === tool).length}
        />
      ))}
      {shown.map((item) =>
        item.review ? (
          <ReviewCard key={item.key} item={item} review={item.review} />
        ) : (
          <ItemCard key={item.key} item={item} canOverride={canOverride} />
        ),
      )}
      {more && <div class="group-foot">{more}</div>}
    </div>
  );
}
