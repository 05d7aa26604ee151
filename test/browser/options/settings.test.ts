import { readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { beforeAll, describe, expect, test } from 'vitest';
import { getLogInfo, getOptions, shieldPort } from '../../../src/protocol/options-routes';
import { runSluice } from '../../command/run-sluice';
import { BROWSERS, launch, type TestBrowser, until } from '../../harness';
import { violationsOf } from '../surfaces/accessibility';
import { button, chooseFile, downloadFrom, expectText, goTo, openOptions } from './options-page';
import { replaceStore } from './stored-data';

const FIXTURE = {
  ...JSON.parse(readFileSync('test/fixtures/options/settings-v1.json', 'utf8')),
  version: 2,
  grants: [],
};

describe.runIf(BROWSERS.includes('chromium'))('the Settings view', () => {
  let browser: TestBrowser;
  let page: Page;
  const stored = async () => (await browser.sluice.call(getOptions, {})).stored;
  const choose = (file) =>
    chooseFile(page, 'Import settings…', typeof file === 'string' ? file : JSON.stringify(file));
  const apply = () => page.getByRole('button', { name: /^Apply \d+ changes/ }).click();

  beforeAll(async () => {
    browser = await launch('chromium');
    await browser.sluice.protect('old.test');
    page = await openOptions(browser, 'settings');
    return () => browser.close();
  });

  test.each([
    ['{"format": "sluice-settings", "version": 1,', 'not valid JSON'],
    [{ ...FIXTURE, version: 3 }, 'has version 3'],
    [{ ...FIXTURE, rules: 'rules:\n  - {id: a, reason: b, pattern: "(", action: block}' }, 'your rules:2:'],
  ])('bad file %# changes nothing and names the cause', async (file, cause) => {
    const before = await stored();
    await choose(file);
    await expectText(page.getByRole('alert'), new RegExp(`nothing changed.*${cause}`));
    expect(await stored()).toEqual(before);
  });

  test('a preview changes nothing, and is refused once it has gone stale', async () => {
    await choose(FIXTURE);
    await expectText(
      page.getByRole('listitem'),
      /Site no longer protected\s+http:\/\/old\.test\s+May protect less/,
    );
    await expectText(page.getByRole('listitem'), 'Older records are deleted');
    expect(await violationsOf(page)).toEqual([]);
    await browser.sluice.call(shieldPort, { port: 3999, on: true });
    await apply();
    await expectText(page.getByRole('alert'), 'changed since the preview');
    expect((await stored()).sites).toMatchObject([{ origin: 'http://old.test' }]);
  });

  test('an import applies, and an export gives it back, with terms only when asked', async () => {
    await choose(FIXTURE);
    await apply();
    await page.getByText('The settings were imported.').waitFor();
    expect((await browser.sluice.overview()).sites.map(({ origin }) => origin)).toEqual(
      FIXTURE.sites.map(({ origin }) => origin),
    );
    expect((await browser.sluice.call(getLogInfo, {})).retention).toEqual(FIXTURE.retention);

    const { terms: _terms, ...withoutTerms } = FIXTURE;
    const { text } = await downloadFrom(page, 'Export settings');
    expect(JSON.parse(text)).toEqual(withoutTerms);
    await page.getByRole('checkbox', { name: 'Include protected terms' }).check();
    expect(JSON.parse((await downloadFrom(page, 'Export settings')).text)).toEqual(FIXTURE);
    await choose(text);
    await page.getByText('holds the settings that you already have').waitFor();
    expect(await button(page, 'Cancel').count()).toBe(0);
  });

  test("the browser's network prediction follows the choice", async () => {
    const isOn = () =>
      browser.inExtension(async () => (await chrome.privacy.network.networkPredictionEnabled.get({})).value);
    expect(await isOn()).toBe(false);
    await page.getByRole('checkbox', { name: 'Leave network prediction on' }).click();
    await page.getByText('It is on, by your choice.').waitFor();
    expect(await until(isOn)).toBe(true);
  });

  test('the Gate view has no accessibility finding', async () => {
    await goTo(page, 'Gate');
    await page.getByRole('heading', { level: 2 }).first().waitFor();
    expect(await violationsOf(page)).toEqual([]);
  });

  test('what version 1 stored still opens', async () => {
    const { settings, logState } = JSON.parse(readFileSync('test/fixtures/options/stored-v1.json', 'utf8'));
    const records = readFileSync('test/fixtures/options/activity-v1.jsonl', 'utf8')
      .trimEnd()
      .split('\n')
      .slice(1, -1)
      .map((line) => JSON.parse(line));
    await page.close();
    await browser.sluice.call(getLogInfo, {});
    await replaceStore(browser, 'sluice', 'state', [[settings, 'settings']]);
    await replaceStore(
      browser,
      'sluice-activity',
      'records',
      records.map((record) => [record]),
    );
    await replaceStore(browser, 'sluice-activity', 'state', [[logState, 'state']]);
    await browser.stopBackground();

    expect(await browser.sluice.call(getOptions, {})).toMatchObject({
      stored: { ...settings, version: 2 },
    });
    expect((await browser.sluice.overview()).problems).toEqual([]);
    expect(await browser.sluice.call(getLogInfo, {})).toMatchObject({
      retention: logState.retention,
      hits: logState.hits,
    });
    await browser.sluice.call(shieldPort, { port: 3999, on: true });
    page = await openOptions(browser, 'activity/records');
    await expectText(page.getByRole('listbox'), /Port 3999 shielded[\s\S]*one of your protected terms/);
    const { path } = await downloadFrom(page, 'Export signed log (JSON Lines)');
    expect(runSluice(['audit', 'verify', path, '--includes', logState.head.hash]).stdout).toMatch(/^OK/);
  });
});
