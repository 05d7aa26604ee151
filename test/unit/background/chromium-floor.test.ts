import { readState, writeState } from '../../../src/background/storage/state-database';
import 'fake-indexeddb/auto';
import { afterEach, expect, it, vi } from 'vitest';
import { ChromiumFloor } from '../../../src/background/floor/chromium-floor';
import { ChromiumReleases } from '../../../src/background/floor/chromium-releases';
import { Problems } from '../../../src/background/problems';
import { TabSites } from '../../../src/background/tabs/tab-sites';
import { CAPACITY } from '../../../src/policy/settings/capacity';
import { emit, world } from './support/fake-browser';

vi.mock('webextension-polyfill', () => import('./support/fake-browser'));
afterEach(() => vi.unstubAllGlobals());

const SIBLING = 'http://localhost:5173/';
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const originAt = (index) => `http://localhost:${10_000 + index}`;
const soon = () => new Promise((resolve) => setTimeout(resolve, 5));

/** The floor, installed while tabs are open at these addresses. */
async function install(siteCount, urls) {
  vi.stubGlobal('addEventListener', () => {});
  await writeState('sites-with-workers', undefined);
  Object.assign(world, {
    session: {},
    tabs: new Map(urls.map((url, index) => [index + 1, { url }])),
    rules: { Dynamic: [], Session: [], limit: 5_000 },
  });
  return wake(siteCount);
}

async function wake(siteCount) {
  world.listeners.clear();
  const sites = many(siteCount, (index) => ({ origin: originAt(index), dependencies: [], proxyPaths: [] }));
  const settings = {
    effective: { sites, shieldedPorts: [] },
    site: (origin) => sites.find((site) => site.origin === origin),
  };
  const problems = new Problems();
  const host = {
    settings,
    problems,
    tabs: new TabSites(settings),
    ready: async () => {},
    isPaused: () => false,
  };
  const floor = new ChromiumFloor(host);
  await floor.apply();
  return { floor, problems };
}

it.each([
  [false, 1],
  [true, 0],
])(
  'what is playing stays released after a change, unless that is a lockdown: %s',
  async (isLockdown, left) => {
    const { floor } = await install(1, [originAt(0)]);
    await floor.release({ url: 'https://found/film', method: 'GET', channel: 'media', tabId: 1 });
    await floor.endLastingReleases(isLockdown);
    expect(
      world.rules.Session.filter(({ condition }) => condition.regexFilter?.includes('film')),
    ).toHaveLength(left);
  },
);

it('a release lasts until each request that waited for it has gone out', async () => {
  world.rules = { Dynamic: [], Session: [], limit: 5_000 };
  const releases = new ChromiumReleases();
  const url = 'https://found/photo';
  const add = () => releases.add({ url, method: 'GET', channel: 'image', tabId: 1 });
  await Promise.all([add(), add()]);
  emit('webRequest.onSendHeaders', { url, method: 'GET' });
  await releases.endPageParts();
  expect(world.rules.Session.map(({ condition }) => condition.regexFilter)).toEqual([`^${url}$`]);
  emit('webRequest.onSendHeaders', { url, method: 'GET' });
  await vi.waitFor(() => expect(world.rules.Session).toEqual([]));
});

async function visit(tabId, url) {
  world.tabs.set(tabId, { url });
  emit('webNavigation.onCommitted', { tabId, frameId: 0, url });
  await soon();
}

const blocksOf = (tabId) =>
  world.rules.Session.filter(
    ({ action, condition }) => action.type === 'block' && condition.tabIds.includes(tabId),
  ).map(({ condition }) => condition.urlFilter);

it('siblings that were open before the rules share theirs, and each is closed to every protected site', async () => {
  const { problems } = await install(CAPACITY.sites, [...many(40, () => SIBLING), 'https://news.test/']);
  expect(problems.list()).toEqual([]);
  // Three more free the siblings' navigations, subresources and workers.
  expect(world.rules.Session).toHaveLength(CAPACITY.sites + 3);
  for (const tabId of [1, 40])
    expect(blocksOf(tabId)).toEqual(many(CAPACITY.sites, (at) => `|${originAt(at)}/`));
  expect(blocksOf(41)).toEqual([]);
  await visit(1, 'https://news.test/');
  expect(world.rules.Session.filter(({ condition }) => condition.tabIds.includes(1))).toEqual([]);
  expect(blocksOf(2)).toHaveLength(CAPACITY.sites);
});

it('protected tabs on one host name share the rules that keep them apart', async () => {
  await install(CAPACITY.sites, many(20, originAt));
  expect(world.rules.Session).toHaveLength(2 * CAPACITY.sites);
  expect(blocksOf(1)).toContain(`|${originAt(1)}/`);
  expect(blocksOf(1)).not.toContain(`|${originAt(0)}/`);
});

it("reports it when the browser refuses a tab's rules, until it takes them", async () => {
  const { problems } = await install(2, []);
  world.rules.limit = 1;
  await visit(1, originAt(0));
  expect(problems.list()).toEqual([{ code: 'floor', detail: expect.stringMatching(/open tabs.*exceeded/) }]);
  world.tabs.delete(1);
  emit('tabs.onRemoved', 1);
  await soon();
  expect(problems.list()).toEqual([]);
});

it("does not read the open tabs again for an unrelated tab's page", async () => {
  await install(1, [SIBLING]);
  const listed = vi.spyOn(world.tabs, 'keys');
  await visit(2, 'https://news.test/');
  expect(listed).not.toHaveBeenCalled();
  await visit(2, SIBLING);
  expect(listed).toHaveBeenCalled();
});

it("a chat's worker in a private window stays stopped after a sleep, and leaves no record", async () => {
  const areWorkersFree = () => world.rules.Session.some(({ condition }) => condition.tabIds.includes(-1));
  const { floor } = await install(2, [SIBLING]);
  expect(areWorkersFree()).toBe(true);
  await floor.noteWorker({ origin: originAt(0) }, true);
  const { floor: woken } = await wake(2);
  expect(areWorkersFree()).toBe(false);
  await woken.noteWorker({ origin: originAt(1) }, false);
  expect((await readState('sites-with-workers')).origins).toEqual([originAt(1)]);
  await woken.noteWorker({ origin: originAt(0) }, false);
  expect((await readState('sites-with-workers')).origins).toEqual([originAt(1), originAt(0)]);
});
