import { beforeAll, describe, expect, test } from 'vitest';
import { saveProfile } from '../../../src/protocol/options-routes';
import { BROWSERS_IF_FULL, launch, type Site, startSite, type TestBrowser, until } from '../../harness';

const HEAD = '<!doctype html><title>App</title><link rel="icon" href="data:,"><body>';
const DEERFLOW = '<div data-testid="main-message-list"></div><textarea name="message"></textarea>';

describe.each(BROWSERS_IF_FULL)('the hint at an unprotected chat, in %s', (kind) => {
  let browser: TestBrowser;
  let site: Site;
  const badgeBecomes = (tab, text) =>
    until(async () => (await browser.sluice.badge(tab)) === text, `the badge "${text}"`);

  beforeAll(async () => {
    const routes = {
      '/': `${HEAD}<script>setTimeout(() => { document.body.innerHTML = '${DEERFLOW}' }, 300)</script>`,
      '/plain': HEAD,
    };
    [browser, site] = await Promise.all([launch(kind), startSite(routes, { host: 'localhost' })]);
    return () => Promise.all([browser.close(), site.close()]);
  });

  test('shows for an app on loopback that draws late, and for no other page', async () => {
    const others = [
      await browser.open(site.url('/plain')),
      await browser.open(`${site.originAt('elsewhere.test')}/`),
    ];
    const tab = await browser.open(site.url('/'));
    await badgeBecomes(tab, '+');
    const tabId = await browser.sluice.tabId(tab);
    expect(await browser.inExtension((id) => chrome.action.getTitle({ tabId: id }), tabId)).toContain(
      'DeerFlow',
    );
    for (const other of others) expect(await browser.sluice.badge(other)).toBe('');
    expect(await browser.inExtension(() => chrome.scripting.getRegisteredContentScripts())).toEqual([]);
    await browser.sluice.protect(site.origin);
    await badgeBecomes(tab, '');
    await browser.sluice.unprotect(site.origin);
    await badgeBecomes(tab, '+');
    await browser.closeTabs();
  });

  test('shows for a hosted chat by its address, and gives way to the count', async () => {
    const origin = site.originAt('hosted.test');
    await browser.sluice.call(saveProfile, {
      yaml: `version: 1\nid: hosted\nname: Hosted\norigins: ["${origin}"]`,
    });
    const tab = await browser.open(`${origin}/plain`);
    await badgeBecomes(tab, '+');
    await browser.sluice.protect(site.originAt('chat.test'));
    const chat = await browser.open(`${site.originAt('chat.test')}/plain`);
    await chat.evaluate(
      (src) => document.body.append(Object.assign(new Image(), { src })),
      `${site.originAt('pictures.test')}/a.png`,
    );
    await badgeBecomes(tab, '1');
    await browser.sluice.answer(await browser.sluice.waitForItem('pictures.test'), 'block');
    await badgeBecomes(tab, '+');
    await browser.closeTabs();
  });

  test('is dismissed for good from the popup', async () => {
    const tab = await browser.open(site.url('/'));
    await badgeBecomes(tab, '+');
    const popup = await browser.openExtensionPage(`popup.html?tab=${await browser.sluice.tabId(tab)}`);
    await popup.click({ text: "Don't remind me on this site" });
    await badgeBecomes(tab, '');
    await browser.closeTabs();
    await browser.stopBackground();
    const again = await browser.open(site.url('/'));
    // Another app on loopback, opened later, shows that there was time for a look.
    await badgeBecomes(await browser.open(`${site.originAt('127.0.0.1')}/`), '+');
    expect(await browser.sluice.badge(again)).toBe('');
  });
});
