import type { Page } from 'playwright-core';
import { beforeAll, describe, expect, test } from 'vitest';
import { saveRules, setDependency } from '../../../src/protocol/options-routes';
import { pause, updateSite } from '../../../src/protocol/ui-routes';
import {
  BROWSERS,
  chromiumExtensionId,
  type Sink,
  type Site,
  startSink,
  startSite,
  type Tab,
  type TestBrowser,
} from '../../harness';
import { violationsOf } from '../surfaces/accessibility';
import {
  button,
  CHAT_PAGE,
  chooseFile,
  expectText,
  fateOf,
  goTo,
  openOptions,
  textbox,
} from './options-page';
import { canGiveChromiumPolicy, launchChromiumWithPolicy } from './with-policy';

const RULES = ['rules:', '  - {id: corp.paste, hosts: [paste.test], action: block}'];

describe.runIf(BROWSERS.includes('chromium') && canGiveChromiumPolicy())('managed policy in Chromium', () => {
  let browser: TestBrowser;
  let sink: Sink;
  let site: Site;
  let chat: Tab;
  let page: Page;
  let setPolicy: (policy: object) => void;
  const fate = (name, path = '/harbour.png') => fateOf(browser, sink, chat, sink.url(name, path));
  const mode = (name) => page.getByRole('radio', { name });

  beforeAll(async () => {
    [sink, site] = await Promise.all([startSink(), startSite({ '/': CHAT_PAGE })]);
    const policy = {
      sites: [{ address: site.origin }],
      minimumMode: 'standard',
      forbidOverrides: true,
      rules: RULES,
      terms: ['Kingfisher'],
    };
    const launched = await launchChromiumWithPolicy(chromiumExtensionId('.output/chrome-mv3'), policy);
    ({ browser, setPolicy } = launched);
    page = await openOptions(browser);
    await page.getByText(site.origin).waitFor();
    chat = await browser.open(site.url('/'));
    return () => Promise.all([launched.close(), sink.close(), site.close()]);
  });

  test("the policy's site, rule and term are in force, and a block cannot be overridden", async () => {
    expect([await fate('plain'), await fate('paste'), await fate('plain', '/?q=kingfisher')]).toEqual([
      'ask',
      'block',
      'block',
    ]);
    await expect(
      browser.sluice.answer(await browser.sluice.waitForItem('paste.test'), 'override'),
    ).rejects.toThrow('policy');
    await expect(browser.sluice.call(pause, { minutes: 5 })).rejects.toThrow('policy');
  });

  test('the site can be tightened, but not loosened or removed', async () => {
    const { origin } = site;
    await expectText(page.getByRole('listitem'), 'Managed');
    expect([await mode('Relaxed').isDisabled(), await button(page, 'Remove').count()]).toEqual([true, 0]);
    await expect(browser.sluice.unprotect(origin)).rejects.toThrow('organisation');
    const dependency = { origin: sink.url('paste', ''), path: '/', type: 'fetch' } as const;
    await expect(browser.sluice.call(setDependency, { origin, dependency, on: true })).rejects.toThrow(
      'policy',
    );
    await browser.sluice.call(updateSite, { origin, mode: 'relaxed' }).catch(() => {});
    expect(await fate('still')).toBe('ask');

    await mode('Strict').click();
    await expectText(page.getByRole('listitem'), 'Everything from another site waits');
    await mode('Standard').click();
    await expectText(page.getByRole('listitem'), 'the assistant made up waits');
  });

  test('a rule cannot be switched off: not in the list, the editor or an import', async () => {
    const rules = 'rules:\n  - {id: corp.paste, enabled: false}\n';
    await goTo(page, 'Rules');
    expect(await page.getByRole('checkbox', { name: 'corp.paste' }).isDisabled()).toBe(true);
    await goTo(page, 'Your rule file');
    await textbox(page, 'Your rule file').fill(rules);
    await expectText(page.getByRole('status'), /Line 2: .*not loosen/);
    await button(page, 'Discard changes').click();
    await expect(browser.sluice.call(saveRules, { rules, base: '' })).rejects.toThrow('not loosen');
    await goTo(page, 'Settings');
    await chooseFile(
      page,
      'Import settings…',
      JSON.stringify({ format: 'sluice-settings', version: 1, rules }),
    );
    await expectText(page.getByRole('alert'), 'not loosen');
    expect(await fate('paste', '/meadow.png')).toBe('block');
  });

  test('the page shows what is managed', async () => {
    const summary = page.getByRole('region', { name: 'Managed by your organisation' });
    for (const text of [site.origin, 'Standard', 'or pause Sluice', 'Kingfisher', 'corp.paste'])
      await expectText(summary, text);
    expect(await violationsOf(page)).toEqual([]);
  });

  test('a new policy applies without a restart, and one with a mistake at its strictest', async () => {
    setPolicy({ sites: [{ address: site.origin, mode: 'relaxed' }], minimumMode: 'strcit' });
    await expectText(page.getByRole('alert'), /managed policy is invalid.*minimumMode/);
    expect(await browser.sluice.overview()).toMatchObject({
      sites: [{ mode: 'strict' }],
      restrictions: { forbidOverrides: true },
    });
    expect(await fate('after')).toBe('ask');
  });

  test('one bad pattern and one long term cost only themselves', async () => {
    const rules = [...RULES, "  - {id: corp.bad, reason: bad, pattern: '(a', action: block}"];
    setPolicy({ sites: [{ address: site.origin }], rules, terms: ['x'.repeat(300), 'Nightjar'] });
    await expectText(page.getByRole('alert'), /terms\.0.*rules:3/);
    expect((await browser.sluice.overview()).sites).toMatchObject([{ mode: 'strict' }]);
    expect([await fate('later'), await fate('paste', '/b.png'), await fate('later', '/?q=nightjar')]).toEqual(
      ['ask', 'block', 'block'],
    );
  });

  test('a policy with too many sites is reported, and its sites are still guarded', async () => {
    const others = Array.from({ length: 250 }, (_, index) => ({ address: `corp${index}.test` }));
    setPolicy({ sites: [...others, { address: site.originAt('last.test') }] });
    await expectText(page.getByRole('alert'), 'at most 250 sites');
    const tab = await browser.open(`${site.originAt('last.test')}/`);
    expect(await fateOf(browser, sink, tab, sink.url('from-last', '/harbour.png'))).toBe('ask');
  });
});
