import type { VNode } from 'preact';
import { useId, useState } from 'preact/hooks';
import { COUNTED, type DestinationDigest, type DigestAnswer } from '../../../policy/audit/activity-digest';
import type { ActivityFilter } from '../../../policy/audit/activity-query';
import { getDigest } from '../../../protocol/options-routes';
import { Badge } from '../../shared/badge';
import { Button } from '../../shared/button';
import { Captured } from '../../shared/captured';
import { Failure } from '../../shared/failure';
import { Segments } from '../../shared/segments';
import { useLive } from '../../shared/use-live';
import { siteName } from '../../shared/words';
import { Reasons } from '../findings';
import { Disclosure } from '../parts';
import { t } from '../t';
import { answerLabel, UndoAnswer, useAnswersInForce } from './undo-answer';

const REFRESH_MS = 1000;
const PERIOD_HOURS = ['24', '168', '720', '2160'] as const;
const LATEST_ANSWERS = 2;
const TONES = { stopped: 'good', out: 'bad', unsure: 'warn', asked: 'neutral' } as const;
const WHEN = new Intl.DateTimeFormat([], {
  month: 'short',
  day: 'numeric',
  hour: 'numeric',
  minute: '2-digit',
});

interface DigestProps {
  onShowRecords(filter: ActivityFilter): void;
}

/** What happened that the person would want to know, by chat and destination. */
export function Digest({ onShowRecords }: DigestProps): VNode {
  const [period, setPeriod] = useState<(typeof PERIOD_HOURS)[number]>('168');
  const { value: digest, error } = useLive(getDigest, { hours: Number(period) }, REFRESH_MS);
  const inForce = useAnswersInForce();
  const chats = [...Map.groupBy(digest?.destinations ?? [], ({ site }) => site)];
  return (
    <div class="digest stack">
      <Segments<typeof period>
        label={t('activity_period')}
        value={period}
        choices={PERIOD_HOURS.map((hours) => [hours, t(`activity_period_${hours}`)])}
        onChange={setPeriod}
      />
      <Failure error={error} />
      {!digest && !error && <p class="muted">{t('options_loading')}</p>}
      {digest && (
        <ul class="plain-list card totals" aria-label={t('activity_totals')}>
          {COUNTED.filter((name) => name !== 'unsure' || digest.totals.unsure > 0).map((name) => (
            <li key={name} class={digest.totals[name] > 0 ? `tone-${TONES[name]}` : 'muted'}>
              {t.count(`activity_total_${name}`, digest.totals[name])}
            </li>
          ))}
        </ul>
      )}
      {digest && chats.length === 0 && <p class="empty">{t('activity_quiet')}</p>}
      {chats.map(([site, destinations]) => (
        <section key={site} class="card section">
          <h2>
            <Captured text={t('activity_in_chat', siteName(site))} />
          </h2>
          <ul class="plain-list destinations">
            {destinations.map((destination) => (
              <Destination key={destination.host} {...{ destination, inForce, onShowRecords }} />
            ))}
          </ul>
        </section>
      ))}
      {!!digest?.omitted && <p class="muted">{t.count('activity_omitted', digest.omitted)}</p>}
      {chats.length > 0 && <p class="small muted">{t('activity_counting')}</p>}
    </div>
  );
}

interface DestinationProps extends DigestProps {
  destination: DestinationDigest;
  inForce: ReadonlySet<string> | undefined;
}

function Destination({ destination, inForce, onShowRecords }: DestinationProps): VNode {
  const { site, host, lastAt, reasons, answers, out, unsure } = destination;
  const id = useId();
  const line = (answer: DigestAnswer): VNode => (
    <div key={`${answer.at} ${answer.undoId}`} class="row answer">
      <span>{t('activity_you_answered', answerLabel(answer), WHEN.format(answer.at))}</span>
      <UndoAnswer given={{ ...answer, site }} inForce={inForce} undone={answer.undone} describedBy={id} />
    </div>
  );
  const earlier = answers.slice(LATEST_ANSWERS);
  return (
    <li class="stack">
      <div class="row">
        <h3 id={id}>
          <Captured text={host} />
        </h3>
        {COUNTED.filter((name) => destination[name] > 0).map((name) => (
          <Badge key={name} tone={TONES[name]}>
            {t.count(`activity_total_${name}`, destination[name])}
          </Badge>
        ))}
        <time class="small muted" dateTime={new Date(lastAt).toISOString()}>
          {WHEN.format(lastAt)}
        </time>
        <Button small look="quiet" aria-describedby={id} onClick={() => onShowRecords({ site, host })}>
          {t('activity_show_records')}
        </Button>
      </div>
      <Reasons findings={reasons.map((reason) => ({ reason }))} />
      {unsure > 0 && <p>{t('activity_unsure_about')}</p>}
      {out + unsure > 0 && <p class="advice">{t('activity_out_advice')}</p>}
      {answers.slice(0, LATEST_ANSWERS).map(line)}
      {earlier.length > 0 && (
        <Disclosure summary={t.count('activity_earlier_answers', earlier.length)}>
          {earlier.map(line)}
        </Disclosure>
      )}
    </li>
  );
}
