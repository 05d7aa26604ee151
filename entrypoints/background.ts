import browser from 'webextension-polyfill';
import { defineBackground } from 'wxt/utils/define-background';
import { startApps } from '../src/background/apps/start-apps';
import { createServices } from '../src/background/create-services';
import { ChromiumFloor } from '../src/background/floor/chromium-floor';
import { FirefoxFloor } from '../src/background/floor/firefox-floor';
import { linkGate } from '../src/background/gate/link-gate';
import { handleContent } from '../src/background/handlers/content-handlers';
import { handlePopup } from '../src/background/handlers/popup-handlers';
import { handleSites } from '../src/background/handlers/site-handlers';
import { keepInForce } from '../src/background/keep-in-force';
import { registerOptions } from '../src/background/options/register-options';

export default defineBackground(() => {
  const services = createServices((host) =>
    import.meta.env.FIREFOX ? new FirefoxFloor(host) : new ChromiumFloor(host),
  );
  keepInForce(services);
  handleContent(services);
  handleSites(services);
  handlePopup(services);
  registerOptions(services);
  linkGate(services);
  startApps(services);

  browser.runtime.onInstalled.addListener(({ reason }) => {
    if (reason === 'install') void browser.tabs.create({ url: '/welcome.html' });
  });
});
