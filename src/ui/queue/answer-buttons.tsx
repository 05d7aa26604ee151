import type { VNode } from 'preact';
import { useId, useState } from 'preact/hooks';
import { type Answer, offers } from '../../policy/approvals/answers';
import { isDenied, type PendingItem } from '../../policy/approvals/pending-item';
import { GRANT_DAYS } from '../../policy/settings/grant';
import { call } from '../../protocol/call';
import { answerItems } from '../../protocol/ui-routes';
import { AllowButton } from '../shared/allow-button';
import { Captured } from '../shared/captured';
import { DenyButton } from '../shared/deny-button';
import { Failure } from '../shared/failure';
import { SecondStep } from '../shared/second-step';
import { useAction } from '../shared/use-action';
import { channelPlural, listed, siteName } from '../shared/words';
import { ScopeButtons } from './scope-buttons';
import { t } from './t';

interface AnswerButtonsProps {
  item: PendingItem;
  canOverride: boolean;
}

interface Choice {
  item: PendingItem;
  disabled: boolean;
  answer(answer: Answer): void;
}

export function AnswerButtons({ item, canOverride }: AnswerButtonsProps): VNode {
  const { run, busy, error } = useAction();
  const [answeredId, setAnsweredId] = useState<string>();
  const choice: Choice = {
    item,
    disabled: busy || answeredId === item.id,
    answer: (answer) =>
      run(async () => {
        await call(answerItems, { ids: [item.id], answer });
        setAnsweredId(item.id);
      }),
  };
  return (
    <div class="stack answer">
      {item.verdict === 'ask' ? (
        <AskButtons {...choice} />
      ) : (
        <RefusedButtons {...choice} canOverride={canOverride && offers(item, 'override')} />
      )}
      <Failure error={error} />
    </div>
  );
}

function AskButtons({ item, disabled, answer }: Choice): VNode {
  const scopeId = useId();
  const origins = offers(item, 'always') ? listed(item.grantOrigins) : '';
  const scope = [
    ['script', 'style', 'font'].includes(item.channel) && t('answer_once_covers_address'),
    origins && item.server && t('answer_always_server', origins),
    origins &&
      !item.server &&
      t('answer_always_covers', channelPlural(item.channel), origins, siteName(item.site), GRANT_DAYS),
    item.mayNotLast && t(`answer_no_lasting_${item.mayNotLast}`),
    offers(item, 'own-words') && t('answer_own_words_covers', item.host, GRANT_DAYS),
  ]
    .filter(Boolean)
    .join(' ');
  const guarded = { subject: item.id, disabled, 'aria-describedby': scope ? scopeId : undefined };
  return (
    <>
      <div class="row">
        <AllowButton
          {...guarded}
          look={item.findings.length > 0 || item.server || item.unseen ? 'plain' : 'primary'}
          onClick={() => answer('once')}
        >
          {t(item.review ? (item.review.isFirst ? 'answer_accept_list' : 'answer_accept') : 'answer_once')}
        </AllowButton>
        {origins && (
          <AllowButton {...guarded} look={item.server ? 'primary' : 'plain'} onClick={() => answer('always')}>
            {t('answer_always')}
          </AllowButton>
        )}
        {offers(item, 'own-words') && (
          <AllowButton {...guarded} onClick={() => answer('own-words')}>
            {t('answer_own_words')}
          </AllowButton>
        )}
        <DenyButton disabled={disabled} onPress={() => answer('block')}>
          {t(isDenied(item) ? 'answer_dismiss' : 'answer_block')}
        </DenyButton>
      </div>
      {scope && (
        <p id={scopeId} class="small muted">
          <Captured text={scope} />
        </p>
      )}
      <ScopeButtons {...{ item, disabled, answer }} />
    </>
  );
}

function RefusedButtons({ canOverride, ...choice }: Choice & { canOverride: boolean }): VNode {
  const { item, disabled, answer } = choice;
  // The second step belongs to the item as it was shown, so a change takes the person back to the first.
  const [confirmingId, setConfirmingId] = useState<string>();
  const confirming = canOverride && confirmingId === item.id;
  return (
    <>
      <div class="row">
        {canOverride && (
          <AllowButton
            subject={item.id}
            disabled={disabled}
            aria-expanded={confirming}
            onClick={() => setConfirmingId(item.id)}
          >
            {t('answer_override')}
          </AllowButton>
        )}
        <DenyButton look="primary" disabled={disabled} onPress={() => answer('block')}>
          {t(isDenied(item) ? 'answer_dismiss' : 'answer_block')}
        </DenyButton>
      </div>
      {!canOverride && (
        <p class="small muted">{t(item.error ? 'answer_override_unjudged' : 'answer_override_forbidden')}</p>
      )}
      {confirming && <Override {...choice} cancel={() => setConfirmingId(undefined)} />}
    </>
  );
}

function Override({ item, disabled, answer, cancel }: Choice & { cancel(): void }): VNode {
  const isTool = item.subject.kind === 'tool';
  return (
    <SecondStep
      question={isTool ? t('answer_override_tool_title') : t('answer_override_title', item.host)}
      warning={t(isTool ? 'answer_override_tool_warning' : 'answer_override_warning')}
      onCancel={cancel}
    >
      <AllowButton subject={item.id} look="danger" disabled={disabled} onClick={() => answer('override')}>
        {t('answer_override_confirm')}
      </AllowButton>
    </SecondStep>
  );
}
