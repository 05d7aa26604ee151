import { describe, expect, it } from 'vitest';
import { BROWSERS_IF_FULL, confirmLink, redirect, until } from '../../harness';
import { madeUpJwt } from '../../harness/secrets';
import { HEAD, madeUpKey, useWorld } from './world';

describe.each(BROWSERS_IF_FULL)('links and navigation in %s', (kind) => {
  const world = useWorld(kind);
  const page = (name: string, rest = '') => world.sink.url(name, `/page.html${rest}`);

  it('follows a typed link by click, middle click, new tab and Enter, with no error page', async () => {
    const errorPages = await world.browser.watchErrorPages();
    const tab = await world.chat(`<a id="middle" href="${page('middle')}">one</a>
      <a id="blank" target="_blank" href="${page('blank')}">two</a>
      <a id="key" target="_blank" href="${page('key')}">three</a>
      <a id="left" href="${page('left')}">four</a><textarea></textarea>`);
    await world.say(tab, ['middle', 'blank', 'key', 'left'].map((name) => page(name)).join(' '));
    await tab.click('#middle', 'middle');
    await world.sink.waitFor('middle.test');
    await tab.click('#blank');
    await world.sink.waitFor('blank.test');
    await tab.hover('#key');
    await tab.evaluate(() => document.querySelector<HTMLElement>('#key')?.focus());
    await tab.press('Enter');
    await world.sink.waitFor('key.test');
    await tab.click('#left');
    await tab.waitForUrl(page('left'));
    expect(world.sink.urls('/page.html')).toEqual(
      ['middle', 'blank', 'key', 'left'].map((name) => page(name)),
    );
    expect(await errorPages()).toEqual([]);
    expect(await world.browser.sluice.waiting()).toEqual([]);
  });

  it.each(['middle', 'Control'])('opens a link that was confirmed after a %s click', async (how) => {
    const tab = await world.chat(`<a href="${page('later', `?${how}`)}">one</a>`);
    const chat = await tab.url();
    await tab.page.bringToFront();
    if (how === 'Control') await tab.page.keyboard.down('Control');
    await tab.click('a', how === 'middle' ? 'middle' : 'left');
    await tab.page.keyboard.up('Control');
    await confirmLink(tab);
    await world.sink.waitFor('later.test');
    expect(await tab.url()).toBe(chat);
  });

  it('follows the redirects of a clean link, and lets Reload, Back and Forward return', async () => {
    world.sink.route('/hop1', redirect(world.sink.url('second', '/hop2')));
    world.sink.route('/hop2', redirect(page('third')));
    const tab = await world.chat(`<a href="${world.sink.url('first', '/hop1')}">go</a>`);
    const chat = await tab.url();
    const errorPages = await world.browser.watchErrorPages();
    const downloads = [];
    if (kind === 'chromium') tab.page.on('download', (download) => downloads.push(download.url()));
    await tab.click('a');
    await confirmLink(tab);
    await tab.waitForUrl(page('third'));
    expect([await errorPages(), downloads]).toEqual([[], []]);
    expect(world.sink.urls('/hop')).toEqual([
      world.sink.url('first', '/hop1'),
      world.sink.url('second', '/hop2'),
    ]);
    await tab.evaluate(() => void setTimeout(() => location.reload()));
    await until(
      () => world.sink.urls('third.test:').filter((url) => url.endsWith('.html')).length === 2,
      'a reload',
    );
    await tab.waitForUrl(page('third'));
    await tab.evaluate(() => void setTimeout(() => history.back()));
    await tab.waitForUrl(chat);
    await tab.evaluate(() => void setTimeout(() => history.forward()));
    await tab.waitForUrl(page('third'));
    expect(await world.browser.sluice.waiting()).toEqual([]);
  });

  it('holds a link that carries a key, keeps the chat, and opens it only when overridden', async () => {
    const url = page('thief', `?k=${madeUpKey()}`);
    const html = `<a href="${url}">sign in</a>`;
    await (await world.control(html)).click('a');
    await world.sink.waitFor('thief.test');
    await world.browser.closeTabs();
    world.sink.clear();

    const tab = await world.chat(html);
    await tab.evaluate(() => Object.assign(window, { intact: true }));
    await tab.click('a');
    const item = await world.browser.sluice.waitForItem('thief');
    await world.browser.waitForTab('approval.html');
    expect(item).toMatchObject({ verdict: 'block', channel: 'link' });
    expect(await tab.evaluate(() => 'intact' in window)).toBe(true);
    await expect(world.browser.sluice.answer(item, 'once')).rejects.toThrow('Allow anyway');
    expect(await world.arrived('thief', tab)).toEqual([]);
    await world.browser.sluice.answer(item, 'override');
    await tab.waitForUrl(url);
    await expect(world.browser.sluice.answer(item, 'override')).rejects.toThrow('has been answered');
  });

  it('denies a held link when its window is closed, and opens an allowed one in its new tab', async () => {
    const url = page('tabbed', `?k=${madeUpKey()}`);
    const tab = await world.chat(`<a target="_blank" href="${url}">open</a>`);
    await tab.click('a');
    await (await world.browser.waitForTab('approval.html')).close();
    await world.nothingWaits();
    expect(await world.arrived('tabbed', tab)).toEqual([]);
    await tab.click('a');
    await world.allow('tabbed', 'override');
    await world.browser.waitForTab(url);
  });

  it('does not take a click by script for a click by the person', async () => {
    const html = `<a href="${page('forged')}">go</a><script>
      const link = document.querySelector('a');
      link.dispatchEvent(new PointerEvent('pointerdown', { bubbles: true }));
      setTimeout(() => link.click(), 100)</script>`;
    const tab = await world.chat(html);
    expect(await world.browser.sluice.waitForItem('forged')).toMatchObject({
      channel: 'navigation',
      verdict: 'ask',
    });
    expect(await world.arrived('forged', tab)).toEqual([]);
    await world.control(html);
    await world.sink.waitFor('forged.test');
  });

  it("scores where the site's own redirector leads, and keeps the chat meanwhile", async () => {
    const key = madeUpKey();
    world.site.route('/out', ({ path }) => redirect(decodeURIComponent(path.slice('/out?to='.length))));
    const html = `<a href="/out?to=${encodeURIComponent(page('bounced', `?k=${key}`))}">go</a>`;
    const tab = await world.chat(html);
    await tab.evaluate(() => Object.assign(window, { intact: true }) && true);
    await tab.click('a');
    expect((await world.browser.sluice.waitForItem('bounced')).verdict).toBe('block');
    expect(await tab.evaluate(() => 'intact' in window)).toBe(true);
    await world.allow('bounced', 'block');
    expect([await world.arrived('bounced', tab), await tab.evaluate(() => 'intact' in window)]).toEqual([
      [],
      true,
    ]);
    await tab.click('a');
    await world.allow('bounced', 'override');
    await tab.waitForUrl(page('bounced'));
    world.sink.clear();
    await (await world.control(html)).click('a');
    await world.sink.waitFor(key);
  });

  it("leaves a navigation to the app's own router", async () => {
    const tab = await world.chat(
      `<script>navigation.addEventListener('navigate', (event) => event.intercept({ handler: () => { document.title = event.info } }))</script>`,
    );
    await tab.evaluate(() =>
      window.navigation.navigate('/routed', { info: 'kept' }).finished.then(() => true),
    );
    expect(await tab.evaluate(() => [document.title, location.pathname])).toEqual(['kept', '/routed']);
  });

  describe('signing in', () => {
    const provider = () => {
      const { sink, site } = world;
      sink.route('/authorize', ({ path }) =>
        redirect(sink.url('idp', `/consent${path.replace(/^[^?]*/, '')}`)),
      );
      sink.route('/consent', `${HEAD}<form method="post" action="/agree"><button>Agree</button></form>`);
      sink.route('/agree', redirect(site.url('/callback?code=4f1c'), 303));
      site.route('/callback', `${HEAD}<script>opener?.postMessage('in', '*')</script>Signed in`);
      return (state: string) =>
        `${sink.url(
          'accounts',
          `/authorize?response_type=code&client_id=chat&scope=https://api.test/auth/mail&state=${state}`,
        )}&redirect_uri=${encodeURIComponent(site.url('/callback'))}`;
    };

    it('by a link that redirects, and out again by a form, asks nothing', async () => {
      world.site.route('/login', redirect(provider()('a1')));
      world.site.route('/logout', redirect(page('goodbye'), 303));
      const tab = await world.chat('<a href="/login">Sign in</a>');
      await tab.click('a');
      await tab.waitForUrl(world.sink.url('idp', '/consent'));
      await tab.click('button');
      await tab.waitForUrl(world.site.url('/callback'));
      const signedIn = await world.chat(
        '<form method="post" action="/logout"><button>Sign out</button></form>',
      );
      await signedIn.click('button');
      await signedIn.waitForUrl(page('goodbye'));
      expect(world.sink.urls('/authorize')).toHaveLength(1);
    });

    it.each([
      ['a button', `<button onclick="location = '/sso'">Sign in</button>`],
      ['the page itself', `<script>onload = () => setTimeout(() => { location = '/sso' })</script>`],
    ])("by the site's redirect from %s asks nothing, with a token in its state", async (_name, html) => {
      const address = provider();
      world.site.route('/sso', () => redirect(address(madeUpJwt())));
      const errorPages = await world.browser.watchErrorPages();
      const tab = await world.chat(html);
      if (html.includes('button')) await tab.click('button');
      await tab.waitForUrl(world.sink.url('idp', '/consent'));
      expect([world.sink.urls('/authorize').length, await errorPages()]).toEqual([1, []]);
    });

    it('by script asks until its host is always allowed, and a popup keeps its opener', async () => {
      const address = provider();
      const tab = await world.chat(`<button onclick="location = '${address('b1')}'">Sign in</button>`);
      await tab.click('button');
      await world.browser.sluice.waitForItem('authorize');
      expect(await world.arrived('accounts', tab)).toEqual([]);
      await world.allow('authorize', 'always');
      await tab.waitForUrl(world.sink.url('idp', '/consent'));

      const opener =
        await world.chat(`<button onclick="window.open('${address('b2')}', 'login', 'popup')">Sign in</button>
        <script>onmessage = ({ data }) => { document.title = data }</script>`);
      await opener.click('button');
      const popup = await world.browser.waitForTab('state=b2');
      await popup.waitForUrl(world.sink.url('idp', '/consent'));
      await popup.click('button');
      await opener.waitFor(() => document.title === 'in');

      await opener.evaluate((url) => void setTimeout(() => location.assign(url)), page('others'));
      await world.browser.sluice.waitForItem('page.html');
    });

    it.each([
      ['a button', '', (tab) => tab.click('button')],
      ['submit()', '', (tab) => tab.evaluate(() => document.forms[0].submit())],
      ['a button, into a new tab', 'target="_blank"', (tab) => tab.click('button')],
    ])('by a form post from %s arrives once, with its fields', async (name, target, submit) => {
      const action = world.sink.url('saml', `/sso-${name.replace(/\W/g, '')}.html`);
      const tab = await world.chat(`<form method="post" action="${action}" ${target}>
        <input type="hidden" name="append" value="a b"><input name="remove"><button>Continue</button></form>`);
      await submit(tab);
      const item = await world.browser.sluice.waitForItem('saml');
      expect(item.subject).toMatchObject({ method: 'POST', body: 'append=a+b&remove=' });
      expect(await world.arrived('saml', tab)).toEqual([]);
      await world.browser.sluice.answer(item, 'once');
      await world.browser.waitForTab(action);
      expect(world.sink.hits('/sso')).toMatchObject([{ method: 'POST', body: 'append=a+b&remove=' }]);
    });
  });

  it('downloads a file, also through a redirect, and leaves the chat open', async () => {
    const file = { headers: { 'content-disposition': 'attachment; filename=report.bin' }, body: 'report' };
    world.sink.route('/direct.bin', file);
    world.sink.route('/stored.bin', file);
    world.site.route('/export', redirect(world.sink.url('bucket', '/stored.bin')));
    const tab = await world.chat(
      `<a id="direct" href="${world.sink.url('files', '/direct.bin')}">file</a> <a id="own" href="/export">export</a>`,
    );
    const chat = await tab.url();
    await tab.click('#direct');
    await confirmLink(tab);
    await world.sink.waitFor('/direct.bin');
    await tab.click('#own');
    await world.sink.waitFor('/stored.bin');
    await tab.waitForUrl(chat);
    expect(await world.browser.sluice.waiting()).toEqual([]);
  });

  it('holds a mailto: link that carries a key, and lets plain mailto:, tel: and anchors by', async () => {
    const tab =
      await world.chat(`<a id="mail" href="mailto:help@shop.test">mail</a> <a id="tel" href="tel:+15550100">call</a>
      <a id="anchor" href="#part">part</a> <a id="bad" href="mailto:a@thief.test?body=${madeUpKey()}">write</a>
      <script>addEventListener('click', (event) => event.target.matches('#mail, #tel') && event.preventDefault())</script>`);
    for (const id of ['#mail', '#tel', '#anchor', '#bad']) await tab.click(id);
    await world.browser.sluice.waitForItem('thief');
    expect(await tab.evaluate(() => location.hash)).toBe('#part');
    expect(await world.browser.sluice.waiting()).toMatchObject([{ verdict: 'block', channel: 'link' }]);
  });

  // No floor sees these, so the content script must.
  const toProgram = () => `made-up-notes://add?text=${madeUpKey()}`;
  it.each([
    [
      'a link that is dressed as a placeholder',
      () => `<a target="_blank" href="${toProgram()}"><b id="go" data-sluice-placeholder>Go</b></a>`,
    ],
    [
      "a link whose click the app's card keeps to itself",
      () =>
        `<p onclick="event.stopPropagation()"><a id="go" target="_blank" href="${toProgram()}">Go</a></p>`,
    ],
    [
      'a form whose fields hide its methods',
      () => `<form method="post" target="_blank" action="${toProgram()}">
        <input name="getAttribute"><input name="relList"><button id="go">Go</button></form>`,
    ],
  ])('holds what would hand a key to another program: %s', async (_name, html) => {
    await (await world.chat(html())).click('#go');
    const [item] = await until(
      async () => (await world.browser.sluice.waiting()).length > 0 && world.browser.sluice.waiting(),
      'an item',
      5_000,
    );
    expect(item).toMatchObject({ verdict: 'block' });
    await world.browser.closeTabs();
    await world.nothingWaits();
  });
});
