import type { VNode } from 'preact';
import browser from 'webextension-polyfill';
import { ActionButton } from '../shared/action-button';
import { Notice } from '../shared/notice';
import { t } from './t';
import { useOnFocus } from './use-on-focus';

const isAllowed = (): Promise<boolean> => browser.extension.isAllowedIncognitoAccess();

/** Firefox lets no extension open its page for add-ons. */
function HowToAllow(): VNode {
  if (browser.runtime.getURL('').startsWith('moz-extension:')) return <p>{t('welcome_private_firefox')}</p>;
  const url = `chrome://extensions/?id=${browser.runtime.id}`;
  return (
    <>
      <p>{t('welcome_private_chromium')}</p>
      <ActionButton action={() => browser.tabs.create({ url })}>{t('welcome_private_open')}</ActionButton>
    </>
  );
}

/** Only the person can let an extension into private windows. */
export function PrivateWindows(): VNode | null {
  const allowed = useOnFocus(isAllowed);
  if (allowed === undefined) return null;
  return (
    <section class="card stack">
      <h2>{t('welcome_private')}</h2>
      {allowed ? (
        <p role="status">{t('welcome_private_on')}</p>
      ) : (
        <>
          <Notice tone="warn">{t('welcome_private_off')}</Notice>
          <HowToAllow />
          <p class="small muted">{t('welcome_private_closes')}</p>
        </>
      )}
    </section>
  );
}
