import type { VNode } from 'preact';
import type { PendingItem } from '../../policy/approvals/pending-item';
import { call } from '../../protocol/call';
import { sentenceGap, sentences } from '../../protocol/sentences';
import { answerItems } from '../../protocol/ui-routes';
import { Captured } from '../shared/captured';
import { Details } from '../shared/details';
import { Failure } from '../shared/failure';
import { RemoveButton } from '../shared/remove-button';
import { useShowMore } from '../shared/show-more';
import { useAction } from '../shared/use-action';
import { capitalised, channelName, siteName } from '../shared/words';
import { Override } from './answer-buttons';
import type { Items } from './grouping';
import { HostCard } from './host-card';
import { incidentOf } from './incident';
import { IncidentActions } from './incident-actions';
import { storyOf } from './incident-story';
import { FoundText, Passage, Subject, TechnicalDetails } from './item-evidence';
import { t } from './t';

const ROWS_AT_FIRST = 2;
const MORE_ROWS = 20;

interface IncidentCardProps {
  items: Items;
  canOverride: boolean;
  showsSite: boolean;
}

function RequestRow({ item, canOverride }: { item: PendingItem; canOverride: boolean }): VNode {
  const { subject, channel, views, findings } = item;
  const name = subject.kind === 'tool' ? t('incident_call', subject.tool) : capitalised(channelName(channel));
  return (
    <li class="request-row">
      <Details summary={t('incident_request', name)}>
        <Subject item={item} />
        <TechnicalDetails views={views} findings={findings} />
      </Details>
      <Override item={item} canOverride={canOverride} small>
        <Subject item={item} />
      </Override>
    </li>
  );
}

/** The blocked requests of one attempt, told as what happened. */
export function IncidentCard({ items, canOverride, showsSite }: IncidentCardProps): VNode {
  const [rows, more] = useShowMore(items, ROWS_AT_FIRST, MORE_ROWS);
  const { run, busy, error } = useAction();
  const incident = incidentOf(items);
  const { host, mention, site } = incident;
  const dismiss = (): Promise<void> =>
    run(() => call(answerItems, { ids: items.map(({ id }) => id), answer: 'block' }));
  const note = showsSite && (
    <span class="small muted">
      <Captured text={t('queue_from_site', siteName(site))} />
    </span>
  );
  return (
    <HostCard host={host} verdict="block" note={note} look="card incident tone-bad">
      <p>
        <strong>
          <Captured text={storyOf(incident)} />
        </strong>
        {sentenceGap()}
        {sentences(t('incident_stopped'), t(mention ? 'incident_advice_planted' : 'incident_advice'))}
      </p>
      <FoundText
        views={items[0].views}
        findings={items[0].findings}
        label={t('incident_would_have_sent')}
        limit={1}
      />
      {mention && <Passage mention={mention} />}
      <IncidentActions incident={incident} incognito={items[0].incognito}>
        <RemoveButton look="primary" disabled={busy} onPress={dismiss}>
          {t('button_dismiss')}
        </RemoveButton>
      </IncidentActions>
      <Failure error={error} />
      <ul class="plain-list">
        {rows.map((item) => (
          <RequestRow key={item.key} item={item} canOverride={canOverride} />
        ))}
      </ul>
      {more}
    </HostCard>
  );
}
