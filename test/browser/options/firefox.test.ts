import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { beginLogExport } from '../../../src/protocol/options-routes';
import { runSluice } from '../../command/run-sluice';
import {
  BROWSERS,
  type Sink,
  type Site,
  startSink,
  startSite,
  type Tab,
  type TestBrowser,
} from '../../harness';
import { CHAT_PAGE, fateOf } from './options-page';
import { storedData } from './stored-data';
import { launchFirefoxWithPolicy } from './with-policy';

describe.runIf(BROWSERS.includes('firefox') && process.platform === 'linux')(
  'the options page in Firefox',
  () => {
    let browser: TestBrowser;
    let sink: Sink;
    let site: Site;
    let page: Tab;
    let chat: Tab;
    const fate = (name) => fateOf(browser, sink, chat, sink.url(name, '/harbour.png'));
    const shows = (text) => page.waitFor((each) => document.body.textContent.includes(each), text);

    beforeAll(async () => {
      [sink, site] = await Promise.all([startSink(), startSite({ '/': CHAT_PAGE })]);
      const rules = ['rules:', '  - {id: corp.paste, hosts: [paste.test], action: block}'];
      const launched = await launchFirefoxWithPolicy({ sites: [{ address: 'managed.test' }], rules });
      browser = launched.browser;
      chat = await browser.open(site.url('/'));
      page = await browser.openExtensionPage('options.html');
      return () => Promise.all([launched.close(), sink.close(), site.close()]);
    });

    test("it protects a site, under the policy's rules", async () => {
      await shows('http://managed.test');
      expect(await fate('control')).toBe('sent');
      await page.type('main input', `chat.test:${site.port}`);
      await page.click({ text: 'Protect' });
      await shows(site.origin);
      expect([await fate('plain'), await fate('paste')]).toEqual(['ask', 'block']);
    });

    test('the editor saves a rule, and the threat check judges by it', async () => {
      await page.click('a[href="#rules"]');
      await page.click({ text: 'Your rule file' });
      await page.type('.cm-content', 'rules: [{id: mine, hosts: bad.test, action: block}]');
      await page.click({ text: 'Save' });
      await shows('Saved, and in force');
      expect(await fate('bad')).toBe('block');
      await page.click('a[href="#check"]');
      await page.type('textarea', '![](//bad.test/a)');
      await shows('Found: a request to a listed host');
    });

    test('the log shows the decisions, and its export verifies', async () => {
      await page.click('a[href="#activity"]');
      await shows('1 question asked');
      await page.click('a[href="#activity/records"]');
      await shows('Added to your rules: mine');
      await shows('Found: a request to a listed host');
      const folder = mkdtempSync(join(tmpdir(), 'sluice-export-'));
      onTestFinished(() => rmSync(folder, { recursive: true }));
      const { text, seal } = await browser.sluice.call(beginLogExport, {});
      writeFileSync(join(folder, 'log.jsonl'), text + seal);
      expect(runSluice(['audit', 'verify', join(folder, 'log.jsonl')]).stdout).toMatch(/^OK/);
    });

    test('a private window leaves no record', async () => {
      await browser.privileged(`(async () => {
      const { ExtensionPermissions } = ChromeUtils.importESModule('resource://gre/modules/ExtensionPermissions.sys.mjs');
      const { extension } = WebExtensionPolicy.getByURI(Services.io.newURI(${JSON.stringify(browser.extensionUrl(''))}));
      await ExtensionPermissions.add(extension.id, { permissions: ['internal:privateBrowsingAllowed'], origins: [] }, extension);
    })()`);
      const url = site.route('/private', `${CHAT_PAGE}<img src="${sink.url('unrecorded', '/harbour.png')}">`);
      await browser.inExtension((address) => chrome.windows.create({ url: address, incognito: true }), url);
      const item = await browser.sluice.waitForItem('unrecorded.test');
      expect(item.incognito).toBe(true);
      await browser.sluice.answer(item, 'once');
      await sink.waitFor('unrecorded');
      expect(await fate('recorded')).toBe('ask');
      await browser.sluice.call(beginLogExport, {});
      const stored = await storedData(browser);
      expect([stored.includes('//recorded.test'), stored.includes('unrecorded')]).toEqual([true, false]);
    });
  },
);
