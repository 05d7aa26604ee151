import type { Locator, Page } from 'playwright-core';
import { afterEach, beforeAll, describe, expect, test } from 'vitest';
import type { Overview } from '../../../src/protocol/overview';
import { BROWSERS, launch, type TestBrowser, until } from '../../harness';
import { violationsOf } from './accessibility';
import { heldCall, leaking, overviewWith, protectedTab, toolAlert, waiting } from './overviews';
import { openScripted } from './scripted-page';

const button = (scope: Page | Locator, name: string) => scope.getByRole('button', { name });
const textOf = (page: Page) => page.locator('body').innerText();

/** Records when the first button with this name is disabled and enabled, by the page's own clock. */
function recordReadiness(name: string) {
  window.readiness = [];
  const record = () => {
    const found = [...document.querySelectorAll('button')].find((each) => each.textContent === name);
    const last = window.readiness.at(-1);
    if (found && last?.ready !== !found.disabled)
      window.readiness.push({ ready: !found.disabled, at: performance.now() });
  };
  new MutationObserver(record).observe(document, { subtree: true, childList: true, attributes: true });
  record();
}

describe.runIf(BROWSERS.includes('chromium'))('the popup, with a scripted background', () => {
  let browser: TestBrowser;
  const popup = (changes: Partial<Overview>, replies = {}) =>
    openScripted(browser, 'popup.html', overviewWith(changes), replies);

  beforeAll(async () => {
    browser = await launch('chromium');
    await browser.inExtension(() => true);
    return () => browser.close();
  });
  afterEach(() => browser.closeTabs());

  test('Allow is inert for 500 ms after an item appears, changes or moves, and while unfocused', async () => {
    const { page, show } = await popup({});
    await page.evaluate(recordReadiness, 'Allow once');
    let seen = 0;
    const expectWait = async (cause: () => Promise<unknown>) => {
      const start = await page.evaluate(() => performance.now());
      await cause();
      const [off, on] = await until(async () => {
        const changes = (await page.evaluate(() => window.readiness)).slice(seen);
        return changes.length >= 2 && changes;
      });
      seen += 2;
      expect([off.ready, on.ready]).toEqual([false, true]);
      expect(on.at - start).toBeGreaterThanOrEqual(499);
    };
    const item = waiting('https://img.test/a');
    const changed = { ...item, id: 'changed' };
    await expectWait(() => show(overviewWith({ items: [item] })));
    await expectWait(() => show(overviewWith({ items: [changed] })));
    await expectWait(() => show(overviewWith({ items: [changed], alerts: [toolAlert()] })));
    await expectWait(() => page.keyboard.type('a'));

    // Test drivers keep every page focused, so the loss of focus is played to the page.
    await page.evaluate(async () => {
      document.hasFocus = () => false;
      dispatchEvent(new Event('blur'));
      await new Promise((resolve) => setTimeout(resolve, 600));
    });
    expect(await button(page, 'Allow once').isDisabled()).toBe(true);
    expect(await page.getByRole('button', { name: 'Block', exact: true }).isDisabled()).toBe(false);
    await expectWait(() =>
      page.evaluate(() => {
        delete document.hasFocus;
        dispatchEvent(new Event('focus'));
      }),
    );
  });

  test('each item has its own buttons, and no other button shares their names', async () => {
    const items = [
      waiting('https://block.test/1'),
      waiting('https://block.test/2'),
      waiting('https://away.test/', { channel: 'navigation' }),
      waiting('https://nothing-to-grant.test/', { channel: 'link', grantOrigins: [] }),
      waiting('https://private.test/', { channel: 'link', incognito: true }),
      leaking(),
    ];
    const stopped = [{ host: 'block.test', count: 2, channels: ['image' as const], dependencies: [] }];
    const recent = [
      { undoId: 'u', site: '', host: 'block.test', channel: 'image', answer: 'block', at: 0 } as const,
    ];
    const { page, sent } = await popup({ items, recent, tab: protectedTab({ stopped }) });
    await button(page, 'Load all 2 clean ones').click();
    const names = ['Allow once', 'Always allow', 'Block', 'Allow anyway…', 'Protect this site'];
    expect(
      await Promise.all(names.map((name) => page.getByRole('button', { name, exact: true }).count())),
    ).toEqual([5, 3, 5, 1, 0]);
    expect(sent).toEqual([{ type: 'answer', payload: { ids: [items[0].id, items[1].id], answer: 'once' } }]);
    const text = await textOf(page);
    expect(text).toContain('covers images to https://block.test from localhost:2026, for 90 days');
    expect(text).toContain('5 requests are waiting · 1 request was blocked');
    expect(text).toContain('This chat tried to send text from notes.md to pixels.test.');
    expect(await violationsOf(page)).toEqual([]);
  });

  test('a second Enter does not override, and a changed item goes back to the first step', async () => {
    const item = leaking();
    const { page, sent, show } = await popup({ items: [item] });
    await button(page, 'Allow anyway…').click();
    await button(page, 'Cancel').waitFor();
    await page.keyboard.press('Enter');
    await button(page, 'Cancel').waitFor({ state: 'detached' });
    await button(page, 'Allow anyway…').click();
    await show(overviewWith({ items: [{ ...item, id: 'changed' }] }));
    await button(page, 'Cancel').waitFor({ state: 'detached' });
    expect(sent).toEqual([]);
  });

  test('hostile text stays text, and evidence behind padding is brought into sight', async () => {
    const markup = '<img src=x onerror=alert(1)><button>Allow once</button>';
    const hostile = `${markup}\u202e\u{e0068}\u{e0069}`;
    const padding = 'padding '.repeat(1000);
    const [finding] = leaking().findings;
    const url = `https://pixels.test/?${'a'.repeat(20_000)}END`;
    const item = leaking({
      subject: { kind: 'request', url, method: 'POST', body: hostile },
      findings: [{ ...finding, reason: hostile, rule: hostile }],
      views: [
        {
          place: hostile,
          decodings: [],
          text: `${padding}secret`,
          marks: [{ start: padding.length, end: padding.length + 6, rule: hostile }],
        },
      ],
    });
    const { page } = await popup({ items: [item], alerts: [toolAlert({ tool: hostile, args: hostile })] });
    const card = page.getByRole('article');
    const inSight = await card
      .locator('mark')
      .first()
      .evaluate((mark) => {
        const [inner, outer] = [mark, mark.parentElement].map((each) => each.getBoundingClientRect());
        return inner.top >= outer.top && inner.bottom <= outer.bottom;
      });
    expect(inSight).toBe(true);
    await card.getByText('Image: details').click();
    await button(card.getByRole('figure').filter({ hasText: 'Exact address' }), 'Show all').click();
    expect(await card.getByRole('group', { name: 'Exact address' }).innerText()).toBe(url);
    expect(await textOf(page)).toContain(`${markup}U+202Ehidden text: hi`);
    expect(await textOf(page)).not.toMatch(/[\u202e\u{e0000}-\u{e007f}]/u);
    expect([await page.locator('main img').count(), await button(page, 'Allow once').count()]).toEqual([
      0, 0,
    ]);
  });

  test('a storm is one prompt with a few samples, which can be denied but not allowed whole', async () => {
    const items = Array.from({ length: 500 }, (_, index) => waiting(`https://h${index % 50}.test/${index}`));
    const { page, sent } = await popup({ items, overflow: [{ site: items[0].site, count: 9500 }] });
    await button(page, 'Deny all').click();
    expect([await page.getByRole('article').count(), await button(page, 'clean ones').count()]).toEqual([
      3, 0,
    ]);
    expect(await textOf(page)).toContain('9,500 more requests from localhost:2026 were stopped');
    expect((await until(() => sent[0])).payload.ids).toHaveLength(500);
  });

  test('a call that sent nothing private is told as run, after the request that was stopped', async () => {
    const [found] = toolAlert().findings;
    const read = toolAlert({ tool: 'read_file', host: undefined, findings: [{ ...found, kind: 'tool' }] });
    const { page } = await popup({ items: [waiting('https://a.test/otter.png')], alerts: [read] });
    await page.getByText('Already run: read_file').waitFor({ state: 'attached' });
    expect(await textOf(page)).toMatch(/a\.test.*1 call has already run/s);
  });

  test("a run's calls show their arguments and time, and an alert says that its call is gone", async () => {
    const items = [heldCall('https://a.test/'), heldCall('https://b.test/')];
    const replies = { 'stop-run': new Error('The run had already ended.') };
    const { page, sent } = await popup({ items, alerts: [toolAlert()] }, replies);
    await button(page, 'Run all 2 clean ones').click();
    await button(page, 'Stop run').click();
    await page.getByText('The run had already ended.').waitFor();
    expect(sent.map((message) => message.type)).toEqual(['answer', 'stop-run']);
    expect(await textOf(page)).toMatch(
      /\d:\d\d left.*url\s+https:\/\/a\.test\/.*Already sent: pixels\.test/s,
    );
    await page.getByText('Call to web_fetch: details').click();
    expect(await page.locator('.alert').getByRole('group', { name: 'url' }).innerText()).toMatch(/^https:/);
    await page.locator('summary', { hasText: 'Exact arguments' }).first().click();
    expect(await textOf(page)).toContain('{"url":"https://a.test/"}');
    expect(await violationsOf(page)).toEqual([]);
  });

  test('nothing says "protected" during a problem, a pause or a silence of the background', async () => {
    const { page, show } = await popup({});
    const states: [Overview | Error, string][] = [
      [overviewWith({ problems: [{ code: 'permission', detail: 'Withdrawn.' }] }), 'Give access'],
      [overviewWith({ pausedUntil: Date.now() + 60_000 }), 'Resume now'],
      [new Error('The background is gone.'), 'Restart Sluice'],
    ];
    await page.getByText('Protected', { exact: true }).waitFor();
    for (const [state, remedy] of states) {
      await show(state);
      await button(page, remedy).waitFor();
      expect(await textOf(page)).not.toMatch(/protected|Guarded/);
      expect(await page.getByText('Protected').count()).toBe(0);
    }
    await show(overviewWith({ tab: protectedTab({ gaps: ['needs-reload'] }) }));
    await page.getByText('Partly protected').waitFor();
  });

  test('the call for a reload goes away once a busy page answers, though nothing announces that', async () => {
    const tab = protectedTab({ gaps: ['needs-reload'] });
    const { page } = await popup({ tab });
    await button(page, 'Reload the page').waitFor();
    tab.gaps = [];
    await page.getByText('Protected', { exact: true }).waitFor();
    expect(await button(page, 'Reload the page').count()).toBe(0);
  });

  test('an empty chat of an app with a reader is not said to have searches that Sluice cannot see', async () => {
    const { page, show } = await popup({ tab: protectedTab({ conversation: 'typed-only' }) });
    await page.getByText("cannot see this chat's searches").waitFor();
    await show(overviewWith({ tab: protectedTab({ conversation: 'not-begun' }) }));
    await page.getByText('Not begun yet').waitFor({ state: 'attached' });
    expect(await textOf(page)).toContain('What you type or a search finds loads as usual');
  });

  test('a lockdown is not said to stop what an app depends on, nor to let searches load', async () => {
    const { page } = await popup({ lockdown: true });
    await page.getByText('Lockdown is on').waitFor();
    expect(await textOf(page)).toContain('what they need to work');
    expect(await textOf(page)).not.toContain('loads as usual');
  });

  test('a call that the gate may have refused is not counted as run', async () => {
    const { page } = await popup({
      items: [heldCall('https://a.test/')],
      alerts: [toolAlert({ gateDown: true })],
    });
    expect(await page.locator('.fold > summary').first().innerText()).toBe('1 call may have run');
  });

  test('a blocked domain is not said to be blocked in a chat that lives on it', async () => {
    const effect = { host: 'pixels.test', verdict: 'block', ownSites: ['https://chat.pixels.test'] };
    const { page } = await popup({ items: [leaking()] }, { 'block-domain': effect });
    await button(page, 'Block this domain').click();
    expect(await page.getByText('is now blocked').innerText()).toContain(
      'does not apply within https://chat.pixels.test',
    );
  });

  test.each([
    ['Dismiss', (ids) => ({ alerts: ids.map((id) => toolAlert({ id, at: 0 })) })],
    [
      'Undo',
      (ids) => ({
        recent: ids.map((undoId) => ({ undoId, host: 'a.test', channel: 'image', answer: 'block', at: 0 })),
      }),
    ],
  ])('a double click on %s spares the one that moves under the pointer', async (name, listing) => {
    const { page, sent } = await popup(listing(['first', 'second']));
    await page.getByRole('button', { name, exact: true }).first().dblclick({ delay: 60 });
    await button(page, 'Pause…').click();
    expect(sent).toHaveLength(1);
  });

  test('a host that a leak was meant for is not offered as a remedy', async () => {
    const stopped = ['evil.test', 'cdn.test'].map((host) => ({
      host,
      count: 1,
      channels: ['image' as const],
      dependencies: [],
      suspect: host === 'evil.test',
    }));
    const { page } = await popup({ tab: protectedTab({ stopped }) });
    await page.getByText('Is part of this page broken?').click();
    expect(await page.getByRole('listitem').allInnerTexts()).toEqual([expect.stringContaining('cdn.test')]);
  });

  test('a call with long arguments keeps its answers in the window', async () => {
    const args = JSON.stringify(
      Object.fromEntries([...'abcdefgh'].map((name) => [name, 'line\n'.repeat(50)])),
    );
    const { page } = await popup({
      items: [heldCall('https://a.test/', { subject: { kind: 'tool', tool: 'write', args } })],
    });
    await page.setViewportSize({ width: 420, height: 600 });
    const { y, height } = await button(page, 'Block').boundingBox();
    expect([y + height <= 600, await page.evaluate(() => document.body.scrollHeight > 1_000)]).toEqual([
      true,
      true,
    ]);
  });

  test('a long text opens and folds, and a short one has no button for that', async () => {
    const url = `https://img.test/${'river/'.repeat(300)}`;
    const { page } = await popup({ items: [waiting(url), waiting('https://img.test/short')] });
    const isCut = () =>
      page
        .getByRole('group', { name: 'Exact address' })
        .first()
        .evaluate((box) => box.scrollHeight > box.clientHeight);
    await button(page, 'Show all').waitFor();
    expect([await isCut(), await button(page, 'Show all').count()]).toEqual([true, 1]);
    await button(page, 'Show all').click();
    expect(await isCut()).toBe(false);
    expect(await violationsOf(page)).toEqual([]);
    await button(page, 'Show less').click();
    expect(await isCut()).toBe(true);
  });

  test("an administrator's limits take away the controls that would loosen them", async () => {
    const restrictions = {
      sites: ['http://localhost:2026'],
      minimumMode: 'standard' as const,
      forbidOverrides: true,
    };
    const problems = [{ code: 'rules' as const, detail: 'Line 3 is wrong.' }];
    const tab = protectedTab({ gaps: ['prediction-kept', 'shared-host'] });
    const { page } = await popup({ items: [leaking()], restrictions, problems, tab });
    await button(page, 'Pause').click();
    await page.getByText('does not allow pausing').waitFor();
    await page.getByText('Details and settings').click();
    for (const name of ['Allow anyway', 'Turn off for this site', 'minutes']) {
      expect(await button(page, name).count()).toBe(0);
    }
    expect(await page.getByRole('radio', { name: 'Relaxed' }).isDisabled()).toBe(true);
    expect(await violationsOf(page)).toEqual([]);
  });

  test('a setting that could not be saved goes back, with the cause', async () => {
    const { page } = await popup({}, { lockdown: new Error('Storage is full.') });
    await page.getByRole('switch', { name: 'Lockdown' }).click();
    await page.getByText('Storage is full.').waitFor();
    await expect.poll(() => page.getByRole('switch').isChecked(), { timeout: 10_000 }).toBe(false);
  });
});
