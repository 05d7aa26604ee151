import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { RETENTION_LIMITS, type Retention } from '../../../policy/audit/retention';
import { call } from '../../../protocol/call';
import { clearActivity, getLogInfo, setRetention } from '../../../protocol/options-routes';
import { Button } from '../../shared/button';
import { Failure } from '../../shared/failure';
import { InlineForm, TextField } from '../../shared/fields';
import { useLive } from '../../shared/use-live';
import { ConfirmButton, Section } from '../parts';
import { t } from '../t';
import { useAttempt } from '../use-attempt';

const LIMITS = ['days', 'records'] as const;

/** Thousands may be grouped in any way, but "1.5" is not 15. */
function parseLimit(name: keyof Retention, text: string): number {
  const { min, max } = RETENTION_LIMITS[name];
  const digits = text.trim().replace(/[\s,.'’](?=\d{3}(\D|$))/g, '');
  const value = Number(digits);
  if (/^\d+$/.test(digits) && value >= min && value <= max) return value;
  throw new Error(t(`settings_log_range_${name}`, min, max));
}

export function LogSettings(): VNode {
  const { value: info, error, refresh } = useLive(getLogInfo, {}, 1000);
  const [typed, setTyped] = useState<Partial<Record<keyof Retention, string>>>({});
  const action = useAttempt<boolean>(typed, info?.retention.days, info?.retention.records);
  const textOf = (name: keyof Retention): string => typed[name] ?? String(info?.retention[name] ?? '');
  const save = async (): Promise<boolean> => {
    await call(setRetention, {
      days: parseLimit('days', textOf('days')),
      records: parseLimit('records', textOf('records')),
    });
    await refresh();
    setTyped({});
    return true;
  };
  return (
    <Section title={t('settings_log')} about={t('settings_log_about')}>
      <Failure error={error} />
      {info && (
        <InlineForm action={action} onSubmit={save}>
          {LIMITS.map((name) => (
            <TextField
              key={name}
              label={t(`settings_log_${name}`)}
              inputMode="numeric"
              size={10}
              value={textOf(name)}
              onInput={(text) => setTyped({ ...typed, [name]: text })}
            />
          ))}
          <Button type="submit">{t('options_save')}</Button>
        </InlineForm>
      )}
      <div class="row spread">
        <p class="muted">
          <strong role="status" class="done">
            {action.result && t('settings_log_saved')}
          </strong>{' '}
          {info && t.count('settings_log_size', info.records)}
        </p>
        <ConfirmButton
          look="danger"
          question={t('settings_log_clear_question')}
          onConfirm={() =>
            action.run(() =>
              call(clearActivity, {})
                .finally(refresh)
                .then(() => false),
            )
          }
        >
          {t('settings_log_clear')}
        </ConfirmButton>
      </div>
    </Section>
  );
}
