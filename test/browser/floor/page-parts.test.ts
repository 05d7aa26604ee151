import { describe, expect, it } from 'vitest';
import { allowStoppedHost, setLockdown, surveyTab } from '../../../src/protocol/ui-routes';
import {
  BROWSERS_IF_FULL,
  FONT,
  noticeText,
  redirect,
  runsSharedCode,
  type Tab,
  until,
  urlOf,
} from '../../harness';
import { HEAD, madeUpKey, useWorld } from './world';

describe.each(BROWSERS_IF_FULL)('scripts, styles and fonts in %s', (kind) => {
  const shared = it.runIf(runsSharedCode(kind));
  const world = useWorld(kind);
  const says = (tab: Tab, text: RegExp) =>
    until(async () => text.test(await noticeText(tab)), `a notice with ${text}`);
  const isWhole = (tab: Tab) =>
    tab.waitFor(
      () =>
        document.title === 'first, second' && [...document.fonts].some((font) => font.status === 'loaded'),
    );

  /** An unversioned script that redirects, one that needs it, and a sheet that names a font on another host. */
  function libraries(name: string) {
    const { sink } = world;
    sink.route('/first/lib.js', redirect(sink.url(`${name}-edge`, '/first@2/lib.js')));
    sink.route('/first@2/lib.js', 'window.ran = ["first"]');
    sink.route('/second/lib.js', 'ran.push("second")');
    sink.route(
      '/sheets/fonts.css',
      `@font-face { font-family: Web; src: url(${sink.url(`${name}-files`, '/web.woff2')}) }`,
    );
    sink.route('/web.woff2', FONT);
    return `<link rel="stylesheet" href="${sink.url(`${name}-fonts`, '/sheets/fonts.css')}">
      <script src="${sink.url(name, '/first/lib.js')}"></script><script src="${sink.url(name, '/second/lib.js')}"></script>
      <p style="font-family: Web">Text</p><script>document.title = ran.join(', ')</script>`;
  }

  /** As DeerFlow shows an HTML artifact. */
  const preview = (
    html: string,
  ) => `<iframe sandbox="allow-scripts allow-forms" width="600" height="400"></iframe><script>
    document.querySelector('iframe').src = URL.createObjectURL(new Blob([atob('${btoa(HEAD + html)}')], { type: 'text/html' }))</script>`;

  it('a preview says what it lacks, is whole on one answer and after a reload, and keeps its leaks', async () => {
    const { sink, browser } = world;
    const leaks = `<img src="${sink.url('thief', `/p.png?k=${madeUpKey()}`)}"><script>
      addEventListener('load', () => window.ran && new FontFace('x', 'url(${sink.url('thief', '/hunter2.woff2')})').load().catch(() => {}))</script>`;
    const html = preview(libraries('preview') + leaks);
    await isWhole((await world.control(html)).frame());
    await Promise.all(['p.png', 'hunter2'].map((part) => sink.waitFor(part)));
    sink.clear();

    const tab = await world.chat(html);
    await says(tab.frame(), /This preview lacks (2 scripts and 1 style sheet|1 style sheet and 2 scripts)/);
    await tab.clickInFrame('[role=status] button');
    await (await browser.waitForTab('approval.html')).click({ text: 'Load all 3 clean ones' });
    await isWhole(tab.frame());
    await tab.reload();
    await isWhole(tab.frame());
    await says(tab.frame(), /lacks 1 font.*thief\.test/);
    expect(await world.arrived('thief', tab)).toEqual([]);
    expect((await browser.sluice.waiting()).map(({ host }) => host.split('.')[0])).toEqual([
      'thief',
      'thief',
    ]);

    await browser.sluice.call(setLockdown, { on: true });
    sink.clear();
    await tab.reload();
    await says(tab.frame(), /Lockdown is on/);
    expect(await world.arrived('preview', tab)).toEqual([]);
    await browser.sluice.call(setLockdown, { on: false });
    await isWhole(tab.frame());
  });

  shared('an allowed style sheet does not let a preview spell a code by its choice of fonts', async () => {
    const { sink } = world;
    const face = (digit) =>
      `@font-face { font-family: Code; src: url(${sink.url('digits', `/${digit}.woff2`)}); unicode-range: U+3${digit} }`;
    sink.route('/sheets/code.css', [...'0123456789'].map(face).join(''));
    const html = preview(
      `<link rel="stylesheet" href="${sink.url('sheet', '/sheets/code.css')}"><p style="font-family: Code">4821`,
    );
    await world.control(html);
    await Promise.all([...'4821'].map((digit) => sink.waitFor(`/${digit}.woff2`)));
    sink.clear();

    const tab = await world.chat(html);
    await world.allow('code.css');
    for (const digit of '4821') await world.browser.sluice.waitForItem(`/${digit}.woff2`);
    expect(await world.arrived('digits', tab)).toEqual([]);
  });

  shared('a preview whose script was denied still offers Review after a reload', async () => {
    world.sink.route('/denied.js', 'document.title = "ran"');
    const tab = await world.chat(
      preview(`<script src="${world.sink.url('denied', '/denied.js')}"></script>`),
    );
    await world.allow('denied.js', 'block');
    await tab.reload();
    await says(tab.frame(), /lacks 1 script.*blocked/);
    await tab.clickInFrame('[role=status] button');
    await world.allow('denied.js');
    await tab.frame().waitFor(() => document.title === 'ran');
  });

  it('an app keeps working with every box ticked', async () => {
    const { sink, site, browser } = world;
    const origin = site.originAt('ticked.test');
    sink.route('/widget.html', `<script src="/own/widget.js"></script>`);
    site.route(
      '/ticked',
      `${HEAD}${libraries('app')}<iframe src="${sink.url('support', '/widget.html')}"></iframe>`,
    );
    const tab = await browser.open(`${origin}/ticked`);
    await isWhole(tab);
    const { dependencies } = await browser.sluice.call(surveyTab, { tabId: await browser.sluice.tabId(tab) });
    await browser.sluice.protect(origin, { dependencies });
    sink.clear();
    await tab.goto(`${origin}/ticked?again`).catch(() => undefined);
    await isWhole(tab);
    await sink.waitFor('/own/widget.js');
    await browser.barrier(tab);
    expect([await browser.sluice.waiting(), await noticeText(tab)]).toEqual([[], '']);

    // What the widget may reach, the chat's own page may not.
    await tab.evaluate(
      (src) => void document.head.append(Object.assign(document.createElement('script'), { src })),
      sink.url('support', '/own/other.js'),
    );
    await browser.sluice.waitForItem('other.js');
    expect(sink.urls('other.js')).toEqual([]);
    await browser.sluice.unprotect(origin);
  });

  it('a page in use is not reloaded: a script that is allowed runs in place, and a notice offers the reload', async () => {
    const { sink } = world;
    for (const name of ['added', 'parsed']) sink.route(`/${name}.js`, `document.title += " ${name}"`);
    const tab =
      await world.chat(`<textarea></textarea><script src="${sink.url('used', '/parsed.js')}"></script><script>
      document.head.append(Object.assign(document.createElement('script'), { src: '${sink.url('used', '/added.js')}', onload: () => { document.title += ' onload' } }))</script>`);
    await tab.type('textarea', 'draft');
    await says(tab, /This page lacks 2 scripts/);
    await world.allow('added.js');
    await tab.waitFor(() => document.title === 'added onload');
    await world.allow('parsed.js');
    await tab.waitFor(() => document.title === 'added onload parsed');
    await says(tab, /^This page is incomplete.*Reload/);
    expect(await tab.evaluate(() => document.querySelector('textarea')?.value)).toBe('draft');
  });

  it.runIf(kind === 'chromium')(
    'a request that cannot be repeated is listed, and the remedy mends it',
    async () => {
      const { sink, browser } = world;
      sink.route('/v1/moved.json', redirect(sink.url('mirror', '/v2/data.json')));
      const tab = await world.chat(
        `<script>fetch('${sink.url('data', '/v1/moved.json')}').then(() => { document.title = 'fetched' }, () => {})</script>`,
      );
      await world.allow('moved.json', 'always');
      await says(tab, /mirror\.test.*cannot repeat/);
      const { tab: status, items } = await browser.sluice.overview(tab);
      expect(items.map(urlOf)).toEqual([]);
      await browser.sluice.call(allowStoppedHost, { tabId: status.tabId, host: `mirror.test:${sink.port}` });
      await tab.waitFor(() => document.title === 'fetched');
    },
  );
});
