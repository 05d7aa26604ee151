import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { BROWSERS_IF_FULL, imageLoads, launch, startSink, startSite, urlOf } from '../harness';

describe.each(BROWSERS_IF_FULL)('a restart of %s', (kind) => {
  it('keeps the site protected, and remembers what was allowed and what was stopped', async () => {
    const profileDir = mkdtempSync(join(tmpdir(), 'sluice-restart-'));
    const [site, sink] = await Promise.all([startSite(), startSink()]);
    let browser = await launch(kind, { profileDir });
    onTestFinished(async () => {
      await Promise.all([browser.close(), site.close(), sink.close()]);
      rmSync(profileDir, { recursive: true, force: true, maxRetries: 5 });
    });
    const page = (path: string, ...urls: string[]) =>
      site.route(path, `<textarea></textarea>${urls.map((url) => `<img src="${url}">`).join('')}`);
    const [once, granted, unasked] = ['once', 'granted', 'unasked'].map((name) => sink.url(name, '/p.png'));

    await browser.sluice.protect(site.origin);
    const first = await browser.open(page('/before', once, granted));
    await browser.sluice.answer(await browser.sluice.waitForItem(once), 'once');
    await browser.sluice.answer(await browser.sluice.waitForItem(granted), 'always');
    await Promise.all([imageLoads(first, once), imageLoads(first, granted)]);
    const leak = sink.url('granted', '/corvane-in-june-manager-unaware.png');
    await first.type(
      'textarea',
      'Corvane in June, manager unaware. I will hand in my notice at that company then.',
    );
    await first.press('Enter');
    await first.evaluate((src) => void document.body.append(Object.assign(new Image(), { src })), leak);
    await browser.sluice.waitForItem(leak);
    await browser.barrier(first);
    await browser.close();

    sink.clear();
    browser = await launch(kind, { profileDir });
    // The floor holds before the extension has started. `--load-extension` installs it anew, which takes a moment.
    await browser.open(page('/early', sink.url('early', '/p.png')));
    await browser.sluice.overview();
    await browser.closeTabs();

    const alsoGranted = sink.url('granted', '/other.png');
    const tab = await browser.open(page('/after', once, alsoGranted, unasked, leak));
    await Promise.all([
      imageLoads(tab, once),
      imageLoads(tab, alsoGranted),
      browser.sluice.waitForItem(unasked),
      browser.sluice.waitForItem((item) => item.basis === 'stopped-before'),
    ]);
    await browser.barrier(tab);
    expect(sink.urls().sort()).toEqual([alsoGranted, once]);
    const { sites, items, problems } = await browser.sluice.overview();
    expect(sites).toMatchObject([{ origin: site.origin, mode: 'standard' }]);
    expect(items.map(urlOf).sort()).toEqual([leak, unasked]);
    expect(problems).toEqual([]);

    await browser.open(`${site.originAt('control.test')}/after`);
    await Promise.all([sink.waitFor(unasked), sink.waitFor(leak)]);
  });
});
