import type { VNode } from 'preact';
import type { ExampleResult } from '../../../engine/rules/run-examples';
import { Badge } from '../../shared/badge';
import { Captured } from '../../shared/captured';
import { t } from '../t';

export function ExampleList({ results }: { results: readonly ExampleResult[] }): VNode {
  if (results.length === 0) return <p class="muted small">{t('rules_examples_none')}</p>;
  return (
    <ul class="plain-list examples" aria-label={t('rules_examples')}>
      {results.map(({ example, expected, passed, error }) => (
        <li key={`${expected} ${example}`}>
          <Badge tone={passed ? 'good' : 'bad'}>
            {t(passed ? 'rules_example_passed' : 'rules_example_failed')}
          </Badge>
          <span class="small muted">{t(`rules_example_${expected}`)}</span>
          <code>
            <Captured text={error ? `${example} (${error})` : example} />
          </code>
        </li>
      ))}
    </ul>
  );
}
