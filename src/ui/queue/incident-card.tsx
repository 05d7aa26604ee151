import type { VNode } from 'preact';
import { useId, useState } from 'preact/hooks';
import type { PendingItem } from '../../policy/approvals/pending-item';
import { call } from '../../protocol/call';
import { sentenceGap, sentences } from '../../protocol/sentences';
import { answerItems } from '../../protocol/ui-routes';
import { VerdictBadge } from '../shared/badge';
import { Button } from '../shared/button';
import { Captured } from '../shared/captured';
import { Failure } from '../shared/failure';
import { RemoveButton } from '../shared/remove-button';
import { useAction } from '../shared/use-action';
import { capitalised, channelName, siteName } from '../shared/words';
import { Override } from './answer-buttons';
import { incidentOf } from './incident';
import { IncidentActions, Passage } from './incident-parts';
import { storyOf } from './incident-story';
import { FoundText, Subject, TechnicalDetails } from './item-evidence';
import { t } from './t';

const ROWS_AT_FIRST = 2;
const MORE_ROWS = 20;

interface IncidentCardProps {
  items: [PendingItem, ...PendingItem[]];
  canOverride: boolean;
  showsSite: boolean;
}

function RequestRow({ item, canOverride }: { item: PendingItem; canOverride: boolean }): VNode {
  const { subject, channel, views, findings } = item;
  const name = subject.kind === 'tool' ? t('incident_call', subject.tool) : capitalised(channelName(channel));
  return (
    <li class="request-row">
      <details>
        <summary class="small muted">
          <Captured text={t('incident_request', name)} />
        </summary>
        <div class="stack">
          <Subject item={item} />
          <TechnicalDetails views={views} findings={findings} />
        </div>
      </details>
      <Override item={item} canOverride={canOverride} small>
        <Subject item={item} />
      </Override>
    </li>
  );
}

/** The blocked requests of one attempt, told as what happened. */
export function IncidentCard({ items, canOverride, showsSite }: IncidentCardProps): VNode {
  const headingId = useId();
  const [rows, setRows] = useState(ROWS_AT_FIRST);
  const { run, busy, error } = useAction();
  const incident = incidentOf(items);
  const { host, mention, site } = incident;
  const hidden = items.length - rows;
  const dismiss = (): Promise<void> =>
    run(() => call(answerItems, { ids: items.map(({ id }) => id), answer: 'block' }));
  return (
    <article class="card stack incident tone-bad" aria-labelledby={headingId}>
      <div class="item-head">
        <h3 id={headingId}>
          <Captured text={host} />
        </h3>
        {showsSite && (
          <span class="small muted">
            <Captured text={t('queue_from_site', siteName(site))} />
          </span>
        )}
        <VerdictBadge verdict="block" />
      </div>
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
          {t('answer_dismiss')}
        </RemoveButton>
      </IncidentActions>
      <Failure error={error} />
      <ul class="plain-list">
        {items.slice(0, rows).map((item) => (
          <RequestRow key={item.key} item={item} canOverride={canOverride} />
        ))}
      </ul>
      {hidden > 0 && (
        <Button look="quiet" small onClick={() => setRows(rows + MORE_ROWS)}>
          {t.count('queue_more', Math.min(hidden, MORE_ROWS))}
        </Button>
      )}
    </article>
  );
}
