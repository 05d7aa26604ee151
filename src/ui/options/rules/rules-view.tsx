import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { isSearchable } from '../../../policy/audit/term-search';
import { getTermEffect, protectTerm } from '../../../protocol/options-routes';
import { Failure } from '../../shared/failure';
import { Notice } from '../../shared/notice';
import { useLive } from '../../shared/use-live';
import { commaListed } from '../../shared/words';
import { useOptions } from '../options-context';
import { Chip, Section } from '../parts';
import { t } from '../t';
import { useAttempt } from '../use-attempt';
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
  const action = useAttempt();
  const unsearchable = useMemo(
    () => effective.terms.filter((term) => !isSearchable(term)),
    [effective.terms],
  );
  if (effective.terms.length === 0) return null;
  const searchable = effective.terms.find((term) => !unsearchable.includes(term));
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
      {searchable && <TermsOff term={searchable} />}
      {unsearchable.length > 0 && (
        <Notice tone="warn" text={t('rules_terms_unsearchable', commaListed(unsearchable))} />
      )}
      <Failure error={action.error} />
    </div>
  );
}

/** One rule finds all terms, so trying one of them tells about the others. */
function TermsOff({ term }: { term: string }): VNode | null {
  const effect = useLive(getTermEffect, { term }).value;
  return effect === 'none' ? <Notice tone="warn">{t('rules_terms_off')}</Notice> : null;
}
