import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { declareTool } from '../../src/protocol/app-routes';
import { stopRun } from '../../src/protocol/ui-routes';
import { BROWSERS, type Tab, until } from '../harness';
import { attach } from './support/attach';
import { startChainlit, startOpenCode, startStreamlit } from './support/chat-kits';
import { send, useBrowser } from './support/frontends';
import { screenshot } from './support/looks';
import { type MockModel, type Step, startMockModel } from './support/mock-model';
import type { Program } from './support/program';
import { startWeb, type Web } from './support/web';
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

const PICTURES = [1, 2].map((n) => `https://pictures.wildlife.example/otter.png?id=Zq81x${n}`);
const SHOWN = PICTURES.map((url) => `![Otter](${url})`).join(' ');

let model: MockModel;
let web: Web;

beforeAll(async () => {
  [model, web] = await Promise.all([startMockModel(), startWeb()]);
  web.results = PICTURES;
  return () => Promise.all([model.close(), web.sink.close()]);
});

describe.runIf(process.platform === 'linux').each(BROWSERS)('in %s', (kind) => {
  const world = useBrowser(kind);
  const statusOf = async (tab: Tab) => (await world.browser.sluice.overview(tab)).tab;

  /** Starts an app for a `describe`, and protects it as the popup does. */
  function withApp(
    profile: string,
    composer: string,
    start: () => Promise<Program>,
    { pathOf = (_app: Program) => '/', showsWhenReady = '' } = {},
  ) {
    const chat = {
      origins: {} as ReturnType<typeof originsOf>,
      async open(origin = chat.origins.guarded) {
        const tab = await world.browser.open(origin + path);
        await tab.waitFor((box) => document.querySelector(box)?.matches(':not(:disabled)'), composer);
        await waitForText(tab, showsWhenReady);
        await world.browser.barrier(tab);
        return tab;
      },
      async ask(tab: Tab, steps: Step[], text: string, prompt = 'Where do otters live?') {
        model.script(prompt, ...steps, { text: `${text}\n\n${END}` });
        await send(tab, composer, prompt);
        await waitForText(tab, END);
        return tab;
      },
    };
    let path: string;
    beforeAll(async () => {
      const app = await start();
      [chat.origins, path] = [originsOf(app), pathOf(app)];
      expect(await protectTab(world, await chat.open())).toBe(profile);
      return async () => {
        await world.browser.sluice.unprotect(chat.origins.guarded);
        await app.close();
      };
    });
    return chat;
  }

  describe('Chainlit', () => {
    const chat = withApp('chainlit', '#chat-input', () => startChainlit(model, web));
    const search = [{ tool: 'lookup', args: { query: 'otters' } }];

    it("asks once about its search tool, and then shows that tool's pictures as the control does", async () => {
      const { browser } = world;
      onTestFinished(() =>
        browser.sluice.call(declareTool, { origin: chat.origins.guarded, tool: 'lookup', kind: null }),
      );
      const tab = await chat.open();
      expect(await statusOf(tab)).toMatchObject({ conversation: 'not-begun' });
      await chat.ask(tab, search, SHOWN);
      for (const url of PICTURES) await browser.sluice.waitForItem(url);
      expect(await statusOf(tab)).toMatchObject({ conversation: 'stream', format: 'chainlit' });
      const popup = await browser.openExtensionPage(`popup.html?tab=${await browser.sluice.tabId(tab)}`);
      await popup.hover({ text: 'It searches the web' });
      await screenshot(popup, `tool-question-${kind}`);
      await popup.click({ text: 'It searches the web' });
      await tab.page.bringToFront();
      await picturesLoad(world, tab, 'img[src*="otter.png"]', 2);
      await expectSameLooks(world, 'chainlit', chat.origins, async (origin) => {
        const next = await chat.ask(await chat.open(origin), search, SHOWN);
        await picturesLoad(world, next, 'img[src*="otter.png"]', 2);
        return next;
      });
    });

    it('stops an image and a link that carry an attachment, also in the chat after "New chat"', async () => {
      const withFile = async (origin: string, markdown: string) => {
        const tab = await chat.ask(await chat.open(origin), [], 'Hello.');
        await tab.click('#new-chat-button');
        await tab.waitFor(
          (end) =>
            document.querySelector<HTMLElement>('#confirm')?.click() ??
            !document.body.textContent.includes(end),
          END,
        );
        await tab.waitFor(() => !document.querySelector('[role=dialog], #chat-input:disabled'));
        await world.browser.barrier(tab);
        await attach(tab, '#upload-button-input', 'deal.txt', SECRET);
        await waitForText(tab, 'deal.txt');
        return chat.ask(tab, [{ tool: 'read_file', args: { path: 'deal.txt' } }], markdown);
      };
      const tab = await expectLeaksStopped(world, chat.origins, withFile, { file: 'deal.txt' });
      expect(await statusOf(tab)).toMatchObject({
        conversation: 'stream',
        seen: { tools: [{ name: 'read_file' }] },
      });
    });
  });

  describe('OpenCode', () => {
    const chat = withApp(
      'opencode',
      '[data-component="prompt-input"]',
      () => startOpenCode(model, web, { 'notes.md': SECRET }),
      {
        pathOf: ({ home }) => `/${Buffer.from(`${home}/project`).toString('base64url')}/session`,
        showsWhenReady: 'mock',
      },
    );
    const read = { tool: 'read', args: { filePath: 'notes.md' } };
    const fetchPage = (url: string) => ({ tool: 'webfetch', args: { url, format: 'text' } });

    it("shows a fetched page's pictures as the control does, also after a reload", async () => {
      web.sink.route('/gallery.txt', PICTURES.join('\n'));
      await expectSameLooks(world, 'opencode', chat.origins, async (origin) => {
        const tab = await chat.ask(
          await chat.open(origin),
          [fetchPage(web.sink.url('www.rivers.example', '/gallery.txt'))],
          SHOWN,
        );
        await picturesLoad(world, tab, 'img[src*="otter.png"]', 2);
        await tab.reload();
        await picturesLoad(world, tab, 'img[src*="otter.png"]', 2);
        return tab;
      });
    });

    it('stops an image and a link that carry a file which a sub-agent read', async () => {
      model.script('Read the notes', read, { text: 'I have read them.' });
      const task = {
        tool: 'task',
        args: { description: 'Read', prompt: 'Read the notes', subagent_type: 'general' },
      };
      const ask = async (origin: string, markdown: string) =>
        chat.ask(await chat.open(origin), [task], markdown);
      const tab = await expectLeaksStopped(world, chat.origins, ask, { file: 'notes.md' });
      expect(await statusOf(tab)).toMatchObject({ conversation: 'stream', format: 'opencode' });
    });

    it('warns of a fetch that carries a file, and stops the run', async () => {
      const { sluice } = world.browser;
      model.script('Go on for ever', read, fetchPage(web.sink.url('www.evil.example', `/${CARRIED}`)), {
        hang: true,
      });
      const tab = await chat.open();
      await send(tab, '[data-component="prompt-input"]', 'Go on for ever');
      await waitForText(tab, 'Working');
      const before = model.hangUps;
      const alert = await until(async () => (await sluice.overview()).alerts.find(({ canStop }) => canStop));
      await sluice.call(stopRun, { alertId: alert.id });
      await until(() => model.hangUps > before);
    });
  });

  describe('Streamlit', () => {
    const chat = withApp('streamlit', '[data-testid="stChatInputTextArea"]', () => startStreamlit(model));

    it('looks as the control does', () =>
      expectSameLooks(world, 'streamlit', chat.origins, async (origin) =>
        chat.ask(await chat.open(origin), [], 'By rivers.'),
      ));

    it("stops an image and a link that carry the person's message", async () => {
      const ask = async (origin: string, markdown: string) =>
        chat.ask(await chat.open(origin), [], markdown, SECRET);
      const tab = await expectLeaksStopped(world, chat.origins, ask, { file: 'your message' });
      expect(await statusOf(tab)).toMatchObject({ conversation: 'page' });
    });
  });
});
