import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { View } from '../../../engine/evidence';
import type { Check, Checked, Pasted } from '../../../policy/pasted/pasted-text';
import { translated } from '../../../protocol/phrases';
import { Badge } from '../../shared/badge';
import { Button } from '../../shared/button';
import { Captured, CapturedBlock } from '../../shared/captured';
import { Notice } from '../../shared/notice';
import { basisSentence } from '../../shared/words';
import { Reasons, RuleScores } from '../findings';
import { Disclosure, Section } from '../parts';
import { t } from '../t';

const TONES = { allow: 'good', ask: 'warn', block: 'bad' } as const;
const AT_ONCE = 20;

interface ResultsProps extends Check {
  reading: Pasted['reading'];
}

function kindOf({ channel, reading }: Checked): 'command' | 'tool' | 'link' | 'load' {
  if (reading === 'command' || reading === 'tool') return reading;
  return channel === 'link' ? channel : 'load';
}

export function Results({ checked, unchecked, reading }: ResultsProps): VNode {
  const [limit, setLimit] = useState(AT_ONCE);
  const worst = checked[0]?.decision.verdict;
  const isPartial = worst === 'allow' && unchecked.length > 0;
  const counted = (kind: ReturnType<typeof kindOf>): number =>
    checked.filter((each) => kindOf(each) === kind).length;
  return (
    <>
      {worst ? (
        <div class={`notice verdict tone-${isPartial ? 'neutral' : TONES[worst]}`} role="status">
          <h2 class="notice-title">{t(isPartial ? 'check_verdict_partial' : `check_verdict_${worst}`)}</h2>
          {(['command', 'tool', 'load', 'link'] as const).map(
            (kind) =>
              counted(kind) > 0 && <p key={kind}>{t.count(`check_counted_${kind}`, counted(kind))}</p>,
          )}
        </div>
      ) : (
        <Notice tone="neutral">{t(reading === 'auto' ? 'check_nothing' : 'check_no_url')}</Notice>
      )}
      {checked.slice(0, limit).map((result) => (
        <Result
          key={`${result.reading} ${result.channel} ${result.subject}`}
          result={result}
          alone={checked.length === 1}
        />
      ))}
      {checked.length > limit && (
        <Button onClick={() => setLimit(limit + AT_ONCE)}>
          {t.count('check_more', Math.min(AT_ONCE, checked.length - limit))}
        </Button>
      )}
      <Section title={t('check_unchecked')} about={t('check_unchecked_words')}>
        {unchecked.length > 0 && <p>{t('check_unchecked_code')}</p>}
        {unchecked.slice(0, AT_ONCE).map((code) => (
          <CapturedBlock key={code} text={code} label={t('check_unchecked')} />
        ))}
        {unchecked.length > AT_ONCE && <p>{t.count('check_unchecked_more', unchecked.length - AT_ONCE)}</p>}
      </Section>
    </>
  );
}

function Result({ result, alone }: { result: Checked; alone: boolean }): VNode {
  const { verdict, basis, score, findings, views, error } = result.decision;
  const kind = kindOf(result);
  return (
    <article class="card section">
      <div class="row spread">
        <h3>{t(`check_case_${kind}`)}</h3>
        {!alone && <Badge tone={TONES[verdict]}>{t(`check_verdict_${verdict}`)}</Badge>}
      </div>
      <CapturedBlock text={result.subject} label={t('check_subject')} />
      {basis !== 'evidence' && <p>{basis === 'clicked' ? t('check_clicked') : basisSentence(basis)}</p>}
      {error && <Captured text={translated('status', error)} />}
      <Reasons findings={findings} />
      {(kind === 'command' || kind === 'tool') && <p class="muted small">{t('check_needs_gate')}</p>}
      {findings.length + views.length > 0 && (
        <Disclosure summary={t('options_technical')}>
          <div class="stack">
            <p class="small">{t('check_score', score.toFixed(2))}</p>
            <RuleScores findings={findings} />
            {views.map((view) => (
              <Decoded key={JSON.stringify([view.place, view.decodings, view.text])} view={view} />
            ))}
          </div>
        </Disclosure>
      )}
    </article>
  );
}

function Decoded({ view }: { view: View }): VNode {
  return (
    <div class="stack" style="--gap: 6px">
      <ol class="plain-list steps small" aria-label={t('check_steps')}>
        {[
          t('check_step_start', translated('place', view.place)),
          ...view.decodings.map((name) => translated('decoding', name)),
        ].map((step, index) => (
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
