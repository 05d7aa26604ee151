import browser from 'webextension-polyfill';
import { mount } from '../shared/mount';
import { Popup } from './popup';
import { t } from './t';

/** Under the toolbar the popup is about the active tab. In a tab of its own, `?tab=ID` names the one. */
export async function openPopup(): Promise<void> {
  const [ownTab, [activeTab]] = await Promise.all([
    browser.tabs.getCurrent(),
    browser.tabs.query({ active: true, currentWindow: true }),
  ]);
  const named = new URLSearchParams(location.search).get('tab') ?? '';
  const fallback = ownTab ? undefined : activeTab?.id;
  document.body.classList.toggle('in-tab', ownTab !== undefined);
  mount(
    <Popup isCompact={!ownTab} tabId={/^\d{1,10}$/.test(named) ? Number(named) : fallback} />,
    t('extension_name'),
  );
}
