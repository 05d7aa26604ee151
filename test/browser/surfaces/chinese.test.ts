import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { protectTerm, summariseActivity } from '../../../src/protocol/options-routes';
import { BROWSERS, FULL, launch, startSink, startSite, type TestBrowser } from '../../harness';

/** Firefox chooses only among the languages that it has, so it is told that it has Chinese. */
const FIREFOX_IN_CHINESE = `(async () => {
  Services.locale.availableLocales = ['zh-CN', 'en-US'];
  Services.locale.requestedLocales = ['zh-CN'];
  const { AddonManager } = ChromeUtils.importESModule('resource://gre/modules/AddonManager.sys.mjs');
  const addons = await AddonManager.getAddonsByTypes(['extension']);
  await addons.find(({ name }) => name === 'Sluice').reload();
})()`;

async function launchInChinese(kind: TestBrowser['kind']): Promise<TestBrowser> {
  vi.stubEnv('LANGUAGE', 'zh_CN');
  const browser = await launch(kind, { args: kind === 'chromium' ? ['--lang=zh-CN'] : [] }).finally(
    vi.unstubAllEnvs,
  );
  if (kind === 'firefox') await browser.privileged(FIREFOX_IN_CHINESE);
  return browser;
}

describe.runIf(FULL).each(BROWSERS)('%s in Chinese', (kind) => {
  test('the placeholder, the popup and the log speak Chinese', async ({ skip }) => {
    const [browser, site, sink] = await Promise.all([
      launchInChinese(kind),
      startSite({ '/': '<p>Chat' }),
      startSink(),
    ]);
    onTestFinished(async () => {
      await Promise.all([browser.close(), site.close(), sink.close()]);
    });
    const language = await browser.inExtension(() => chrome.i18n.getUILanguage());
    skip(
      kind === 'chromium' && language !== 'zh-CN',
      "This Chromium has no Chinese. Debian's is in chromium-l10n.",
    );
    const says = (text: string) =>
      [document.body, ...[...document.querySelectorAll('*')].map((each) => each.shadowRoot)].some((root) =>
        root?.textContent.includes(text),
      );
    await browser.sluice.protect(site.origin);
    await browser.sluice.call(protectTerm, { term: '翠鸟计划', on: true });

    const url = sink.url('image', `/p.png?d=${encodeURIComponent('翠鸟计划')}`);
    const chat = await browser.open(site.route('/answer', `<img width="500" height="120" src="${url}">`));
    await chat.waitFor(says, '它带有你的一个保护词。');
    const popup = await browser.openExtensionPage(`popup.html?tab=${await browser.sluice.tabId(chat)}`);
    await popup.waitFor(says, `这个聊天试图把你的一个保护词发送到 ${new URL(url).host}。Sluice 已将其拦下。`);
    expect(await popup.evaluate(() => document.documentElement.lang)).toBe('zh-CN');

    const log = await browser.openExtensionPage('options.html#activity');
    await log.click({ text: '全部记录' });
    await log.waitFor(says, '已保护网站，使用标准模式');
    const found = (search) => browser.sluice.call(summariseActivity, { search });
    expect((await found('你的一个保护词')).totals.block).toBe(1);
    expect((await found('电话号码')).totals.block).toBe(0);
    expect(sink.urls('image')).toEqual([]);
  });
});
