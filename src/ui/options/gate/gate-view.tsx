import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { call } from '../../../protocol/call';
import { needsConsent, requestConsent } from '../../../protocol/gate-consent';
import { type GateStatus, getGateStatus, pairGate, unpairGate } from '../../../protocol/gate-routes';
import { ActionButton } from '../../shared/action-button';
import { Badge, type Tone } from '../../shared/badge';
import { Button } from '../../shared/button';
import { Failure } from '../../shared/failure';
import { InlineForm, TextField } from '../../shared/fields';
import { Notice } from '../../shared/notice';
import { useLive } from '../../shared/use-live';
import { snake } from '../../shared/words';
import { ConfirmButton, Section } from '../parts';
import { t } from '../t';
import { useAttempt } from '../use-attempt';

type Paired = Exclude<GateStatus, { state: 'unpaired' }>;

const TONES: Record<Paired['state'], Tone> = {
  connected: 'good',
  connecting: 'neutral',
  unreachable: 'warn',
  refused: 'bad',
  older: 'warn',
  newer: 'warn',
  'no-consent': 'warn',
};

const STEPS = [
  ['gate_step_start', 'sluice gate'],
  ['gate_step_hook', 'sluice gate setup deerflow'],
  ['gate_step_code', 'sluice gate pair'],
] as const;

export function GateView(): VNode {
  const { value: status, error, refresh } = useLive(getGateStatus, {});
  const paired = status?.state === 'unpaired' ? undefined : status;
  const action = useAttempt<'told' | 'untold'>(status?.state);
  const unpair = (): Promise<void> =>
    action.run(async () => ((await call(unpairGate, {}).finally(refresh)) ? 'told' : 'untold'));
  return (
    <>
      <p class="muted prose">{t('gate_about')}</p>
      <Failure error={error ?? action.error} />
      {action.result === 'untold' && !paired && (
        <Notice tone="warn" title={t('gate_untold_title')}>
          <p>
            {t('gate_untold')} <code>sluice gate unpair</code>
          </p>
        </Notice>
      )}
      {paired && <PairedGate status={paired} unpair={unpair} />}
      {status && <PairingForm again={!!paired} refresh={refresh} />}
    </>
  );
}

function PairedGate({ status, unpair }: { status: Paired; unpair: () => Promise<void> }): VNode {
  const state = snake(status.state);
  return (
    <Section title={t('gate_status_title', String(status.port))}>
      <div class="stack" role="status">
        <p>
          <Badge tone={TONES[status.state]}>{t(`gate_state_${state}`)}</Badge>
        </p>
        <p class="prose">{t(`gate_meaning_${state}`)}</p>
      </div>
      <div class="row">
        {status.state === 'no-consent' && (
          <ActionButton look="primary" action={requestConsent}>
            {t('gate_consent')}
          </ActionButton>
        )}
        <ConfirmButton question={t('gate_unpair_question')} onConfirm={unpair}>
          {t('gate_unpair')}
        </ConfirmButton>
      </div>
    </Section>
  );
}

function PairingForm({ again, refresh }: { again: boolean; refresh: () => Promise<void> }): VNode {
  const [code, setCode] = useState('');
  const action = useAttempt(code);
  const pair = async (): Promise<void> => {
    // The background names the cause if the answer is no.
    await requestConsent();
    await call(pairGate, { code });
    setCode('');
    await refresh();
  };
  return (
    <Section title={t(again ? 'gate_pair_again_title' : 'gate_pair_title')} about={t('gate_privacy')}>
      <ol class="stack">
        {STEPS.map(([text, command]) => (
          <li key={text}>
            {t(text)} <code>{command}</code>
          </li>
        ))}
      </ol>
      <InlineForm action={action} onSubmit={pair}>
        <TextField
          label={t('gate_code')}
          placeholder="7583-XXXX-XXXX-XXXX-XXXX"
          value={code}
          onInput={setCode}
        />
        <Button type="submit" look={again ? 'plain' : 'primary'}>
          {t('gate_pair')}
        </Button>
      </InlineForm>
      {needsConsent() && !again && <p class="small muted prose">{t('gate_consent_ahead')}</p>}
    </Section>
  );
}
