import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Profile } from '../../policy/settings/profile';
import type { Site } from '../../policy/settings/site';
import { call } from '../../protocol/call';
import { protectSite } from '../../protocol/ui-routes';
import { RealAddress } from '../hints/real-address';
import { Button } from '../shared/button';
import { Failure } from '../shared/failure';
import { useAction } from '../shared/use-action';
import { t } from './t';

export function AddressForm({ profiles, sites }: { profiles: Profile[]; sites: Site[] }): VNode {
  const [address, setAddress] = useState('');
  const [submitted, setSubmitted] = useState('');
  const { run, busy, error: lastError } = useAction();
  const error = address === submitted ? lastError : undefined;
  const submit = (event: Event): void => {
    event.preventDefault();
    setSubmitted(address);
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
      <RealAddress
        address={address || submitted}
        profiles={profiles}
        sites={sites}
        onAdd={(origin) => call(protectSite, { address: origin }).then(() => setAddress(''))}
      />
    </form>
  );
}
