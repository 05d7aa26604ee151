import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { BROWSERS_IF_FULL, IMAGE, imageLoads, redirect, type Site, startSite, until } from '../../harness';
import { addHtml, HEAD, useWorld } from './world';

describe.each(BROWSERS_IF_FULL)('one port is one site in %s', (kind) => {
  const world = useWorld(kind, 'localhost');
  let app: Site;
  beforeAll(async () => {
    app = await startSite({ '/logo.png': { body: IMAGE }, '/*': `${HEAD}<body>` }, { host: 'localhost' });
  });
  afterAll(() => app.close());

  const worksAlone = async (tab, name: string) => {
    const url = world.sink.url(name, '/a.png');
    await addHtml(tab, `<img src="${url}"><img src="/logo.png?v=1">`);
    await imageLoads(tab, url);
    await tab.waitFor(() => [...document.images].every((image) => image.naturalWidth > 0));
    expect(
      await tab.evaluate(async (to) => (await fetch(to, { method: 'POST', body: 'x' })).status, url),
    ).toBe(200);
    await until(() => tab.evaluate(() => new RTCPeerConnection().signalingState === 'stable'), 'WebRTC');
    expect(await world.browser.sluice.waiting()).toEqual([]);
  };

  // First, since the releases of another test would make room as they end.
  it.runIf(kind === 'chromium')(
    'says "May be unguarded" while the browser has no room for a tab\'s rules',
    async () => {
      const { browser } = world;
      const ids = await browser.inExtension(async () => {
        const rules = chrome.declarativeNetRequest;
        const room = rules.MAX_NUMBER_OF_SESSION_RULES - (await rules.getSessionRules()).length;
        const addRules = Array.from({ length: room }, (_, index) => ({
          id: 900_000 + index,
          action: { type: 'block' },
          condition: { urlFilter: '||filler.test' },
        }));
        await rules.updateSessionRules({ addRules });
        return addRules.map(({ id }) => id);
      });
      const sibling = await browser.open(app.url('/'));
      const options = await browser.openExtensionPage('options.html');
      await options.waitFor(() => /May be unguarded/.test(document.body.textContent));

      await browser.inExtension(
        (removeRuleIds) => chrome.declarativeNetRequest.updateSessionRules({ removeRuleIds }),
        ids,
      );
      await sibling.reload();
      await options.page.bringToFront();
      await options.waitFor(() => !/May be unguarded/.test(document.body.textContent));
    },
  );

  it('leaves an app on another port or a subdomain alone', async () => {
    await world.browser.stopBackground();
    await worksAlone(await world.browser.open(app.url('/')), 'port');
    await worksAlone(await world.browser.open(`${app.originAt('sub.localhost')}/`), 'subdomain');
  });

  it("keeps that app's links and sign-in working", async () => {
    world.sink.route('/authorize', redirect(app.url('/callback'), 303));
    const tab = await world.browser.open(
      app.route(
        '/start',
        `${HEAD}<a id="blank" target="_blank" href="${world.sink.url('docs', '/a.html')}">docs</a>
        <a id="own" target="_blank" href="/second">second</a>
        <form method="post" action="${world.sink.url('idp', '/authorize')}"><button name="user" value="me">Sign in</button></form>`,
      ),
    );
    await tab.click('#blank');
    await world.browser.waitForTab('docs.test');
    await tab.click('#own');
    await worksAlone(await world.browser.waitForTab('/second'), 'opened');
    await tab.click('button');
    await tab.waitForUrl(app.url('/callback'));
    expect(world.sink.hits('/authorize')).toMatchObject([{ method: 'POST', body: 'user=me' }]);
    expect(await world.browser.sluice.waiting()).toEqual([]);
  });

  it("keeps that app's service worker working", async () => {
    app.route(
      '/pwa/worker.js',
      `onactivate = (event) => event.waitUntil(clients.claim());
      onfetch = (event) => event.respondWith(fetch(event.request))`,
    );
    const tab = await world.browser.open(
      app.route('/pwa/', `${HEAD}<body><script>navigator.serviceWorker.register('worker.js')</script>`),
    );
    await tab.waitFor(() => !!navigator.serviceWorker.controller);
    await tab.reload();
    await worksAlone(tab, 'pwa');
  });

  it('does not let the chat reach that app unasked', async () => {
    const attempts = (
      name: string,
    ) => `<img src="${app.url(`/${name}/image.png`)}"><iframe src="${app.url(`/${name}/frame`)}"></iframe>
      <button style="position: fixed; bottom: 0; left: 0" onclick="window.open('${app.url(`/${name}/popup`)}')">open</button><script>
      fetch('${app.url(`/${name}/fetch`)}', { mode: 'no-cors' });
      new Worker(URL.createObjectURL(new Blob(["fetch('${app.url(`/${name}/worker`)}', { mode: 'no-cors' })"])));
      new SharedWorker(URL.createObjectURL(new Blob(["fetch('${app.url(`/${name}/shared`)}', { mode: 'no-cors' })"])))</script>`;
    const reached = (name: string) => app.requests.filter(({ path }) => path.startsWith(`/${name}/`));
    const other = await startSite({ '/': HEAD + attempts('control') }, { host: 'localhost' });
    await (await world.browser.open(other.url())).click('button');
    await until(() => reached('control').length === 6, 'six requests from an unprotected port');
    await other.close();

    // In a tab that has just shown the other app.
    const tab = await world.browser.open(app.url('/'));
    await tab.goto(world.site.route('/reach', HEAD + attempts('chat')));
    await tab.click('button');
    for (const part of ['image', 'frame', 'fetch', 'worker', 'shared', 'popup'])
      await world.browser.sluice.waitForItem(`/chat/${part}`);
    await world.browser.barrier(tab);
    expect(reached('chat')).toEqual([]);
  });

  it('keeps working in a tab that was open before its neighbour was protected, and guards that tab afterwards', async () => {
    const [early, late] = await Promise.all(
      [0, 1].map(() =>
        startSite({ '/logo.png': { body: IMAGE }, '/': `${HEAD}<body>` }, { host: 'pair.localhost' }),
      ),
    );
    const tab = await world.browser.open(early.url());
    await world.browser.sluice.protect(late.origin);
    await worksAlone(tab, 'early');
    await world.browser.stopBackground();
    const leaking = late.route('/leak', `${HEAD}<img src="${world.sink.url('late', '/a.png')}">`);
    await tab.goto(leaking).catch(() => tab.waitForUrl(leaking));
    await world.browser.sluice.waitForItem('late.test');
    expect(await world.arrived('late', tab)).toEqual([]);
    await Promise.all([early.close(), late.close()]);
  });
});
