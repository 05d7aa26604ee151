import type { ComponentChildren, VNode } from 'preact';
import { useId, useState } from 'preact/hooks';
import { type Answer, offers } from '../../policy/approvals/answers';
import { hasEvidence, isDenied, type PendingItem } from '../../policy/approvals/pending-item';
import { GRANT_DAYS } from '../../policy/settings/grant';
import { call } from '../../protocol/call';
import { sentences } from '../../protocol/sentences';
import { answerItems } from '../../protocol/ui-routes';
import { AllowButton } from '../shared/allow-button';
import { Captured } from '../shared/captured';
import { Failure } from '../shared/failure';
import { RemoveButton } from '../shared/remove-button';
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

function useChoice(item: PendingItem): Choice & { error?: string } {
  const { run, busy, error } = useAction();
  const [answeredId, setAnsweredId] = useState<string>();
  return {
    ...{ item, error },
    disabled: busy || answeredId === item.id,
    answer: (answer) =>
      run(async () => {
        await call(answerItems, { ids: [item.id], answer });
        setAnsweredId(item.id);
      }),
  };
}

export function AnswerButtons({ item, canOverride }: AnswerButtonsProps): VNode {
  const choice = useChoice(item);
  return (
    <>
      {item.verdict === 'ask' ? (
        <AskButtons {...choice} />
      ) : (
        <div class="row answers">
          <RemoveButton look="primary" disabled={choice.disabled} onPress={() => choice.answer('block')}>
            {t('button_dismiss')}
          </RemoveButton>
          <Override item={item} canOverride={canOverride} />
        </div>
      )}
      <Failure error={choice.error} />
    </>
  );
}

/** Whether Sluice has seen the whole conversation and all that would be sent, and has nothing against it. */
function isChecked(item: PendingItem): boolean {
  return (
    item.subject.kind === 'request' &&
    item.channel !== 'tool' &&
    !hasEvidence(item) &&
    !item.server &&
    !item.unseen
  );
}

function AskButtons({ item, disabled, answer }: Choice): VNode {
  const scopeId = useId();
  const origins = offers(item, 'always') ? listed(item.grantOrigins) : '';
  const always = item.server
    ? t('answer_always_server', origins)
    : t('answer_always_covers', channelPlural(item.channel), origins, siteName(item.site), GRANT_DAYS);
  const scope = sentences(
    ['script', 'style', 'font'].includes(item.channel) && t('answer_once_covers_address'),
    origins && always,
    item.mayNotLast && t(`answer_no_lasting_${item.mayNotLast}`),
    offers(item, 'own-words') && t('answer_own_words_covers', item.host, GRANT_DAYS),
  );
  const guarded = { subject: item.id, disabled, 'aria-describedby': scope ? scopeId : undefined };
  return (
    <>
      <div class="row answers">
        <AllowButton {...guarded} look={isChecked(item) ? 'primary' : 'plain'} onClick={() => answer('once')}>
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
        <RemoveButton disabled={disabled} onPress={() => answer('block')}>
          {t(isDenied(item) ? 'button_dismiss' : 'answer_block')}
        </RemoveButton>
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

interface OverrideProps extends AnswerButtonsProps {
  small?: boolean;
  /** What would be sent, where the card does not show that already. */
  children?: ComponentChildren;
}

/** "Allow anyway…" with its second step. */
export function Override({ item, canOverride, small, children }: OverrideProps): VNode {
  const { disabled, answer, error } = useChoice(item);
  // The second step belongs to the item as it was shown, so a change takes the person back to the first.
  const [confirmingId, setConfirmingId] = useState<string>();
  if (!canOverride || !offers(item, 'override'))
    return (
      <p class="small muted">{t(item.error ? 'answer_override_unjudged' : 'answer_override_forbidden')}</p>
    );
  const confirming = confirmingId === item.id;
  const isTool = item.subject.kind === 'tool';
  const guarded = { subject: item.id, disabled };
  return (
    <>
      <AllowButton
        {...guarded}
        small={small}
        look={small ? 'quiet' : 'plain'}
        aria-expanded={confirming}
        onClick={() => setConfirmingId(item.id)}
      >
        {t('answer_override')}
      </AllowButton>
      {confirming && (
        <div class="stack override">
          {children}
          <SecondStep
            question={isTool ? t('answer_override_tool_title') : t('answer_override_title', item.host)}
            warning={t(isTool ? 'answer_override_tool_warning' : 'answer_override_warning')}
            onCancel={() => setConfirmingId(undefined)}
          >
            <AllowButton {...guarded} look="danger" onClick={() => answer('override')}>
              {t('answer_override_confirm')}
            </AllowButton>
          </SecondStep>
          <Failure error={error} />
        </div>
      )}
    </>
  );
}
