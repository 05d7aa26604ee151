import type { VNode } from 'preact';
import type { Finding } from '../../engine/evidence';
import { reasonText, translated } from '../../protocol/phrases';
import { Captured } from '../shared/captured';
import { t } from './t';

/** What was found, in words alone. */
export function Reasons({ findings }: { findings: readonly Parameters<typeof reasonText>[0][] }): VNode {
  return (
    <ul class="plain-list stack" style="--gap: 2px">
      {[...new Set(findings.map(reasonText))].map((reason) => (
        <li key={reason}>
          <Captured text={t('options_found', reason)} />
        </li>
      ))}
    </ul>
  );
}

/** Which rule found what, where, and how strongly. */
export function RuleScores({ findings }: { findings: readonly Finding[] }): VNode {
  return (
    <ul class="plain-list stack small" style="--gap: 4px">
      {findings.map((finding) => (
        <li key={JSON.stringify(finding)}>
          <Captured
            text={t(
              'options_rule_score',
              finding.rule,
              finding.score.toFixed(2),
              translated('place', finding.place),
            )}
          />
          {finding.decodings.length > 0 && (
            <p class="muted">
              {t(
                'options_decoded',
                finding.decodings.map((name) => translated('decoding', name)).join(' → '),
              )}
            </p>
          )}
          {finding.excerpt && (
            <p class="muted">
              <code>
                <Captured text={translated('excerpt', finding.excerpt)} />
              </code>
            </p>
          )}
        </li>
      ))}
    </ul>
  );
}
