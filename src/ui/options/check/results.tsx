import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Verdict, View } from '../../../engine/evidence';
import type { Checked, Pasted } from '../../../policy/pasted/pasted-text';
import { Badge } from '../../shared/badge';
import { Button } from '../../shared/button';
import { Captured, CapturedBlock } from '../../shared/captured';
import { Notice } from '../../shared/notice';
import { basisSentence, capitalised, channelName } from '../../shared/words';
import { t } from '../t';

const TONES = { allow: 'good', ask: 'warn', block: 'bad' } as const;
const AT_ONCE = 20;

/** `results` come worst first. */
export function Results({
  results,
  reading,
}: {
  results: readonly Checked[];
  reading: Pasted['reading'];
}): VNode {
  const [limit, setLimit] = useState(AT_ONCE);
  const worst = results[0]?.decision;
  if (!worst)
    return <Notice tone="neutral">{t(reading === 'auto' ? 'check_nothing' : 'check_no_url')}</Notice>;
  const counted = (verdict: Verdict): number =>
    results.filter(({ decision }) => decision.verdict === verdict).length;
  return (
    <>
      <div class={`notice verdict tone-${TONES[worst.verdict]}`} role="status">
        <div class="row spread">
          <h2 class="notice-title">{t(`check_verdict_${worst.verdict}`)}</h2>
          <Score score={worst.score} />
        </div>
        {results.length > 1 && <p>{t('check_tally', results.length, counted('block'), counted('ask'))}</p>}
      </div>
      {results.slice(0, limit).map((result) => (
        <Result
          key={`${result.reading} ${result.channel} ${result.subject}`}
          result={result}
          alone={results.length === 1}
        />
      ))}
      {results.length > limit && (
        <Button onClick={() => setLimit(limit + AT_ONCE)}>
          {t.count('check_more', Math.min(AT_ONCE, results.length - limit))}
        </Button>
      )}
    </>
  );
}

function Score({ score }: { score: number }): VNode {
  return (
    <span class="row">
      <span class="gauge" style={{ '--filled': `${100 * score}%` }} />
      {t('check_score', score.toFixed(2))}
    </span>
  );
}

function Result({
  result: { subject, channel, reading, decision },
  alone,
}: {
  result: Checked;
  alone: boolean;
}): VNode {
  const { verdict, findings, views } = decision;
  return (
    <article class="card section">
      <div class="row spread">
        <h3>{capitalised(channelName(channel))}</h3>
        {!alone && (
          <span class={`row small tone-${TONES[verdict]}`}>
            <Score score={decision.score} />
            <Badge tone={TONES[verdict]}>{t(`check_verdict_${verdict}`)}</Badge>
          </span>
        )}
      </div>
      <p class="muted small">{t('check_read_as', t(`check_reading_${reading}`))}</p>
      <CapturedBlock text={subject} label={t('check_subject')} />
      {decision.basis !== 'evidence' && (
        <Captured text={[basisSentence(decision.basis), decision.error].join(' ')} />
      )}
      {findings.length > 0 && (
        <ul class="plain-list lines" aria-label={t('check_evidence')}>
          {findings.map((finding) => (
            <li key={JSON.stringify(finding)}>
              <span class="grow">
                <Captured text={capitalised(finding.reason)} />
              </span>
              <code class="muted">{finding.rule}</code>
              <span>{finding.score.toFixed(2)}</span>
            </li>
          ))}
        </ul>
      )}
      {views.map((view) => (
        <Decoded key={JSON.stringify([view.place, view.decodings, view.text])} view={view} />
      ))}
    </article>
  );
}

function Decoded({ view }: { view: View }): VNode {
  return (
    <div class="stack" style="--gap: 6px">
      <ol class="plain-list steps small" aria-label={t('check_steps')}>
        {[t('check_step_start', view.place), ...view.decodings].map((step, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a step may repeat, and only its place tells them apart
          <li key={index}>
            <Captured text={step} />
          </li>
        ))}
      </ol>
      <CapturedBlock text={view.text} marks={view.marks} label={t('check_decoded')} />
    </div>
  );
}
