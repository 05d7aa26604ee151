import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import browser from 'webextension-polyfill';
import { originOf } from '../../policy/address';
import type { Site } from '../../policy/settings/site';
import { siteName } from '../shared/words';
import { ProtectOffer } from '../status/protect-offer';
import { t } from './t';

/** For each origin that is open, the id of one of its tabs. */
function useOpenOrigins(): Map<string, number> {
  const [origins, setOrigins] = useState(new Map<string, number>());
  useEffect(() => {
    const read = async (): Promise<void> => {
      const found = new Map<string, number>();
      for (const { id, url, incognito, discarded } of await browser.tabs.query({})) {
        const origin = originOf(url);
        if (origin && id !== undefined && !incognito && !discarded) found.set(origin, id);
      }
      setOrigins(found);
    };
    void read();
    window.addEventListener('focus', read);
    return () => window.removeEventListener('focus', read);
  }, []);
  return origins;
}

/** Offers the sites that are open. A page is looked at only once the person has picked it. */
export function OpenTabs({ sites }: { sites: Site[] }): VNode | null {
  const open = useOpenOrigins();
  const [picked, setPicked] = useState('');
  const origins = [...open.keys()].filter((origin) => !sites.some((site) => site.origin === origin));
  const tabId = origins.includes(picked) ? open.get(picked) : undefined;
  if (origins.length === 0) return null;
  return (
    <>
      <div class="stack" style="--gap: 4px">
        <label for="open-site">{t('welcome_open_tabs')}</label>
        <select
          id="open-site"
          value={tabId === undefined ? '' : picked}
          onChange={(event) => setPicked(event.currentTarget.value)}
        >
          <option value="">{t('welcome_open_tabs_none')}</option>
          {origins.map((origin) => (
            <option key={origin} value={origin}>
              {siteName(origin)}
            </option>
          ))}
        </select>
        <p class="small muted">{t('welcome_open_tabs_about')}</p>
      </div>
      {tabId !== undefined && <ProtectOffer key={picked} tabId={tabId} origin={picked} />}
    </>
  );
}
