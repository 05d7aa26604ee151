import { describe, expect, it } from 'vitest';
import { BROWSERS_IF_FULL, until } from '../../harness';
import { madeUpKey, useWorld } from './world';

describe.each(BROWSERS_IF_FULL)('the extension itself in %s', (kind) => {
  const world = useWorld(kind);

  it('requests nothing while it judges, shows and logs', async () => {
    const { browser, sink } = world;
    await browser.inExtension(() => {
      globalThis.own = [];
      chrome.webRequest.onBeforeRequest.addListener(
        ({ url, initiator, originUrl }) => {
          const fromUs = (initiator ?? originUrl ?? '').startsWith(location.origin);
          if (fromUs && /^(http|ws)/.test(url)) globalThis.own.push(url);
        },
        { urls: ['<all_urls>'] },
      );
    });
    await browser.stopBackground();
    await world.chat(
      `<img src="${sink.url('shown', '/a.png')}"><img src="${sink.url('shown', `/b.png?k=${madeUpKey()}`)}">`,
    );
    const { key } = await browser.sluice.waitForItem('b.png');
    for (const page of ['popup.html', `approval.html?key=${key}`, 'options.html#activity']) {
      const tab = await browser.openExtensionPage(page);
      await tab.waitFor(() => document.body.textContent.includes('shown.test'));
    }
    const welcome = await browser.openExtensionPage('welcome.html');
    await welcome.waitFor(() => document.body.textContent.includes('ChatGPT'));

    const control = sink.url('control', '/a.json');
    await welcome.evaluate((url) => fetch(url).then(() => true), control);
    const own = () => browser.inExtension(() => globalThis.own);
    await until(async () => (await own()).length > 0, 'the control request to be seen');
    await browser.barrier();
    expect(await own()).toEqual([control]);
    expect(sink.urls()).toEqual([control]);
  });
});
