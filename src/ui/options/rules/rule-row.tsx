import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { RuleEngine } from '../../../engine/create-engine';
import type { Rule } from '../../../engine/rules/rule';
import { runExamples } from '../../../engine/rules/run-examples';
import { MANAGED_RULES_NAME, USER_RULES_NAME } from '../../../policy/settings/managed';
import { parseScore, removeEntry, setEnabled, setScore } from '../../../policy/settings/rule-edits';
import { reasonText } from '../../../protocol/phrases';
import { Badge, type Tone } from '../../shared/badge';
import { Button } from '../../shared/button';
import { Captured } from '../../shared/captured';
import { Failure } from '../../shared/failure';
import { InlineForm, TextField } from '../../shared/fields';
import { capitalised } from '../../shared/words';
import { useOptions } from '../options-context';
import { ConfirmButton, Facts } from '../parts';
import { t } from '../t';
import { useAttempt } from '../use-attempt';
import { ExampleList } from './example-list';
import { useRuleEdit } from './use-rule-edit';

const TONES: Record<Rule['action'], Tone> = { block: 'bad', ask: 'warn', allow: 'good', note: 'neutral' };

const HOSTS_IN_ROW = 3;

interface RuleProps {
  rule: Rule;
  engine: RuleEngine;
}

export function EffectBadge({ rule }: { rule: Rule }): VNode {
  const effect = rule.enabled ? rule.action : 'off';
  return <Badge tone={effect === 'off' ? 'neutral' : TONES[effect]}>{t(`rules_action_${effect}`)}</Badge>;
}

export function RuleRow({ rule, engine, hits }: RuleProps & { hits: number }): VNode {
  const { policy } = useOptions();
  const edit = useRuleEdit();
  const action = useAttempt();
  const [open, setOpen] = useState(false);
  const own = rule.source === 'user' && rule.file === USER_RULES_NAME;
  const name = capitalised(reasonText(rule).replace('{origin}', t('rules_origin')));
  const togglingLoosens = rule.enabled !== (rule.action === 'allow');
  return (
    <>
      <tr class={rule.enabled ? undefined : 'off'}>
        <td>
          <input
            type="checkbox"
            class="switch"
            aria-label={`${name} (${rule.id})`}
            checked={rule.enabled}
            disabled={policy.active && togglingLoosens && !own}
            onChange={() => action.run(() => edit(setEnabled(rule.id, !rule.enabled)))}
          />
        </td>
        <th scope="row">
          <button type="button" class="line-button" aria-expanded={open} onClick={() => setOpen(!open)}>
            <span>
              <Captured text={name} />{' '}
              {own && rule.hosts && (
                <code class="muted">
                  <Captured text={rule.hosts.slice(0, HOSTS_IN_ROW).join(', ')} />
                  {rule.hosts.length > HOSTS_IN_ROW && ', …'}
                </code>
              )}{' '}
              {rule.file === MANAGED_RULES_NAME && <Badge tone="info">{t('options_managed')}</Badge>}
              {rule.file === USER_RULES_NAME && (
                <Badge tone="info">{t(own ? 'rules_source_user' : 'rules_source_overridden')}</Badge>
              )}
            </span>
          </button>
          <Failure error={action.error} />
        </th>
        <td class="column-kind muted">{t(`rules_kind_${rule.kind}`)}</td>
        <td>
          <EffectBadge rule={rule} />
        </td>
        <td class={hits > 0 ? 'column-hits' : 'column-hits muted'}>{hits.toLocaleString()}</td>
      </tr>
      {open && (
        <tr class="rule-details">
          <td />
          <td colSpan={4}>
            <RuleDetails key={rule.score} rule={rule} engine={engine} own={own} />
          </td>
        </tr>
      )}
    </>
  );
}

function RuleDetails({ rule, engine, own }: RuleProps & { own: boolean }): VNode {
  const edit = useRuleEdit();
  const [score, setScoreText] = useState(String(rule.score));
  const action = useAttempt(score);
  const results = useMemo(() => runExamples(engine, rule), [engine, rule]);
  const facts = [
    ['id', rule.id],
    ['pattern', rule.pattern],
    ['detector', rule.detector],
    ['hosts', rule.hosts?.join(', ')],
    ['commands', rule.commands?.join(' · ')],
    ['keywords', rule.keywords.join(', ')],
    ['where', rule.hosts || rule.commands ? undefined : rule.where.join(', ')],
  ] as const;
  const saveScore = async (): Promise<void> => {
    const value = parseScore(score);
    if (value === undefined) throw new Error(t('rules_score_fault'));
    await edit(setScore(rule.id, value));
  };
  return (
    <div class="stack" style="--gap: 12px">
      <Facts facts={facts.map(([name, value]) => [t(`rules_${name}`), value])} />
      <ExampleList results={results} />
      {rule.action !== 'allow' && <p class="muted">{t('rules_score_about')}</p>}
      <InlineForm action={action} onSubmit={saveScore}>
        {rule.action !== 'allow' && (
          <>
            <TextField
              label={t('rules_column_score')}
              inputMode="decimal"
              size={6}
              value={score}
              onInput={setScoreText}
            />
            <Button type="submit">{t('rules_score_set')}</Button>
          </>
        )}
        {rule.file === USER_RULES_NAME && (
          <ConfirmButton
            look={own ? 'danger' : 'plain'}
            question={t(own ? 'rules_delete_question' : 'rules_reset_question')}
            onConfirm={() => action.run(() => edit(removeEntry(rule.id)))}
          >
            {t(own ? 'rules_delete' : 'rules_reset')}
          </ConfirmButton>
        )}
      </InlineForm>
    </div>
  );
}
