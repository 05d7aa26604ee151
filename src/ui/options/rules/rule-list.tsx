import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { FINDING_KINDS, type FindingKind } from '../../../engine/evidence';
import type { Rule } from '../../../engine/rules/rule';
import { loggedRuleId } from '../../../policy/audit/activity-masking';
import { termMasker } from '../../../policy/audit/term-search';
import { USER_RULES_NAME } from '../../../policy/settings/managed';
import { getLogInfo } from '../../../protocol/options-routes';
import { reasonText } from '../../../protocol/phrases';
import { Failure } from '../../shared/failure';
import { SelectField, TextField } from '../../shared/fields';
import { useLive } from '../../shared/use-live';
import { useOptions } from '../options-context';
import { t } from '../t';
import { useEngine } from '../use-engine';
import { RuleRow } from './rule-row';

const GROUPS = ['all', 'yours', 'off', 'hit'] as const;
type Shown = (typeof GROUPS)[number] | FindingKind;

function isShown(rule: Rule, shown: Shown, hits: number): boolean {
  const groups = { all: true, yours: rule.file === USER_RULES_NAME, off: !rule.enabled, hit: hits > 0 };
  return shown === rule.kind || GROUPS.some((group) => group === shown && groups[group]);
}

function isFound({ id, reason, kind, keywords, hosts = [] }: Rule, search: string): boolean {
  const text = [id, reason, reasonText({ reason, kind }), kind, ...keywords, ...hosts]
    .join(' ')
    .toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

export function RuleList(): VNode {
  const { stored, effective } = useOptions();
  const { engine, error } = useEngine(stored.rules);
  const hits = new Map(useLive(getLogInfo, {}, 1000).value?.hits);
  const mask = useMemo(() => termMasker(effective.terms), [effective.terms]);
  const hitsOf = ({ id }: Rule): number => hits.get(id) ?? hits.get(loggedRuleId(id, mask)) ?? 0;
  const [search, setSearch] = useState('');
  const [shown, setShown] = useState<Shown>('all');
  if (error) return <Failure error={t('options_line', error.line, error.cause)} />;
  if (!engine) return <p class="muted">{t('options_loading')}</p>;

  const kinds = FINDING_KINDS.filter((kind) => engine.rules.some((rule) => rule.kind === kind));
  const rules = engine.rules
    .filter((rule) => isShown(rule, shown, hitsOf(rule)) && isFound(rule, search))
    .toSorted((a, b) => Number(b.source === 'user') - Number(a.source === 'user'));
  return (
    <div class="card section">
      <div class="fields">
        <TextField label={t('rules_search')} value={search} onInput={setSearch} />
        <SelectField<Shown>
          label={t('rules_show')}
          value={shown}
          choices={[
            ...GROUPS.map((group) => [group, t(`rules_show_${group}`)] as const),
            ...kinds.map((kind) => [kind, t(`rules_kind_${kind}`)] as const),
          ]}
          onChange={setShown}
        />
      </div>
      <p class="small muted" role="status">
        {rules.length > 0 ? t.count('rules_count', rules.length) : t('rules_none')}
      </p>
      <table class="rule-table" aria-label={t('rules_tab_list')} hidden={rules.length === 0}>
        <thead>
          <tr>
            {(['on', 'rule', 'kind', 'action', 'hits'] as const).map((column) => (
              <th key={column} scope="col" class={`column-${column}`}>
                {t(`rules_column_${column}`)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rules.map((rule) => (
            <RuleRow key={rule.id} rule={rule} engine={engine} hits={hitsOf(rule)} />
          ))}
        </tbody>
      </table>
    </div>
  );
}
