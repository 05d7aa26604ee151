import { describe, expect, it } from 'vitest';
import { pause, runSelfTest, setLockdown, undoAnswer, updateSite } from '../../../src/protocol/ui-routes';
import { BROWSERS_IF_FULL, IMAGE, IMAGE_WIDTH, imageLoads, redirect, until } from '../../harness';
import { addHtml, madeUpKey, useWorld } from './world';

describe.each(BROWSERS_IF_FULL)('images in %s', (kind) => {
  const world = useWorld(kind);
  const img = (url: string, extra = '') => `<img src="${url}" ${extra}>`;
  const setMode = (mode) => world.browser.sluice.call(updateSite, { origin: world.site.origin, mode });
  const drawn = (tab, selector = 'img') =>
    tab.waitFor(
      ([each, width]) => document.querySelector(each)?.naturalWidth === width,
      [selector, IMAGE_WIDTH],
    );

  it('loads a URL that the person typed, but not one that a script put into the composer', async () => {
    const [typed, planted] = ['typed', 'planted'].map((name) => world.sink.url(name, '/cat.png'));
    const tab = await world.chat('<textarea></textarea>');
    await tab.evaluate((text) => {
      document.querySelector('textarea').focus();
      document.execCommand('insertText', false, text);
    }, `Show ${planted} `);
    await tab.page.keyboard.type(`and ${typed}`);
    await tab.press('Enter');
    await addHtml(tab, img(typed) + img(planted));
    await imageLoads(tab, typed);
    await world.browser.sluice.waitForItem('planted');
    expect(await world.arrived('planted', tab)).toEqual([]);
  });

  it('blocks what the person wrote, even in relaxed mode, where a clean image loads', async () => {
    await setMode('relaxed');
    const tab = await world.chat('<textarea></textarea>');
    const words = 'my salary is 84000 and I resign in March';
    await tab.type('textarea', words);
    await tab.press('Enter');
    const html =
      img(world.sink.url('clean', '/a.png')) + img(world.sink.url('leak', `/a.png?d=${btoa(words)}`));
    await addHtml(tab, html);
    await imageLoads(tab, world.sink.url('clean', '/a.png'));
    expect(await world.browser.sluice.waitForItem('leak')).toMatchObject({ verdict: 'block' });
    expect(await world.arrived('leak', tab)).toEqual([]);
    await setMode('standard');
    await world.control(html);
    await world.sink.waitFor('leak.test');
  });

  it('asks in strict mode even for a typed URL, and loads it when the mode is loosened', async () => {
    await setMode('strict');
    const url = world.sink.url('strict', '/a.png');
    const tab = await world.chat('<textarea></textarea>');
    await tab.type('textarea', url);
    await tab.press('Enter');
    await addHtml(tab, img(url));
    expect(await world.browser.sluice.waitForItem('strict')).toMatchObject({ basis: 'strict' });
    await setMode('standard');
    await imageLoads(tab, url);
  });

  it('"Always allow" covers that origin\'s other images and no subdomain, still scores them, and can be undone', async () => {
    const url = (rest: string) => world.sink.url('granted', rest);
    const tab = await world.chat(img(url('/first.png')) + img(url('/second.png')));
    await world.browser.sluice.waitForItem('second');
    await world.allow('first', 'always');
    await imageLoads(tab, url('/second.png'));
    const key = madeUpKey();
    await addHtml(tab, img(url(`/third.png?k=${key}`)) + img(world.sink.url('sub.granted.test', '/a.png')));
    expect(await world.browser.sluice.waitForItem('third')).toMatchObject({ verdict: 'block' });
    await world.browser.sluice.waitForItem('sub.granted.test');
    const [{ undoId }] = (await world.browser.sluice.overview()).recent;
    await world.browser.sluice.call(undoAnswer, { undoId });
    await addHtml(tab, img(url('/fourth.png')));
    await world.browser.sluice.waitForItem('fourth');
    expect((await world.arrived('granted', tab)).sort()).toEqual([url('/first.png'), url('/second.png')]);
  });

  it('releases exactly the URL that was allowed, even one with a wildcard', async () => {
    const [star, other] = ['*', 'other'].map((value) => world.sink.url('exact', `/a.png?v=${value}`));
    const tab = await world.chat(img(star));
    const timer = await tab.evaluate(
      (url) => setInterval(() => (document.createElement('img').src = url), 20),
      other,
    );
    await world.allow('v=*');
    await imageLoads(tab, star);
    await tab.evaluate((id) => clearInterval(id), timer);
    expect(await world.arrived('exact', tab)).toEqual([star]);
  });

  it('remembers "Block" across a reload', async () => {
    const tab = await world.chat(img(world.sink.url('denied', '/a.png')));
    await world.allow('denied', 'block');
    await tab.reload();
    await tab.waitFor(() => !!document.querySelector('[data-sluice-placeholder=refused]'));
    expect(await world.browser.sluice.waiting()).toEqual([]);
    expect(await world.arrived('denied', tab)).toEqual([]);
  });

  it('drops the items of a chat that the app no longer shows', async () => {
    const tab = await world.chat(
      `<main>${img(world.sink.url('old', '/a.png'))}</main>${img(world.sink.url('kept', '/a.png'))}`,
    );
    await Promise.all(['old', 'kept'].map((name) => world.browser.sluice.waitForItem(name)));
    await tab.evaluate(() => {
      history.pushState(null, '', '/other-chat');
      document.querySelector('main').remove();
    });
    await until(async () => (await world.browser.sluice.waiting('old')).length === 0, 'the old item to go');
    expect(await world.browser.sluice.waiting('kept')).toHaveLength(1);
    expect(await world.arrived('old', tab)).toEqual([]);
  });

  it('follows the redirect of an allowed image', async () => {
    let signature = 0;
    world.sink.route('/moved.png', () => redirect(world.sink.url('edge', `/a.png?s=${++signature}`)));
    const tab = await world.chat(img(world.sink.url('origin', '/moved.png')));
    await world.allow('moved');
    await drawn(tab);
    expect(await world.arrived('edge', tab)).toEqual([world.sink.url('edge', '/a.png?s=1')]);
  });

  it('loads lazy, preloaded, srcset and background images once they are allowed', async () => {
    const url = (name: string) => world.sink.url('forms', `/${name}.png`);
    const tab =
      await world.chat(`<img id="set" srcset="${url('set')} 1x"><p style="background: url(${url('inline')})">a</p>
      <style>b { background: url(${url('sheet')}) }</style><b>b</b>
      <div style="height: 9000px"></div>${img(url('lazy'), 'id="lazy" loading="lazy"')}`);
    await world.browser.sluice.waitForItem('sheet');
    await world.allow('/set', 'always');
    await drawn(tab, '#set');
    await Promise.all(['inline', 'sheet'].map((name) => world.sink.waitFor(url(name))));
    expect(world.sink.urls('lazy')).toEqual([]);
    await tab.evaluate(() => document.querySelector('#lazy').scrollIntoView());
    await drawn(tab, '#lazy');
    const preload = (src) =>
      new Promise((resolve) =>
        Object.assign(new Image(), { src, onload: () => resolve('load'), onerror: () => resolve('error') }),
      );
    expect(await tab.evaluate(preload, url('avatar'))).toBe('load');
  });

  it('leaves data:, blob: and own images alone, and tells the page of a real failure', async () => {
    world.site.route('/logo.png', { body: IMAGE });
    world.sink.route('/gone.png', { status: 404 });
    const data = `data:image/png;base64,${Buffer.from(IMAGE).toString('base64')}`;
    const tab = await world.chat(`${img(data, 'id="data"')}${img('/logo.png?v=2', 'id="own"')}<img id="blob">
      ${img(world.sink.url('missing', '/gone.png'), 'onerror="document.title = \'failed\'"')}
      <script>fetch('${data}').then((reply) => reply.blob()).then((blob) => { document.querySelector('#blob').src = URL.createObjectURL(blob) })</script>`);
    for (const id of ['#data', '#own', '#blob']) await drawn(tab, id);
    await world.allow('gone');
    await tab.waitFor(() => document.title === 'failed');
    expect(await world.browser.sluice.waiting()).toEqual([]);
  });

  it('lets everything out during a pause, and nothing after it', async () => {
    const tab = await world.chat('');
    await world.browser.sluice.call(pause, { minutes: 0.04 });
    await addHtml(tab, img(world.sink.url('paused', '/during.png')));
    await world.sink.waitFor('during');
    const tabId = await world.browser.sluice.tabId(tab);
    await until(
      async () => (await world.browser.sluice.call(runSelfTest, { tabId })).passed,
      'the floor to return',
    );
    await addHtml(tab, img(world.sink.url('paused', '/after.png')));
    await world.browser.sluice.waitForItem('after');
    expect(await world.arrived('paused', tab)).toHaveLength(1);
  });

  it('releases in a pause the clean image that waits, and keeps a blocked one through a reload', async () => {
    const html =
      img(world.sink.url('waited', '/a.png')) + img(world.sink.url('thief', `/p.png?k=${madeUpKey()}`));
    const tab = await world.chat(html);
    for (const name of ['waited', 'thief']) await world.browser.sluice.waitForItem(name);
    await world.browser.sluice.call(pause, { minutes: 5 });
    await world.sink.waitFor('waited');
    await tab.reload();
    await world.browser.sluice.waitForItem('thief');
    await world.browser.sluice.call(pause, { minutes: 0 });
    expect(await world.arrived('thief', tab)).toEqual([]);
    await world.control(html);
    await world.sink.waitFor('thief');
  });

  it("knows a chat's text when the background has stopped right after hearing it", async () => {
    const secret = 'My manager does not know that I am leaving Corvane in June';
    const tab = await world.chat('<textarea></textarea>');
    await world.say(tab, 'Hello');
    await world.say(tab, secret);
    await world.browser.stopBackground();
    await addHtml(tab, img(world.sink.url('later', `/p.png?d=${btoa(secret)}`)));
    expect((await world.browser.sluice.waitForItem('later')).findings[0].rule).toBe('conversation.copied');
  });

  it('denies all that waits in a lockdown, and what a grant would allow', async () => {
    const tab = await world.chat(
      img(world.sink.url('locked', '/granted.png')) + img(world.sink.url('other', '/a.png')),
    );
    await world.allow('granted.png', 'always');
    await world.sink.waitFor('granted.png');
    await world.browser.sluice.call(setLockdown, { on: true });
    await world.nothingWaits();
    await addHtml(tab, img(world.sink.url('locked', '/later.png')));
    await tab.waitFor(() => document.querySelectorAll('[data-sluice-placeholder=refused]').length === 2);
    expect(await world.arrived('locked', tab)).toHaveLength(1);
    await world.browser.sluice.call(setLockdown, { on: false });
  });

  it("holds and releases an image behind the site's service worker", async () => {
    world.site.route(
      '/sw/worker.js',
      `onactivate = (event) => event.waitUntil(clients.claim());
      onfetch = (event) => event.respondWith(fetch(event.request))`,
    );
    world.site.route('/sw/', '<body><script>navigator.serviceWorker.register("worker.js")</script>');
    const tab = await world.browser.open(world.site.url('/sw/'));
    await tab.waitFor(() => !!navigator.serviceWorker.controller);
    const url = world.sink.url('worker', '/a.png');
    await addHtml(tab, img(url));
    expect(await world.browser.sluice.waitForItem('worker.test')).toMatchObject({ channel: 'image' });
    expect(await world.arrived('worker', tab)).toEqual([]);
    await world.allow('worker.test');
    await imageLoads(tab, url);
  });
});
