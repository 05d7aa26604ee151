import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import * as v from 'valibot';
import { PortSchema } from '../../../policy/settings/settings';
import { shieldPort } from '../../../protocol/options-routes';
import { Button } from '../../shared/button';
import { InlineForm, TextField } from '../../shared/fields';
import { useOptions } from '../options-context';
import { Chip, Section } from '../parts';
import { t } from '../t';
import { useAttempt } from '../use-attempt';

/** Takes `3080`, `:3080` or a whole address with a port. Two numbers, as in `8080:80`, are refused. */
function parsePort(text: string): number {
  const port = Number(/^(?!\d+[:/]\d)(?:(?:\w+:\/\/)?[^/]*:)?(\d+)(?:\/.*)?$/.exec(text.trim())?.[1]);
  if (!v.is(PortSchema, port)) throw new Error(t('sites_port_fault'));
  return port;
}

export function ShieldedPorts(): VNode {
  const { effective, policy, send } = useOptions();
  const [text, setText] = useState('');
  const action = useAttempt(text);
  const add = async (): Promise<void> => {
    await send(shieldPort, { port: parsePort(text), on: true });
    setText('');
  };
  return (
    <Section title={t('sites_ports')} about={t('sites_ports_about')}>
      <InlineForm action={action} onSubmit={add}>
        <TextField label={t('sites_port')} inputMode="numeric" size={8} value={text} onInput={setText} />
        <Button type="submit">{t('sites_port_add')}</Button>
      </InlineForm>
      <ul class="plain-list row">
        {effective.shieldedPorts.map((port) => (
          <Chip
            key={port}
            text={String(port)}
            removeLabel={t('sites_port_remove', String(port))}
            onRemove={
              policy.shieldedPorts.includes(port)
                ? undefined
                : () => action.run(() => send(shieldPort, { port, on: false }))
            }
          />
        ))}
      </ul>
    </Section>
  );
}
