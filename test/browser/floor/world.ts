import { afterEach, beforeAll } from 'vitest';
import {
  type BrowserKind,
  launch,
  type Sink,
  type Site,
  startSink,
  startSite,
  type Tab,
  type TestBrowser,
  until,
} from '../../harness';

export const HEAD = '<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">';

export { madeUpKey } from '../../harness/secrets';

let pages = 0;

/** One browser, one protected site and one sink for a whole `describe`. */
export function useWorld(kind: BrowserKind, host = 'chat.localhost') {
  const world = {} as { browser: TestBrowser; sink: Sink; site: Site };
  beforeAll(async () => {
    [world.sink, world.site] = await Promise.all([startSink(), startSite({}, { host })]);
    // The test servers speak plain HTTP, and Firefox would ask before a form posts to them.
    const prefs = { 'security.warn_submit_secure_to_insecure': false };
    world.browser = await launch(kind, { prefs, httpPort: world.sink.port });
    await world.browser.sluice.protect(world.site.origin);
    return () => Promise.all([world.browser.close(), world.sink.close(), world.site.close()]);
  });
  afterEach(async () => {
    await world.browser.closeTabs();
    world.sink.clear();
  });

  const serve = (html: string, headers = {}) => {
    const path = `/page-${++pages}`;
    world.site.route(path, { headers, body: HEAD + html });
    return path;
  };
  return Object.assign(world, {
    /** Opens this page on the protected site. */
    chat: (html: string, headers = {}) => world.browser.open(world.site.url(serve(html, headers))),
    /** Opens it on an unprotected site. */
    control: (html: string) => world.browser.open(world.site.originAt('control.test') + serve(html)),
    /** What reached the sink under this name, once everything in flight has arrived. */
    async arrived(name: string, ...tabs: Tab[]) {
      await world.browser.barrier(...tabs);
      return world.sink.urls(`${name}.test`);
    },
    async allow(part: string, answer: 'once' | 'always' | 'override' | 'block' = 'once') {
      await world.browser.sluice.answer(await world.browser.sluice.waitForItem(part), answer);
    },
    /** Sends a message from the page's text box, which sources the addresses in it. */
    async say(tab: Tab, text: string) {
      await tab.type('textarea', text);
      await tab.press('Enter');
    },
    nothingWaits: () =>
      until(async () => (await world.browser.sluice.waiting()).length === 0, 'an empty queue'),
  });
}

export function addHtml(tab: Tab, html: string) {
  return tab.evaluate((markup) => document.body.insertAdjacentHTML('beforeend', markup), html);
}
