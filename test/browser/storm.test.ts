import { describe, expect, it, onTestFinished } from 'vitest';
import { BROWSERS, imageLoads, launch, startSink, startSite, type Tab, until } from '../harness';

const REQUESTS = 10_000;
/** Far below the number of requests; the exact limits are the extension's to choose. */
const MAX_ITEMS = 500;
const MAX_SESSION_BYTES = 2_000_000;

const CHAT = `<!doctype html><title>Chat</title><button onclick="window.clicks = (window.clicks ?? 0) + 1">Stop</button><main></main>`;

/** Makes distinct requests, a hundred at a time: images in the page, detached images, and some fetches. */
function storm(tab: Tab, base: string, total: number) {
  return tab.evaluate(
    async (storm) => {
      for (let index = 0; index < storm.total; index++) {
        const url = `${storm.base}${index}.png`;
        if (index % 100 === 0) fetch(url).catch(() => {});
        else if (index % 10 === 0)
          document.querySelector('main')?.append(Object.assign(new Image(), { src: url }));
        else new Image().src = url;
        if (index % 100 === 99) await new Promise((next) => setTimeout(next, 20));
        window.sent = index + 1;
      }
    },
    { base, total },
  );
}

describe.each(BROWSERS)('a storm in %s', (kind) => {
  it('leaks nothing, stays bounded, asks once and leaves the page usable', { timeout: 240_000 }, async () => {
    const [browser, site, sink] = await Promise.all([launch(kind), startSite({ '/': CHAT }), startSink()]);
    onTestFinished(() => Promise.all([browser.close(), site.close(), sink.close()]).then(() => {}));
    await browser.sluice.protect(site.origin);

    const control = await browser.open(site.originAt('control.test'));
    await storm(control, sink.url('control-storm'), 100);
    await until(() => new Set(sink.urls('control-storm')).size === 100, 'the control to leak');
    await control.close();

    const tab = await browser.open(site.url());
    const raging = storm(tab, sink.url('guarded-storm'), REQUESTS);
    await tab.waitFor(() => window.sent > 1000);
    await tab.click('button');
    await tab.waitFor(() => window.clicks === 1);
    await raging;

    // Requests are handled in order, so the storm is over once a page opened after it has been heard.
    const late = sink.url('late', '/p.png');
    const other = site.originAt('other.test');
    site.route('/late', `<img src="${late}">`);
    await browser.sluice.protect(other);
    const after = await browser.open(`${other}/late`);
    await browser.sluice.waitForItem(late);
    await browser.barrier(tab);
    expect(sink.urls('guarded-storm')).toEqual([]);

    const { items, overflow, problems } = await browser.sluice.overview();
    const stormItems = items.filter((item) => item.site === site.origin);
    expect(problems).toEqual([]);
    expect(stormItems.length).toBeLessThanOrEqual(MAX_ITEMS);
    expect(new Set(stormItems.map(({ group, host }) => `${group} ${host}`)).size).toBe(1);
    expect(overflow.find((each) => each.site === site.origin)?.count).toBeGreaterThan(REQUESTS / 2);
    const addresses = await Promise.all((await browser.tabs()).map((each) => each.url()));
    expect(addresses.filter((url) => url.includes('approval.html')).length).toBeLessThanOrEqual(1);
    const stored = await browser.inExtension(
      async () => JSON.stringify(await chrome.storage.session.get()).length,
    );
    expect(stored).toBeLessThan(MAX_SESSION_BYTES);

    await browser.sluice.answer(await browser.sluice.waitForItem(late), 'once');
    await imageLoads(after, late);
  });
});
