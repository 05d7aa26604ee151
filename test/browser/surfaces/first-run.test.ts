import { describe, expect, it } from 'vitest';
import { BROWSERS_IF_FULL } from '../../harness';
import { useWorld } from '../floor/world';
import { replaceStore } from '../options/stored-data';

const shows = (tab, text) => tab.waitFor((wanted) => document.body.textContent.includes(wanted), text);

describe.each(BROWSERS_IF_FULL)('a first run and an update in %s', (kind) => {
  const world = useWorld(kind);

  it('says which hosted chats left relaxed mode, until that is dismissed', async () => {
    const { browser } = world;
    const settings = { version: 1, sites: [{ origin: 'https://chatgpt.com', mode: 'relaxed' }] };
    await replaceStore(browser, 'sluice', 'state', [[settings, 'settings']]);
    await browser.stopBackground();
    const options = await browser.openExtensionPage('options.html');
    await shows(options, 'chatgpt.com is now in standard mode');
    const popup = await browser.openExtensionPage('popup.html');
    await shows(popup, 'chatgpt.com is now in standard mode');
    await popup.evaluate(() => document.querySelector('.notice button').click());
    await options.waitFor(() => !document.body.textContent.includes('now in standard mode'));
    expect((await browser.sluice.overview()).sites).toMatchObject([{ mode: 'standard' }]);
  });

  it('says whether private windows are protected, and how to allow that', async () => {
    const { browser } = world;
    const welcome = await browser.openExtensionPage('welcome.html');
    await shows(welcome, 'Private windows are not protected');
    await shows(welcome, kind === 'firefox' ? 'Run in Private Windows' : 'Allow in Incognito');
    if (kind === 'chromium') {
      await welcome.click({ text: "Open the browser's page for Sluice" });
      await browser.waitForTab('chrome://extensions/?id=');
    }
    // Really allowing it would restart the extension under the test's driver.
    await welcome.evaluate(() => {
      const allow = async (callback) => callback?.(true) ?? true;
      (globalThis.browser ?? chrome).extension.isAllowedIncognitoAccess = allow;
      dispatchEvent(new Event('focus'));
    });
    await shows(welcome, 'Sluice is allowed in private windows');
  });
});
