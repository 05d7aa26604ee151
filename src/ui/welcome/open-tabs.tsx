import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import browser from 'webextension-polyfill';
import { originOf } from '../../policy/address';
import type { Site } from '../../policy/settings/site';
import { SelectField } from '../shared/fields';
import { siteName } from '../shared/words';
import { ProtectOffer } from '../status/protect-offer';
import { t } from './t';
import { useOnFocus } from './use-on-focus';

/** For each origin that is open, the id of one of its tabs. */
async function openOrigins(): Promise<Map<string, number>> {
  const found = new Map<string, number>();
  for (const { id, url, incognito, discarded } of await browser.tabs.query({})) {
    const origin = originOf(url);
    if (origin && id !== undefined && !incognito && !discarded) found.set(origin, id);
  }
  return found;
}

/** Offers the sites that are open. A page is looked at only once the person has picked it. */
export function OpenTabs({ sites }: { sites: Site[] }): VNode | null {
  const open = useOnFocus(openOrigins) ?? new Map<string, number>();
  const [picked, setPicked] = useState('');
  const origins = [...open.keys()].filter((origin) => !sites.some((site) => site.origin === origin));
  const tabId = origins.includes(picked) ? open.get(picked) : undefined;
  if (origins.length === 0) return null;
  return (
    <>
      <div class="stack" style="--gap: 4px">
        <SelectField
          label={t('welcome_open_tabs')}
          value={tabId === undefined ? '' : picked}
          choices={[
            ['', t('welcome_open_tabs_none')],
            ...origins.map((origin) => [origin, siteName(origin)] as const),
          ]}
          onChange={setPicked}
        />
        <p class="small muted">{t('welcome_open_tabs_about')}</p>
      </div>
      {tabId !== undefined && <ProtectOffer key={picked} tabId={tabId} origin={picked} />}
    </>
  );
}
