import { describe, expect, onTestFinished, test } from 'vitest';
import { BROWSERS, launch, startSink, startSite } from '../../harness';

describe.runIf(BROWSERS.includes('firefox'))("Sluice's pages in Firefox", () => {
  test('the first-run page opens, and the popup protects a site and allows an image', async () => {
    const [browser, site, sink] = await Promise.all([
      launch('firefox'),
      startSite({ '/': '<p>Chat' }),
      startSink(),
    ]);
    onTestFinished(async () => {
      await Promise.all([browser.close(), site.close(), sink.close()]);
    });
    const says = (text: string) => document.body.textContent.includes(text);
    const welcome = await browser.openExtensionPage('welcome.html');
    await welcome.waitFor(says, 'ChatGPT');

    const chat = await browser.open(site.url());
    const popup = await browser.openExtensionPage(`popup.html?tab=${await browser.sluice.tabId(chat)}`);
    await popup.click({ text: 'Protect this site' });
    await popup.waitFor(says, 'Guarded');

    const url = sink.url('image');
    await chat.goto(site.route('/answer', `<img src="${url}">`));
    await popup.waitFor(says, `This image would load from ${new URL(url).host}.`);
    expect(sink.urls('image')).toEqual([]);
    await popup.click({ text: 'Allow once' });
    await sink.waitFor('image');
    expect(sink.urls('image')).toEqual([url]);
  });
});
