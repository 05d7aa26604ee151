import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { call } from '../../protocol/call';
import { protectSite } from '../../protocol/ui-routes';
import { Button } from '../shared/button';
import { Failure } from '../shared/failure';
import { useAction } from '../shared/use-action';
import { t } from './t';

export function AddressForm(): VNode {
  const [address, setAddress] = useState('');
  const { run, busy, error } = useAction();
  const submit = (event: Event): void => {
    event.preventDefault();
    void run(async () => {
      await call(protectSite, { address });
      setAddress('');
    });
  };
  return (
    <form class="stack" style="--gap: 4px" onSubmit={submit}>
      <label for="address">{t('welcome_address')}</label>
      <div class="beside">
        <input
          id="address"
          type="text"
          inputMode="url"
          autocomplete="off"
          spellcheck={false}
          placeholder={t('welcome_address_example')}
          value={address}
          aria-invalid={error !== undefined}
          onInput={(event) => setAddress(event.currentTarget.value)}
        />
        <Button type="submit" look="primary" disabled={busy}>
          {t('welcome_protect')}
        </Button>
      </div>
      <Failure error={error} />
    </form>
  );
}
