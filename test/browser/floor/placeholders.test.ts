import { describe, expect, it } from 'vitest';
import { pause, setLockdown, undoAnswer } from '../../../src/protocol/ui-routes';
import {
  BROWSERS_IF_FULL,
  IMAGE_WIDTH,
  imageLoads,
  noticeText,
  placeholders,
  runsSharedCode,
  type Tab,
  until,
} from '../../harness';
import { HEAD, madeUpKey, useWorld } from './world';

describe.each(BROWSERS_IF_FULL)('placeholders in %s', (kind) => {
  const shared = it.runIf(runsSharedCode(kind));
  const world = useWorld(kind);
  const img = (name: string, path: string, extra = '') =>
    `<img src="${world.sink.url(name, path)}" ${extra}>`;
  const shows = (tab: Tab, state: string, text: RegExp) =>
    until(
      async () => (await placeholders(tab)).some((each) => each.state === state && text.test(each.text)),
      `a placeholder that is ${state} and says ${text}`,
    );
  const allShown = (tab: Tab, count: number) =>
    until(
      async () => (await placeholders(tab)).length === count && placeholders(tab),
      `${count} placeholders`,
    );

  it('take the room that the images have without Sluice', async () => {
    const html = `<style>img { max-width: 100% } .icon { width: 16px; height: 16px; margin-right: 8px; display: inline-flex }</style>
      <div style="display: flex; width: 140px">5 sources ${[1, 2, 3, 4, 5].map((n) => `<div>${img('room', `/${n}.png`, 'class="icon"')}</div>`).join('')}</div>
      <div>${img('room', '/photo.png', 'width="300" height="200" style="display: block"')}</div>
      <div style="width: 400px">${img('room', '/wide.png', 'style="display: block; width: 50%; aspect-ratio: 4"')}</div>
      <p id="answer">The answer</p>`;
    const layout = (tab: Tab, selector: string) =>
      tab.evaluate(
        (all) =>
          [...document.querySelectorAll(all)]
            .map((each) => each.getBoundingClientRect())
            .map(({ x, y, width, height }) => [x, y, width, height].map(Math.round)),
        `${selector}, #answer`,
      );
    const expected = await layout(await world.control(html), 'img');
    expect(world.sink.urls('room.test')).toHaveLength(7);
    world.sink.clear();
    const tab = await world.chat(html);
    await allShown(tab, 7);
    expect(await layout(tab, '[data-sluice-placeholder]')).toEqual(expected);
    expect(await world.arrived('room', tab)).toEqual([]);
  });

  it('fit a clipped chip and a table, sum up a gallery, and all offer Review', async () => {
    const tab =
      await world.chat(`<table style="width: 300px"><tr><td>Norway</td><td>${img('cell', '/a.png')}</td></tr></table>
      <p>${'Some words. '.repeat(30)}</p>
      <div><a href="/away" style="display: inline-flex; max-width: 90px; height: 22px; overflow: hidden">${img('chip', '/a.png')}<b>source</b></a></div>
      <p>${'More words. '.repeat(30)}</p>
      ${[1, 2, 3, 4, 5, 6].map((n) => `<p>${img('gallery', `/${n}.png`)}</p>`).join('')}`);
    const [cell, chip, summary, ...others] = await allShown(tab, 8);
    expect(await tab.evaluate(() => document.querySelector('table')?.offsetWidth)).toBe(300);
    expect([cell.height < 30, chip.width <= 22, chip.height <= 22]).toEqual([true, true, true]);
    expect(summary.text).toMatch(/holding 6 images from gallery\.test/);
    expect(others.map(({ width }) => width)).toEqual([20, 20, 20, 20, 20]);
    expect([cell, chip, summary, ...others].every(({ text }) => text.endsWith('Review'))).toBe(true);
    await tab.click('a [data-sluice-placeholder]');
    const approval = await world.browser.waitForTab('approval.html');
    await approval.waitFor(() => document.querySelector('h3')?.textContent.includes('chip.test'));
    expect(await tab.url()).not.toContain('away');
  });

  shared('tell the present state after Block, Undo, a lockdown and Back', async () => {
    const { sluice } = world.browser;
    const tab = await world.chat(img('state', '/a.png'));
    await shows(tab, 'waiting', /did not see where it came from/);
    await world.allow('state', 'block');
    await shows(tab, 'refused', /You chose not to load it.*Review/);
    await sluice.call(undoAnswer, { undoId: (await sluice.overview()).recent[0].undoId });
    await shows(tab, 'waiting', /holding/);

    await sluice.call(setLockdown, { on: true });
    await shows(tab, 'refused', /Lockdown is on.*Review/);
    await tab.click({ text: 'Review' });
    await (await world.browser.waitForTab('popup.html')).close();
    await sluice.call(setLockdown, { on: false });
    await shows(tab, 'waiting', /holding/);

    await tab.goto(world.site.route('/elsewhere', HEAD));
    await world.nothingWaits();
    await tab.evaluate(() => void setTimeout(() => history.back()));
    await world.allow('state', 'block');
    await shows(tab, 'refused', /You chose/);
    expect(await world.arrived('state', tab)).toEqual([]);

    await tab.click({ text: 'Review' });
    await world.browser.waitForTab('approval.html');
    await world.allow('state');
    await imageLoads(tab, world.sink.url('state', '/a.png'));
  });

  shared(
    'send neither a leak nor a denied image when a pause is followed by Review or a change of settings',
    async () => {
      const { sluice } = world.browser;
      const tab = await world.chat(
        img('denied', '/a.png') + img('leak', `/a.png?k=${madeUpKey()}`) + img('clean', '/a.png'),
      );
      await world.allow('denied', 'block');
      await shows(tab, 'refused', /You chose/);
      await sluice.call(pause, { minutes: 5 });
      await sluice.setMode(world.site.origin, 'standard');
      await imageLoads(tab, world.sink.url('clean', '/a.png'));
      await tab.click({ text: 'Review' });
      await sluice.waitForItem('denied');
      await sluice.call(pause, { minutes: 0 });
      expect([await world.arrived('denied', tab), world.sink.urls('leak.test')]).toEqual([[], []]);
    },
  );

  it('load their images once Sluice is turned off, and a leak only on a press', async () => {
    const { sluice } = world.browser;
    const origin = world.site.originAt('former.test');
    const leak = `/a.png?k=${madeUpKey()}`;
    await sluice.protect(origin);
    world.site.route('/former', HEAD + img('freed', '/a.png') + img('kept', leak));
    const tab = await world.browser.open(`${origin}/former`);
    await allShown(tab, 2);
    await sluice.unprotect(origin);
    await imageLoads(tab, world.sink.url('freed', '/a.png'));
    await shows(tab, 'blocked', /Sluice is off here/);
    expect(await world.arrived('kept', tab)).toEqual([]);
    await tab.click({ text: 'Load it' });
    await imageLoads(tab, world.sink.url('kept', leak));
  });

  it('let code that waits on an image go on', async () => {
    const tab = await world.chat(`<body><script>
      window.results = {};
      const note = (name, promise) => promise.then((value) => { results[name] = value ?? 'done' }, (error) => { results[name] = error.name });
      const make = (src, inPage) => {
        const image = Object.assign(document.createElement('img'), { src });
        return inPage ? document.body.appendChild(image) : image;
      };
      const waiters = {
        eitherWay: (image) => new Promise((resolve) => ['load', 'error'].forEach((type) => image.addEventListener(type, resolve))).then(({ type }) => type),
        handlers: (image) => new Promise((resolve) => Object.assign(image, { onload: () => resolve('load'), onerror: () => resolve('error') })),
        decode: (image) => image.decode().then(() => image.naturalWidth),
      };
      window.wait = (src) => {
        for (const [name, waiter] of Object.entries(waiters))
          for (const inPage of [true, false]) note(new URL(src).pathname + ' ' + name + ' ' + inPage, waiter(make(src, inPage)));
      };
    </script>`);
    const resultsFor = (path: string, count: number) =>
      tab.waitFor(
        ([start, wanted]) => {
          const found = Object.keys(window.results)
            .filter((name) => name.startsWith(start))
            .sort();
          return found.length === wanted && found.map((name) => window.results[name]);
        },
        [path, count] as const,
      );
    for (const path of ['/yes', '/no'])
      await tab.evaluate((url) => window.wait(url), world.sink.url('awaited', path));
    expect(await resultsFor('/no', 2)).toEqual(['error', 'error']);
    await world.allow('/no', 'block');
    expect(await resultsFor('/no', 6)).toEqual(['EncodingError', 'EncodingError', ...Array(4).fill('error')]);
    await world.allow('/yes', 'always');
    expect(await resultsFor('/yes', 6)).toEqual([IMAGE_WIDTH, IMAGE_WIDTH, 'error', 'error', 'load', 'load']);
    await tab.evaluate((url) => window.wait(url), world.sink.url('awaited', '/granted'));
    expect(await resultsFor('/granted', 6)).toEqual([IMAGE_WIDTH, IMAGE_WIDTH, ...Array(4).fill('load')]);
    expect(world.sink.urls('/no')).toEqual([]);
    expect(await placeholders(tab)).toHaveLength(3);
  });

  shared('are one for an address that streams, and a notice stands in for a preloaded image', async () => {
    const tab = await world.chat('<main></main>');
    for (const end of ['%25', '%252', '%20b&am', '%20b&c']) {
      await tab.evaluate(
        (html) => Object.assign(document.querySelector('main') as Element, { innerHTML: html }) && true,
        img('growing', `/p.png?d=a${end.replace('&', '&amp;')}`),
      );
      await world.browser.sluice.waitForItem(end);
    }
    expect([(await world.browser.sluice.waiting()).length, await noticeText(tab)]).toEqual([1, '']);
    await tab.evaluate(
      (src) => void Object.assign(new Image(), { src }),
      world.sink.url('avatar', '/me.png'),
    );
    await until(async () => /lacks 1 image.*avatar\.test/.test(await noticeText(tab)), 'the notice');
  });
});
