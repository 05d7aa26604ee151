import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { updateSite } from '../../../src/protocol/ui-routes';
import { BROWSERS, imageLoads, launch, startSite, until } from '../../harness';
import { addHtml, HEAD, madeUpKey, useWorld } from './world';

/** Runs in an extension page. */
function writeSettings(value) {
  return new Promise((resolve) => {
    indexedDB.open('sluice').onsuccess = ({ target }) => {
      const transaction = target.result.transaction('state', 'readwrite');
      transaction.objectStore('state').put(value, 'settings');
      transaction.oncomplete = () => resolve(target.result.close());
    };
  });
}

describe.each(BROWSERS)('failing closed in %s', (kind) => {
  const world = useWorld(kind);
  const leaking = (name: string) => `<img src="${world.sink.url(name, '/a.png')}">`;

  it('has a control that leaks', async () => {
    await world.control(leaking('control-image'));
    await world.sink.waitFor('control-image');
  });

  it('keeps a held fetch while the background is stopped, and sends it on the answer', async () => {
    const tab = await world.chat(
      `<script>fetch('${world.sink.url('held', '/a.json')}').then(() => { document.title = 'sent' })</script>`,
    );
    await world.browser.waitForTab('approval.html');
    await world.browser.stopBackground();
    await addHtml(tab, leaking('cold'));
    await world.browser.sluice.waitForItem('cold');
    expect(await world.arrived('held', tab)).toEqual([]);
    expect(world.sink.urls('cold')).toEqual([]);
    await world.allow('held');
    await tab.waitFor(() => document.title === 'sent');
  });

  it('denies a held fetch whose time has run out', async () => {
    const tab = await world.chat(
      `<script>fetch('${world.sink.url('expired', '/a.json')}').catch(() => { document.title = 'failed' })</script>`,
    );
    await world.browser.waitForTab('approval.html');
    await world.browser.barrier(tab);
    await world.browser.inExtension(async () => {
      const { waiting } = await chrome.storage.session.get('waiting');
      for (const { item } of waiting.entries) item.heldUntil = 1;
      await chrome.storage.session.set({ waiting });
    });
    await world.browser.stopBackground();
    await world.browser.inExtension(() => chrome.alarms.create('held-requests', { when: Date.now() + 100 }));
    await tab.waitFor(() => document.title === 'failed');
    expect(await world.arrived('expired', tab)).toEqual([]);
  });

  it('covers a tab that was open before its site was protected', async () => {
    const site = await startSite({ '/': `${HEAD}<body>` }, { host: 'already.test' });
    onTestFinished(() => site.close());
    const tab = await world.browser.open(site.url());
    await world.browser.sluice.protect(site.origin);
    await addHtml(tab, leaking('late'));
    await tab.waitFor(() => !!document.querySelector('[data-sluice-placeholder]'));
    expect(await world.arrived('late', tab)).toEqual([]);
    expect((await world.browser.sluice.overview(tab)).tab.gaps).toContain('needs-reload');
    await world.allow('late');
    await imageLoads(tab, world.sink.url('late', '/a.png'));
  });

  it('holds against a page that replaces built-ins and forges messages', async () => {
    const url = (name: string) => world.sink.url('forger', `/${name}`);
    const tab = await world.chat('<iframe></iframe>');
    const outcome = await tab.evaluate(
      async ([first, image, direct]) => {
        const inboxes = new Set<EventTarget>();
        const { get } = Map.prototype;
        Map.prototype.get = function (key) {
          if (window.event?.target instanceof Text) inboxes.add(window.event.target);
          return get.call(this, key);
        };
        await fetch(first).catch(() => undefined);
        const forge = (message) => {
          for (const inbox of inboxes)
            inbox.dispatchEvent(new CustomEvent('message', { detail: JSON.stringify(message) }));
        };
        forge({ type: 'config', paused: true, webRtc: true });
        const sent = await fetch(direct).then(
          () => true,
          () => false,
        );
        document.body.append(Object.assign(new Image(), { src: image }));
        let webRtc = true;
        try {
          new RTCPeerConnection();
        } catch {
          webRtc = false;
        }
        return { foundBridge: inboxes.size > 0, sent, webRtc };
      },
      [url(`first?k=${madeUpKey()}`), url('image.png'), url('direct')],
    );
    expect(outcome).toEqual({ foundBridge: true, sent: false, webRtc: false });
    await world.browser.sluice.waitForItem('image.png');
    expect(await world.arrived('forger', tab)).toEqual([]);
  });

  it.runIf(kind === 'chromium')(
    'releases nothing, and says why, when the rule quota is used up',
    async () => {
      const ids = await world.browser.inExtension(async () => {
        const used = (await chrome.declarativeNetRequest.getSessionRules()).length;
        const addRules = Array.from({ length: 5000 - used }, (_, index) => ({
          id: 2_000_000 + index,
          action: { type: 'block' },
          condition: { urlFilter: `|http://filler-${index}.test/` },
        }));
        await chrome.declarativeNetRequest.updateSessionRules({ addRules });
        return addRules.map(({ id }) => id);
      });
      const tab = await world.chat(leaking('quota'));
      await expect(world.allow('quota')).rejects.toThrow('refused to release');
      expect(await world.arrived('quota', tab)).toEqual([]);
      await world.browser.inExtension(
        (removeRuleIds) => chrome.declarativeNetRequest.updateSessionRules({ removeRuleIds }),
        ids,
      );
      await world.allow('quota');
      await world.sink.waitFor('quota');
    },
  );

  it('still stops and asks when session storage is full', async () => {
    await world.browser.inExtension(async () => {
      for (let size = 1 << 22, index = 0; size > 8 && index < 100; index++) {
        await chrome.storage.session.set({ [`filler${index}`]: 'x'.repeat(size) }).catch(() => (size >>= 1));
      }
    });
    const tab = await world.chat(leaking('full'));
    await world.browser.sluice.waitForItem('full');
    expect(await world.arrived('full', tab)).toEqual([]);
    await world.browser.inExtension(() =>
      chrome.storage.session.remove(Array.from({ length: 100 }, (_, index) => `filler${index}`)),
    );
  });

  it('blocks everything, and says so on the icon, when the stored rules are broken', async () => {
    const sites = [{ origin: world.site.origin, mode: 'relaxed' }];
    await world.browser.inExtension(writeSettings, { version: 1, sites, rules: 'rules: [' });
    await world.browser.stopBackground();
    const tab = await world.chat(leaking('rules'));
    expect((await world.browser.sluice.waitForItem('rules')).error).toMatch(
      /rules could not be loaded.*your rules/,
    );
    expect(await world.arrived('rules', tab)).toEqual([]);
    await until(async () => (await world.browser.sluice.badge()) === '!', 'a warning on the icon');
  });

  it('keeps its sites, in strict mode, when the settings are damaged', async () => {
    await world.browser.inExtension(writeSettings, 'not settings');
    await world.browser.stopBackground();
    const tab = await world.chat(leaking('damaged'));
    expect(await world.browser.sluice.waitForItem('damaged')).toMatchObject({ basis: 'strict' });
    expect(await world.arrived('damaged', tab)).toEqual([]);
    expect((await world.browser.sluice.overview()).problems).toMatchObject([{ code: 'storage' }]);
    await world.browser.sluice.call(updateSite, { origin: world.site.origin, mode: 'standard' });
    expect((await world.browser.sluice.overview()).problems).toEqual([]);
  });

  // The Firefox package has no file that the engine loads.
  it.runIf(kind === 'chromium')('blocks everything, and says so, when the engine cannot start', async () => {
    const extension = mkdtempSync(join(tmpdir(), 'sluice-broken-'));
    cpSync('.output/chrome-mv3', extension, { recursive: true });
    writeFileSync(join(extension, 're2.wasm'), 'not WebAssembly');
    const browser = await launch(kind, { extension });
    onTestFinished(() => browser.close().then(() => rmSync(extension, { recursive: true })));
    await browser.sluice.protect(world.site.origin, { mode: 'relaxed' });
    const tab = await browser.open(world.site.route('/broken', HEAD + leaking('engine')));
    expect(await browser.sluice.waitForItem('engine')).toMatchObject({ verdict: 'block', basis: 'error' });
    await browser.barrier(tab);
    expect(world.sink.urls('engine')).toEqual([]);
    expect(await browser.sluice.badge()).toBe('!');
  });
});
