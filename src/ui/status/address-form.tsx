import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Profile } from '../../policy/settings/profile';
import type { Site } from '../../policy/settings/site';
import { Button } from '../shared/button';
import { InlineForm, TextField } from '../shared/fields';
import { useAction } from '../shared/use-action';
import { RealAddress } from './real-address';
import { t } from './t';

interface AddressFormProps {
  profiles: readonly Profile[];
  sites: readonly Site[];
  onProtect(address: string): Promise<unknown>;
}

export function AddressForm({ profiles, sites, onProtect }: AddressFormProps): VNode {
  const [address, setAddress] = useState('');
  const action = useAction(address);
  const protect = async (chosen: string): Promise<void> => {
    await onProtect(chosen);
    setAddress((typed) => (typed === address ? '' : typed));
  };
  return (
    <>
      <InlineForm action={action} onSubmit={() => protect(address)}>
        <TextField
          label={t('address_label')}
          placeholder={t('address_example')}
          inputMode="url"
          value={address}
          onInput={setAddress}
        />
        <Button type="submit" look="primary">
          {t('address_protect')}
        </Button>
      </InlineForm>
      <RealAddress address={address} profiles={profiles} sites={sites} onAdd={protect} />
    </>
  );
}
