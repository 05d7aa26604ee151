import type { VNode } from 'preact';
import { protectTerm } from '../../../protocol/options-routes';
import { useAction } from '../../shared/use-action';
import { useOptions } from '../options-context';
import { Chip, Failure, Section } from '../parts';
import { t } from '../t';
import { useHash } from '../use-hash';
import { QuickRule } from './quick-rule';
import { RuleFile } from './rule-file';
import { RuleList } from './rule-list';
import './rules.css';

export function RulesView(): VNode {
  const editing = useHash()[1] === 'file';
  return (
    <>
      <p class="muted prose">{t('rules_about')}</p>
      <nav class="tabs" aria-label={t('rules_tabs')}>
        <a href="#rules" aria-current={editing ? undefined : 'page'}>
          {t('rules_tab_list')}
        </a>
        <a href="#rules/file" aria-current={editing ? 'page' : undefined}>
          {t('rules_tab_file')}
        </a>
      </nav>
      {editing ? (
        <RuleFile />
      ) : (
        <>
          <Section title={t('rules_quick')}>
            <QuickRule />
            <Terms />
          </Section>
          <RuleList />
        </>
      )}
    </>
  );
}

function Terms(): VNode | null {
  const { effective, policy, send } = useOptions();
  const action = useAction();
  if (effective.terms.length === 0) return null;
  return (
    <div class="stack">
      <h3>{t('rules_terms')}</h3>
      <ul class="plain-list row">
        {effective.terms.map((term) => (
          <Chip
            key={term}
            text={term}
            removeLabel={t('rules_term_remove', term)}
            onRemove={
              policy.terms.includes(term)
                ? undefined
                : () => action.run(() => send(protectTerm, { term, on: false }))
            }
          />
        ))}
      </ul>
      <Failure error={action.error} />
    </div>
  );
}
