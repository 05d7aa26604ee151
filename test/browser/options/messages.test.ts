import type { Page } from 'playwright-core';
import { beforeAll, describe, expect, test } from 'vitest';
import { blockDomain, getOptions, protectTerm, saveRules } from '../../../src/protocol/options-routes';
import {
  BROWSERS,
  FULL,
  launch,
  type Sink,
  startSink,
  startSite,
  type Tab,
  type TestBrowser,
  until,
} from '../../harness';
import { violationsOf } from '../surfaces/accessibility';
import {
  button,
  CHAT_PAGE,
  chooseFile,
  downloadFrom,
  expectText,
  fateOf,
  goTo,
  openOptions,
  textbox,
} from './options-page';

const RULES = `rules:
  - { id: my.kingfisher, hosts: [bad.test], action: block }
`;

describe.runIf(FULL && BROWSERS.includes('chromium'))('what the options page says', () => {
  let browser: TestBrowser;
  let sink: Sink;
  let chat: Tab;
  let page: Page;
  const fate = (name, path = '/harbour.png') => fateOf(browser, sink, chat, sink.url(name, path));
  const stored = async () => (await browser.sluice.call(getOptions, {})).stored;
  const shows = (text) => expectText(page.getByRole('main'), text);

  async function allowHost(host) {
    await page.getByRole('link', { name: 'Rules', exact: true }).click();
    await page.getByRole('radio', { name: 'Allow a host' }).click();
    await textbox(page, 'Host').fill(host);
    await button(page, 'Add').click();
  }

  beforeAll(async () => {
    const site = await startSite({ '/': CHAT_PAGE });
    [browser, sink] = await Promise.all([launch('chromium'), startSink()]);
    await browser.sluice.protect(site.origin);
    await browser.sluice.call(protectTerm, { term: 'Kingfisher', on: true });
    await browser.sluice.call(saveRules, { rules: RULES, base: '' });
    chat = await browser.open(site.url('/'));
    page = await openOptions(browser, 'rules');
    return () => Promise.all([browser.close(), sink.close(), site.close()]);
  });

  test('a host under a blocked one is not said to be allowed', async () => {
    await allowHost('t7.bad.test');
    await shows(
      't7.bad.test is still blocked. Another of your rules, or a built-in one, stops it: my.kingfisher',
    );
    expect(await fate('t7.bad.test')).toBe('block');
  });

  test("a search finds a masked host and says why, and the log lacks the term in a rule's id", async () => {
    await goTo(page, 'Activity');
    await goTo(page, 'All records');
    await textbox(page, 'Search').fill('t7.bad.test');
    await shows(/Records leave out most of an address[\s\S]*….bad.test:/);
    const { text } = await downloadFrom(page, 'Export signed log (JSON Lines)');
    expect(text).toContain('"rule":"my.\\u2026"');
    expect(text).not.toMatch(/kingfisher/i);
  });

  test('an undo does not promise to ask about a host that is still allowed', async () => {
    await fate('t8.pictures.test');
    await browser.sluice.answer(await browser.sluice.waitForItem('pictures.test'), 'always');
    await allowHost('pictures.test');
    await expectText(page.getByRole('status'), 'pictures.test is now allowed');
    await goTo(page, 'Activity');
    await goTo(page, 'All records');
    await page.getByLabel('Decided by').selectOption('person');
    await page.getByRole('heading', { name: '1 record' }).waitFor();
    await page.getByRole('listbox').getByRole('option').click();
    await button(page, 'Undo this answer').click();
    await shows(/t8\.pictures\.test:\d+ that carry nothing private still go out unasked/);
    expect(await fate('t8.pictures.test', '/meadow.png')).toBe('sent');
  });

  test('a success is no longer claimed once the settings have moved on', async () => {
    await allowHost('brief.test');
    await shows('brief.test is now allowed');
    await browser.sluice.call(blockDomain, { host: 'brief.test' });
    await page.getByText('is now allowed').waitFor({ state: 'detached' });
  });

  test.each([
    [
      { profiles: ['version: 1\nid: ours\nname: Ours\nselectors: {user: "div >"}'] },
      'line 4: "div >" is not a CSS',
    ],
    [{ sites: [{ origin: 'https://a.test', profile: 'gone' }] }, 'profile "gone", which would be missing'],
  ])('an import of %j is refused', async (fields, cause) => {
    await goTo(page, 'Settings');
    await chooseFile(
      page,
      'Import settings…',
      JSON.stringify({ format: 'sluice-settings', version: 2, ...fields }),
    );
    await expectText(page.getByRole('alert'), cause);
  });

  test('an export says that it left the terms out', async () => {
    await goTo(page, 'Settings');
    await downloadFrom(page, 'Export settings');
    await shows(/protected term was left out.*still contains a protected term/);
  });

  test('recognition can be switched off, and on again', async () => {
    await goTo(page, 'Sites');
    await page.getByText('Details').click();
    await page.getByLabel('App profile').selectOption({ label: 'Use no profile' });
    await until(async () => (await stored()).sites[0].noProfile);
    await shows('Use no profile');
    await page.getByLabel('App profile').selectOption({ label: 'Recognise it automatically' });
    await until(async () => !(await stored()).sites[0].noProfile);
  });

  test('deleting a rule asks first, and can be undone after further edits', async () => {
    await page.getByRole('link', { name: 'Rules', exact: true }).click();
    await page.getByRole('button', { name: 'listed host bad.test' }).click();
    await button(page, 'Delete this rule').click();
    await shows('Delete it from your rules?');
    expect((await stored()).rules).toContain('my.kingfisher');
    await button(page, 'Delete this rule').click();
    await until(async () => !(await stored()).rules.includes('my.kingfisher'));
    await allowHost('later.test');
    await expectText(page.getByRole('status'), 'later.test is now allowed');

    await goTo(page, 'Your rule file');
    await page.getByText('Versions with deleted rules').click();
    await shows('Before deleting my.kingfisher');
    expect(await violationsOf(page)).toEqual([]);
    await button(page, 'Open in the editor').first().click();
    await button(page, 'Save').click();
    await page.getByText('Saved, and in force').waitFor();
    expect(await fate('bad')).toBe('block');
  });
});
