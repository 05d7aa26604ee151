import type { VNode } from 'preact';
import type { ActivityRecord, DecisionEntry } from '../../../policy/audit/activity-entry';
import { outcomeOf, ruleHostOf } from '../../../policy/audit/activity-query';
import { MASK } from '../../../policy/audit/term-search';
import { setEnabled } from '../../../policy/settings/rule-edits';
import { translated } from '../../../protocol/phrases';
import { Captured, CapturedBlock } from '../../shared/captured';
import { Failure } from '../../shared/failure';
import { Notice } from '../../shared/notice';
import { basisSentence, capitalised, channelName } from '../../shared/words';
import { Reasons, RuleScores } from '../findings';
import { useOptions } from '../options-context';
import { ConfirmButton, Disclosure, type Fact, Facts } from '../parts';
import type { Result } from '../rules/effect-sentences';
import { QuickRule } from '../rules/quick-rule';
import { useRuleEdit } from '../rules/use-rule-edit';
import { t } from '../t';
import { useAttempt } from '../use-attempt';
import { deciderOf, OutcomeBadge } from './outcome-badge';
import { answerLabel, UndoAnswer, useAnswersInForce } from './undo-answer';
import { useRecords } from './use-records';

export function RecordDetails({ seq }: { seq?: number }): VNode {
  const record = useRecords(seq === undefined ? [] : [seq]).get(seq ?? 0);
  return (
    <div class="card section record-details">
      {record ? (
        <Details key={record.seq} record={record} />
      ) : (
        <p class="muted">{t(record === null ? 'activity_gone' : 'activity_choose')}</p>
      )}
    </div>
  );
}

function hashText(value: string): VNode {
  return (
    <code class="hash clipped" title={value}>
      {value}
    </code>
  );
}

function Details({ record }: { record: ActivityRecord }): VNode {
  const { entry } = record;
  const decision = entry.kind === 'decision' ? entry : undefined;
  const inForce = useAnswersInForce();
  const facts: Fact[] = [
    [
      t('activity_time'),
      new Date(record.at).toLocaleString([], { dateStyle: 'medium', timeStyle: 'medium' }),
    ],
    [t('activity_site'), entry.site],
    [t('activity_channel'), decision && capitalised(channelName(decision.channel))],
    [t('activity_decider'), decision && deciderOf(decision)],
    [t('activity_your_answer'), decision?.answer && answerLabel(decision)],
    [t('activity_count'), decision?.count?.toLocaleString()],
  ];
  const technical: Fact[] = [
    [t('activity_score'), decision?.score.toFixed(2)],
    [t('activity_rules_hash'), entry.rulesHash && hashText(entry.rulesHash)],
    [t('activity_hash'), hashText(record.hash)],
  ];
  return (
    <>
      <div class="row spread">
        <h2>{t('activity_record', record.seq)}</h2>
        <OutcomeBadge entry={entry} />
      </div>
      {entry.kind === 'change' ? (
        <Captured text={translated('change', entry.summary)} />
      ) : (
        <>
          <CapturedBlock text={entry.destination} label={t('activity_destination')} />
          <p>{outcomeOf(entry) === 'harmless' ? t('activity_harmless_about') : basisSentence(entry.basis)}</p>
          {entry.error && <Captured text={translated('status', entry.error)} />}
          <Reasons findings={entry.findings} />
        </>
      )}
      <Facts small facts={facts} />
      {decision && <UndoAnswer given={decision} inForce={inForce} />}
      {decision && <Actions entry={decision} />}
      <Disclosure summary={t('options_technical')}>
        <div class="stack">
          <RuleScores findings={decision?.findings ?? []} />
          <Facts small facts={technical} />
        </div>
      </Disclosure>
    </>
  );
}

function Actions({ entry }: { entry: DecisionEntry }): VNode {
  const { policy } = useOptions();
  const edit = useRuleEdit();
  const { run, result, error } = useAttempt<Result>();
  const switchOff = async (id: string): Promise<Result> => {
    await edit(setEnabled(id, false));
    return { tone: 'good', text: t('activity_switched_off', id) };
  };
  const host = ruleHostOf(entry.destination);
  const switchable = entry.findings.filter(({ kind, rule }) => kind !== 'limit' && !rule.includes(MASK));
  const rules = policy.active ? [] : [...new Set(switchable.map(({ rule }) => rule))];
  return (
    <>
      {(host !== undefined || rules.length > 0) && (
        <Disclosure summary={t('activity_make_rule')}>
          <div class="stack">
            {host !== undefined && <QuickRule host={host} />}
            {rules.map((id) => (
              <ConfirmButton
                key={id}
                small
                question={t('activity_switch_off_question')}
                onConfirm={() => run(() => switchOff(id))}
              >
                {t('activity_switch_off', id)}
              </ConfirmButton>
            ))}
          </div>
        </Disclosure>
      )}
      {result && <Notice {...result} />}
      <Failure error={error} />
    </>
  );
}
