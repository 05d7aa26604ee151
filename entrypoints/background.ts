import browser from 'webextension-polyfill';
import { defineBackground } from 'wxt/utils/define-background';
import { ChromiumFloor } from '../src/background/floor/chromium-floor';
import { FirefoxFloor } from '../src/background/floor/firefox-floor';
import { startBackground } from '../src/background/wiring';

export default defineBackground(() => {
  startBackground((host) => (import.meta.env.FIREFOX ? new FirefoxFloor(host) : new ChromiumFloor(host)));

  browser.runtime.onInstalled.addListener(({ reason }) => {
    if (reason === 'install') void browser.tabs.create({ url: '/welcome.html' });
  });
});
