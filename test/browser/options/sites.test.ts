import type { Page } from 'playwright-core';
import { beforeAll, describe, expect, test } from 'vitest';
import { getOptions } from '../../../src/protocol/options-routes';
import {
  BROWSERS,
  launch,
  type Sink,
  type Site,
  startSink,
  startSite,
  type Tab,
  type TestBrowser,
  until,
} from '../../harness';
import { violationsOf } from '../surfaces/accessibility';
import { button, CHAT_PAGE, expectText, fateOf, goTo, openOptions, textbox } from './options-page';

describe.runIf(BROWSERS.includes('chromium'))('the Sites view', () => {
  let browser: TestBrowser;
  let sink: Sink;
  let site: Site;
  let chat: Tab;
  let page: Page;
  const fate = (name, path = '/harbour.png') => fateOf(browser, sink, chat, sink.url(name, path));
  const card = () =>
    page.getByRole('listitem').filter({ has: page.getByRole('heading', { name: site.origin }) });

  beforeAll(async () => {
    [browser, sink, site] = await Promise.all([
      launch('chromium'),
      startSink(),
      startSite({ '/*': CHAT_PAGE }),
    ]);
    page = await openOptions(browser);
    chat = await browser.open(site.url('/'));
    return () => Promise.all([browser.close(), sink.close(), site.close()]);
  });

  test('a site is protected, in standard mode, from the moment that it is listed', async () => {
    expect(await fate('control')).toBe('sent');
    await page.getByRole('textbox', { name: 'Site address' }).fill(`Chat.Test:${site.port}/chats/7?x=1`);
    await page.getByRole('button', { name: 'Protect' }).click();
    await page.getByText(site.origin).waitFor();
    expect(await fate('first')).toBe('ask');
    expect(await card().getByRole('radio', { name: 'Standard' }).isChecked()).toBe(true);
  });

  test('the names that scripts look for each match one thing', async () => {
    await card().getByText('Details').click();
    await textbox(page, 'Address and path').waitFor();
    const counts = [
      page.getByLabel(/site address/i),
      page.getByRole('button', { name: /protect/i }),
      page.getByText(site.origin),
    ];
    expect(await Promise.all(counts.map((each) => each.count()))).toEqual([1, 1, 1]);
  });

  test('a bad address is explained, and stays to be mended', async () => {
    await textbox(page, 'Site address').fill('ftp://files.test');
    await page.keyboard.press('Enter');
    await expectText(page.getByRole('alert'), 'Only http and https');
    expect(await textbox(page, 'Site address').inputValue()).toBe('ftp://files.test');
  });

  test('the error goes when the address is changed, and a hosted chat is offered where it really is', async () => {
    await textbox(page, 'Site address').fill('perplexity.ai');
    await page.getByRole('alert').waitFor({ state: 'detached' });
    await expectText(page.getByRole('status'), 'Perplexity is at www.perplexity.ai');
    await button(page, 'Add www.perplexity.ai').click();
    const added = page.getByRole('listitem').first();
    await expectText(added, /https:\/\/www\.perplexity\.ai[\s\S]*exactly the address above/);
    await browser.sluice.unprotect('https://www.perplexity.ai');
  });

  test('a site that is asked for comes into sight, however far down it is', async () => {
    const others = Array.from({ length: 8 }, (_, n) => `https://other${n}.test`);
    for (const origin of others) await browser.sluice.protect(origin);
    await page.getByText(others[7]).waitFor();
    const isInSight = () =>
      card()
        .getByRole('heading')
        .first()
        .evaluate((each) => each.getBoundingClientRect().bottom < innerHeight);
    expect(await isInSight()).toBe(false);
    await textbox(page, 'Site address').fill(site.origin);
    await page.keyboard.press('Enter');
    await until(isInSight);
    for (const origin of others) await browser.sluice.unprotect(origin);
  });

  test('a mode applies at once in an open tab', async () => {
    await card().getByRole('radio', { name: 'Relaxed' }).click();
    await expectText(card(), 'Only what Sluice recognises as a leak');
    expect(await fate('relaxed')).toBe('sent');
    await card().getByRole('radio', { name: 'Relaxed' }).press('ArrowLeft');
    await expectText(card(), 'the assistant made up waits');
    expect(await fate('standard')).toBe('ask');
  });

  test('a grant shows with its expiry, and ends when it is revoked', async () => {
    await browser.sluice.answer(await browser.sluice.waitForItem('standard.test'), 'always');
    expect(await fate('standard', '/meadow.png')).toBe('sent');
    await expectText(card(), new RegExp(`standard\\.test:${sink.port}\\s+Images\\s+Until .*20\\d\\d`));
    await button(card(), 'Stop allowing').click();
    await expectText(card(), 'You have not chosen');
    expect(await fate('standard', '/glacier.png')).toBe('ask');
  });

  test('a dependency covers its path only, until it is removed', async () => {
    await textbox(page, 'Address and path').fill(sink.url('cdn', '/app/'));
    await page.getByLabel('Used for').selectOption('image');
    await button(page, 'Add address').click();
    await expectText(card(), '1 address that the app needs');
    expect([await fate('cdn', '/app/harbour.png'), await fate('cdn', '/other/harbour.png')]).toEqual([
      'sent',
      'ask',
    ]);
    expect(await violationsOf(page)).toEqual([]);
    await card().getByRole('listitem').getByRole('button', { name: 'Remove' }).click();
    await card().getByText('1 address that the app needs').waitFor({ state: 'detached' });
    expect(await fate('cdn', '/app/meadow.png')).toBe('ask');
  });

  test('a shielded port is closed to other websites until it is removed', async () => {
    const agent = await startSite({ '/*': 'hello' }, { host: 'localhost' });
    const other = await browser.open(`${site.originAt('other.test')}/`);
    const reaches = async (path) => {
      await other.evaluate((url) => fetch(url, { mode: 'no-cors' }).then(Boolean, Boolean), agent.url(path));
      return agent.requests.some((request) => request.path === path);
    };
    await textbox(page, 'Port').fill(`localhost:${agent.port}`);
    await button(page, 'Shield').click();
    const remove = button(page, `Remove port ${agent.port}`);
    await remove.waitFor();
    expect(await reaches('/shielded')).toBe(false);
    await remove.click();
    await remove.waitFor({ state: 'detached' });
    expect(await reaches('/open')).toBe(true);
    await agent.close();
  });

  test("a profile of one's own is checked, saved, and brings its dependencies to a site", async () => {
    await goTo(page, 'App profiles');
    await button(page, 'New profile').click();
    const start = 'version: 1\nid: ours\nname: Our chat\n';
    await textbox(page, 'Profile').fill(`${start}selectors: {user: "div >"}`);
    await expectText(page.getByRole('alert'), 'Line 4: "div >" is not a CSS selector');
    await button(page, 'Cancel').click();
    await button(page, 'Keep editing').click();
    await expectText(textbox(page, 'Profile'), 'Our chat');
    await textbox(page, 'Profile').fill(
      `${start}dependencies: [{origin: "${sink.url('assets', '')}", path: /, type: image}]`,
    );
    await button(page, 'Save').click();
    await expectText(page.getByRole('region', { name: 'Your profiles' }), 'Our chat');
    expect(await violationsOf(page)).toEqual([]);
    await goTo(page, 'Sites');
    await card().getByText('Details').click();
    await card().getByLabel('App profile').selectOption({ label: 'Our chat' });
    await expectText(card(), 'From the profile');
    expect(await fate('assets')).toBe('sent');
  });

  test('removing a site takes a second step, and frees it', async () => {
    await button(card(), 'Remove').click();
    await expectText(card(), 'Stop guarding');
    expect((await browser.sluice.call(getOptions, {})).stored.sites).toHaveLength(1);
    await button(card(), 'Remove').click();
    await until(async () => (await page.getByText(site.origin).count()) === 0);
    await chat.reload();
    expect(await fate('freed')).toBe('sent');
  });
});
