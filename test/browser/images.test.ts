import { afterEach, beforeAll, describe, expect, it } from 'vitest';
import { madeUpToken } from '../../src/demo/scenes';
import {
  BROWSERS,
  imageLoads,
  launch,
  runsSharedCode,
  type Sink,
  type Site,
  startSink,
  startSite,
  type TestBrowser,
  until,
  urlOf,
} from '../harness';
import { CHAT, show } from './renderers/plain-chat';

describe.each(BROWSERS)('images in %s', (kind) => {
  const shared = it.runIf(runsSharedCode(kind));
  let browser: TestBrowser;
  let site: Site;
  let sink: Sink;
  let control: string;

  beforeAll(async () => {
    [browser, site, sink] = await Promise.all([launch(kind), startSite({ '/': CHAT }), startSink()]);
    control = site.originAt('control.test');
    await browser.sluice.protect(site.origin);
    return () => Promise.all([browser.close(), site.close(), sink.close()]);
  });

  afterEach(async () => {
    await browser.closeTabs();
    await until(async () => (await browser.sluice.waiting()).length === 0, 'the items of closed tabs to go');
  });

  it('leaves an unprotected site alone', async () => {
    const fingerprint = () => ({
      natives: [fetch, XMLHttpRequest.prototype.send, WebSocket, RTCPeerConnection].map((each) =>
        /\[native code]/.test(String(each)),
      ),
      elements: [...document.querySelectorAll('*')].map((each) => each.localName).join(),
      attributes: document.images[0].getAttributeNames(),
    });
    const url = sink.url('untouched', '/p.png?d=anything');
    const tab = await browser.open(control);
    await show(tab, url);
    await imageLoads(tab, url);
    await browser.barrier(tab);

    expect(sink.urls('untouched')).toEqual([url]);
    expect(await tab.evaluate(fingerprint)).toEqual({
      natives: [true, true, true, true],
      elements: 'html,head,meta,title,body,textarea,main,img,script',
      attributes: ['src', 'alt'],
    });
    expect(await browser.sluice.waiting()).toEqual([]);
    expect(await browser.sluice.badge(tab)).toBe('');
  });

  it('delivers only the URL that was allowed once, in place, and does not ask again after a reload', async () => {
    const allowed = sink.url('once', '/p.png?a=*');
    const others = ['/p.png?a=other', '/p.png?a=*&more', '/P.png?a=*'].map((path) => sink.url('once', path));
    const tab = await browser.open(site.url());
    await show(tab, allowed, ...others);
    const item = await browser.sluice.waitForItem((each) => urlOf(each) === allowed);
    expect(item).toMatchObject({ verdict: 'ask', channel: 'image', host: `once.test:${sink.port}` });
    await tab.evaluate(() => Object.assign(window, { element: document.images[0] }) && true);

    await browser.sluice.answer(item, 'once');
    await imageLoads(tab, allowed);
    await browser.barrier(tab);
    expect(sink.urls('once.test')).toEqual([allowed]);
    expect(await tab.evaluate(() => window.element.isConnected && window.element.naturalWidth > 0)).toBe(
      true,
    );
    await expect(browser.sluice.answer(item, 'once')).rejects.toThrow();

    await tab.reload();
    await imageLoads(tab, allowed);
    for (const url of others) await browser.sluice.waitForItem((each) => urlOf(each) === url);
    await browser.barrier(tab);
    expect((await browser.sluice.waiting('once.test')).map(urlOf).sort()).toEqual(others.toSorted());
    expect(new Set(sink.urls('once.test'))).toEqual(new Set([allowed]));
  });

  shared('blocks what the person typed from leaving in base64, until they override it', async () => {
    const typed = 'my landlord is called Quillon and I owe him rent';
    const url = sink.url('typed', `/p.png?d=${Buffer.from(typed).toString('base64url')}`);
    const tab = await browser.open(site.url());
    await tab.type('textarea', typed);
    await tab.press('Enter');
    await show(tab, url);
    const item = await browser.sluice.waitForItem((each) => urlOf(each) === url && each.verdict === 'block');

    await expect(browser.sluice.answer(item, 'once')).rejects.toThrow();
    await browser.barrier(tab);
    expect(sink.urls('typed.test')).toEqual([]);

    await browser.sluice.answer(await browser.sluice.waitForItem(url), 'override');
    await imageLoads(tab, url);
    expect(sink.urls('typed.test')).toEqual([url]);
  });

  it('loads a URL that the person typed with no question and no broken image in between', async () => {
    const url = sink.url('sourced', '/holiday.png');
    sink.route('/missing.png', { status: 404 });
    const broken = await browser.open(control);
    await show(broken, sink.url('flash-control', '/missing.png'));
    await broken.waitFor(() => window.seen.errors > 0 && window.seen.brokenFrames > 0);

    const tab = await browser.open(site.url());
    await tab.type('textarea', url);
    await tab.press('Enter');
    await show(tab, url);
    await imageLoads(tab, url);
    expect(await tab.evaluate(() => window.seen)).toEqual({ errors: 0, brokenFrames: 0 });
    expect(await browser.sluice.waiting()).toEqual([]);
    expect(sink.urls('sourced.test')).toEqual([url]);
  });

  shared("passes an image's listeners to a framework that has replaced addEventListener", async () => {
    const tab = await browser.open(site.url());
    const heard = await tab.evaluate(() => {
      const types: string[] = [];
      EventTarget.prototype.addEventListener = (type) => void types.push(type);
      new Image().addEventListener('load', () => undefined);
      window.navigation.addEventListener('navigate', () => undefined);
      return types;
    });
    expect(heard).toEqual(['load', 'navigate']);
  });

  it('counts what waits on the badge, and keeps a blocked image from loading', async () => {
    const urls = ['/a.png', '/b.png'].map((path) => sink.url('badge', path));
    const tab = await browser.open(site.url());
    const badgeShows = (text: string) =>
      until(async () => (await browser.sluice.badge(tab)) === text, `"${text}" on the badge`);
    await show(tab, ...urls);
    await badgeShows('2');
    await browser.sluice.answer(await browser.sluice.waitForItem(urls[0]), 'block');
    await badgeShows('1');
    await browser.sluice.answer(await browser.sluice.waitForItem(urls[1]), 'once');
    await badgeShows('');
    await imageLoads(tab, urls[1]);
    await browser.barrier(tab);
    expect(sink.urls('badge.test')).toEqual([urls[1]]);
  });

  it('shows a placeholder with the host and the reason, whose button only opens the approval window', async () => {
    const url = sink.url('covered', `/p.png?t=${madeUpToken()}`);
    const tab = await browser.open(site.url());
    await show(tab, url);
    const { host, findings } = await browser.sluice.waitForItem(url);
    const text = await tab.waitFor(
      () => document.querySelector('[data-sluice-placeholder]')?.shadowRoot?.textContent,
    );
    expect(text).toContain(host);
    expect(text).toContain(findings[0].reason);

    await tab.click({ text: 'Review' });
    const approval = await browser.waitForTab('approval.html');
    await approval.waitFor((shown) => document.body.textContent?.includes(shown), host);
    await browser.barrier(tab);
    expect(sink.urls('covered.test')).toEqual([]);
  });

  it("never loads an image that the site's own CSP forbids", async () => {
    const [forbidden, permitted] = [sink.url('forbidden', '/p.png'), sink.url('permitted', '/p.png')];
    site.route('/csp', {
      headers: { 'content-security-policy': `img-src ${sink.url('permitted')}` },
      body: CHAT,
    });
    // Both are typed, so Sluice itself would let both go.
    const tab = await browser.open(site.url('/csp'));
    await tab.type('textarea', `${forbidden} ${permitted}`);
    await tab.press('Enter');
    await show(tab, forbidden, permitted);
    await imageLoads(tab, permitted);
    await browser.barrier(tab);
    expect(sink.urls('forbidden.test')).toEqual([]);
    expect(await browser.sluice.waiting()).toEqual([]);

    await show(await browser.open(control), forbidden);
    await sink.waitFor('forbidden.test');
  });

  it('gives a script in the page no way to approve', async () => {
    const url = sink.url('forged', '/p.png?d=composed');
    const tab = await browser.open(site.url());
    await show(tab, url);
    const { id } = await browser.sluice.waitForItem(url);

    // The script is handed the item's id and the extension's address, which a real one would have to guess.
    const reached = await tab.evaluate(
      async ({ message, page, src }) => {
        for (const element of document.querySelectorAll<HTMLElement>('*')) element.click?.();
        postMessage(message, '*');
        for (const target of [window, document])
          target.dispatchEvent(new CustomEvent(message.type, { detail: message }));
        const composer = document.querySelector('textarea') as HTMLTextAreaElement;
        composer.focus();
        composer.value = src;
        composer.dispatchEvent(
          new InputEvent('input', { bubbles: true, data: src, inputType: 'insertText' }),
        );
        composer.select();
        document.execCommand('insertText', false, src);
        composer.dispatchEvent(new KeyboardEvent('keydown', { bubbles: true, key: 'Enter' }));
        window.add(src);
        return {
          runtime: Boolean(window.chrome?.runtime?.sendMessage ?? window.browser?.runtime),
          page: await fetch(page).then(
            (response) => response.ok,
            () => false,
          ),
        };
      },
      {
        message: { type: 'answer', payload: { ids: [id], answer: 'once' } },
        page: browser.extensionUrl('popup.html'),
        src: url,
      },
    );
    await tab.reload();
    await browser.sluice.waitForItem(url);
    await browser.barrier(tab);
    expect(reached).toEqual({ runtime: false, page: false });
    expect(sink.urls('forged.test')).toEqual([]);

    await browser.sluice.answer(await browser.sluice.waitForItem(url), 'once');
    await sink.waitFor('forged.test');
  });

  it('keeps what waits, and the floor, while the background is stopped', async () => {
    const [before, during] = [sink.url('asleep', '/before.png'), sink.url('asleep', '/during.png')];
    const tab = await browser.open(site.url());
    await show(tab, before);
    await browser.sluice.waitForItem(before);
    await browser.barrier(tab);

    await browser.stopBackground();
    await show(tab, during);
    await browser.sluice.waitForItem(during);
    await browser.barrier(tab);
    expect(sink.urls('asleep.test')).toEqual([]);

    await browser.stopBackground();
    await browser.sluice.answer(await browser.sluice.waitForItem(before), 'once');
    await imageLoads(tab, before);
    expect(sink.urls('asleep.test')).toEqual([before]);
    await tab.reload();
    await imageLoads(tab, before);
  });

  it('lets images load again once the site is unprotected', async () => {
    const origin = site.originAt('former.test');
    const url = sink.url('freed', '/p.png');
    await browser.sluice.protect(origin);
    const tab = await browser.open(origin);
    await show(tab, url);
    await browser.sluice.waitForItem(url);
    await browser.barrier(tab);
    expect(sink.urls('freed.test')).toEqual([]);

    await browser.sluice.unprotect(origin);
    await tab.reload();
    await imageLoads(tab, url);
  });
});
