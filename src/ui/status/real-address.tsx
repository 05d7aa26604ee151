import type { VNode } from 'preact';
import { parseSiteAddress } from '../../policy/address';
import type { Profile } from '../../policy/settings/profile';
import { chatMeantBy } from '../../policy/settings/profiles';
import type { Site } from '../../policy/settings/site';
import { ActionButton } from '../shared/action-button';
import { Notice } from '../shared/notice';
import { siteName } from '../shared/words';
import { t } from './t';

interface RealAddressProps {
  /** As it was typed, or a site's origin. */
  address: string;
  profiles: readonly Profile[];
  sites: readonly Site[];
  onAdd(origin: string): Promise<unknown>;
}

function originIn(address: string): string | undefined {
  try {
    return parseSiteAddress(address);
  } catch {
    return undefined;
  }
}

/** Offers the address at which a hosted chat really is, if that is not the one given and is not protected. */
export function RealAddress({ address, profiles, sites, onAdd }: RealAddressProps): VNode | null {
  const given = originIn(address);
  const chat = given && chatMeantBy(given, profiles);
  if (!chat || sites.some(({ origin }) => origin === chat.origin)) return null;
  const real = siteName(chat.origin);
  const differsInScheme = real === siteName(given);
  return (
    <Notice tone="warn" text={t(differsInScheme ? 'address_insecure' : 'address_elsewhere', chat.name, real)}>
      <ActionButton small action={() => onAdd(chat.origin)}>
        {t('address_add', real)}
      </ActionButton>
    </Notice>
  );
}
