import { beforeAll, describe, expect, test } from 'vitest';
import { CAPACITY } from '../../../src/policy/settings/capacity';
import { importSettings, previewImport } from '../../../src/protocol/options-routes';
import {
  BROWSERS,
  FULL,
  launch,
  type Sink,
  type Site,
  startSink,
  startSite,
  type TestBrowser,
} from '../../harness';
import { CHAT_PAGE, fateOf } from './options-page';

const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const scattered = (index) => 10_000 + ((index * 7919) % 55_000);
const DEPENDENCIES = many(CAPACITY.dependencies / CAPACITY.sites, (index) => ({
  origin: `https://cdn${index}.test`,
  path: '/',
  type: 'script',
}));

describe.runIf(FULL && BROWSERS.includes('chromium'))('Chromium with as many sites as Sluice holds', () => {
  let browser: TestBrowser;
  let sink: Sink;
  let site: Site;

  async function importFile(fields) {
    const file = JSON.stringify({ format: 'sluice-settings', version: 1, ...fields });
    const { base } = await browser.sluice.call(previewImport, { file });
    await browser.sluice.call(importSettings, { file, base });
  }

  async function fateOn(host) {
    const tab = await browser.open(`${site.originAt(host)}/`);
    return fateOf(browser, sink, tab, sink.url(`from-${host.replaceAll('.', '-')}`, '/harbour.png'));
  }

  beforeAll(async () => {
    [browser, sink, site] = await Promise.all([
      launch('chromium'),
      startSink(),
      startSite({ '/': CHAT_PAGE }),
    ]);
    return () => Promise.all([browser.close(), sink.close(), site.close()]);
  });

  test.each([
    ['hosts', (index) => `https://chat.a-rather-long-name-for-team-${index}.departments.corp.test`],
    ['ports', (index) => `http://ports.test:${scattered(index)}`],
    ['both', (index) => `http://box${index}.test:${scattered(index)}`],
  ])('guards the first and the last of many %s, and leaves their siblings free', async (name, originAt) => {
    const [first, last] = [`first-${name}.test`, `last-${name}.test`];
    const origins = [
      site.originAt(first),
      ...many(CAPACITY.sites - 3, originAt),
      `http://sibling-${name}.test:3000`,
      site.originAt(last),
    ];
    await importFile({
      sites: origins.map((origin) => ({ origin, dependencies: DEPENDENCIES })),
      shieldedPorts: many(CAPACITY.shieldedPorts, (index) => 4000 + index),
    });
    expect((await browser.sluice.overview()).problems).toEqual([]);
    expect([await fateOn(first), await fateOn(last)]).toEqual(['ask', 'ask']);
    for (const host of [`control-${name}.test`, `sibling-${name}.test`, `sub.${last}`])
      expect(await fateOn(host)).toBe('sent');

    await browser.sluice.answer(await browser.sluice.waitForItem(`from-last-${name}`), 'once');
    await expect.poll(() => sink.urls(`from-last-${name}-test`), { timeout: 30_000 }).toHaveLength(1);
  });

  test('refuses one more, whether it is typed or imported', async () => {
    await expect(browser.sluice.protect('one-more.test')).rejects.toThrow('at most 250 sites');
    const sites = many(CAPACITY.sites + 1, (index) => ({ origin: `s${index}.test` }));
    await expect(importFile({ sites })).rejects.toThrow('at most 250 sites');
    expect((await browser.sluice.overview()).sites).toHaveLength(CAPACITY.sites);
  });

  test('takes back an import whose rules the browser refuses', async () => {
    await importFile({ sites: [{ origin: site.originAt('kept.test') }], shieldedPorts: [] });
    // The pattern that counts this host's labels is larger than Chromium allows.
    const sites = [{ origin: `http://${'a.'.repeat(100)}test` }];
    await expect(importFile({ sites })).rejects.toThrow('No site was added. The browser refused');
    expect(await browser.sluice.overview()).toMatchObject({
      problems: [],
      sites: [{ origin: site.originAt('kept.test') }],
    });
    expect(await fateOn('kept.test')).toBe('ask');
  });
});
