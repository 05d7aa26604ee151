import type { VNode } from 'preact';
import { VERDICTS } from '../../../engine/evidence';
import { type ActivitySummary, type Tally, totalOf } from '../../../policy/audit/activity-query';
import { Captured } from '../../shared/captured';
import { Section } from '../parts';
import { t } from '../t';

const DAY_MS = 24 * 60 * 60 * 1000;

function tallyText({ allow, ask, block }: Tally): string {
  return t('activity_tally', allow, ask, block);
}

/** The verdicts always stand in the same order, so colour is not all that tells them apart. */
function Parts({ tally }: { tally: Tally }): VNode {
  return (
    <>
      {VERDICTS.filter((verdict) => tally[verdict] > 0).map((verdict) => (
        <i key={verdict} class={`part-${verdict}`} style={{ flexGrow: tally[verdict] }} />
      ))}
    </>
  );
}

export function Chart({ summary }: { summary?: ActivitySummary }): VNode {
  const bars = summary?.bars ?? [];
  const highest = Math.max(1, ...bars.map(totalOf));
  const format = new Intl.DateTimeFormat(
    [],
    (summary?.barMs ?? 0) >= DAY_MS
      ? { dateStyle: 'medium' }
      : { month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' },
  );
  return (
    <section class="card section" aria-labelledby="chart-title">
      <div class="row spread">
        <h2 id="chart-title">{t('activity_chart')}</h2>
        <ul class="plain-list row legend">
          {VERDICTS.map((verdict) => (
            <li key={verdict}>
              <i class={`part-${verdict}`} /> {t(`activity_outcome_${verdict}`)}{' '}
              <strong>{summary?.totals[verdict].toLocaleString() ?? '…'}</strong>
            </li>
          ))}
        </ul>
      </div>
      <div
        class="chart small muted"
        role="img"
        aria-label={summary ? tallyText(summary.totals) : t('options_loading')}
      >
        <span class="scale">{summary && highest.toLocaleString()}</span>
        <div class="bars">
          {bars.map((bar) => (
            <div key={bar.start} title={t('activity_bar', format.format(bar.start), tallyText(bar))}>
              <div class="bar" style={{ height: `${(100 * totalOf(bar)) / highest}%` }}>
                <Parts tally={bar} />
              </div>
            </div>
          ))}
        </div>
        <div class="axis">
          {[bars[0], bars[bars.length >> 1], bars.at(-1)].map(
            (bar) => bar && <span key={bar.start}>{format.format(bar.start)}</span>,
          )}
        </div>
      </div>
    </section>
  );
}

interface DestinationsProps {
  summary?: ActivitySummary;
  onChoose: (host: string) => void;
}

export function Destinations({ summary, onChoose }: DestinationsProps): VNode {
  const destinations = summary?.destinations ?? [];
  const highest = Math.max(1, ...destinations.map(totalOf));
  return (
    <Section title={t('activity_destinations')}>
      {destinations.length === 0 && (
        <p class="muted">{t(summary ? 'activity_destinations_none' : 'options_loading')}</p>
      )}
      <ol class="plain-list stack" style="--gap: 2px">
        {destinations.map((destination) => (
          <li key={destination.host}>
            <button
              type="button"
              class="line-button destination"
              title={tallyText(destination)}
              onClick={() => onChoose(destination.host)}
            >
              <span class="clipped">
                <Captured text={destination.host} />
              </span>
              <span class="muted">{totalOf(destination).toLocaleString()}</span>
              <span class="share" style={{ width: `${(100 * totalOf(destination)) / highest}%` }}>
                <Parts tally={destination} />
              </span>
            </button>
          </li>
        ))}
      </ol>
    </Section>
  );
}
