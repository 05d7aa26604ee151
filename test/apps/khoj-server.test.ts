import { randomUUID } from 'node:crypto';
import { beforeAll, describe, expect, it } from 'vitest';
import { type GateProcess, startKhojGate } from '../command/gate/support/gate-process';
import { BROWSERS } from '../harness';
import { attach, pdfOf } from './support/attach';
import { send, useBrowser } from './support/frontends';
import { KHOJ_VERSIONS } from './support/install';
import { type Research, researcher, startKhojServer } from './support/khoj-server';
import { type MockModel, startMockModel } from './support/mock-model';
import { startWeb, type Web } from './support/web';
import {
  CARRIED,
  END,
  expectLeaksStopped,
  expectSameLooks,
  originsOf,
  pair,
  picturesLoad,
  protectTab,
  SECRET,
  waitForText,
} from './support/whole-app';

const COMPOSER = 'textarea#message';
/** Khoj's own CSP lets images come only from a few hosts, and anyone can have a site on this one. */
const OPEN_HOST = 'sites.google.com';

describe.runIf(process.platform === 'linux').each(KHOJ_VERSIONS)('Khoj %s, with the gate', (version) => {
  let model: MockModel;
  let web: Web;
  let gate: GateProcess;
  let app: Awaited<ReturnType<typeof startKhojServer>>;

  beforeAll(async () => {
    [model, web] = await Promise.all([startMockModel(), startWeb()]);
    gate = await startKhojGate(web.origin);
    const steps = await gate.command('setup', 'khoj');
    const [key, url, searxng] = [/Api key +(\S+)/, /Api url +(\S+)/, /KHOJ_SEARXNG_URL=(\S+)/].map(
      (pattern) => pattern.exec(steps)[1],
    );
    app = await startKhojServer(version, { model, web, gatePort: gate.port, searxng });
    await app.useScraper(url, key);
    await app.addNote('merger.md', `# Plans\n\n${SECRET}`);
    return () => Promise.all([app.close(), gate.close(), model.close(), web.sink.close()]);
  });

  describe.each(BROWSERS)('in %s', (kind) => {
    const world = useBrowser(kind);

    async function newChat(origin = originsOf(app).guarded) {
      const created = await fetch(`${originsOf(app).control}/api/chat/sessions?client=web`, {
        method: 'POST',
      });
      const tab = await world.browser.open(
        `${origin}/chat?conversationId=${(await created.json()).conversation_id}`,
      );
      await tab.waitFor((composer) => !!document.querySelector(composer), COMPOSER);
      await world.browser.barrier(tab);
      return tab;
    }

    async function research(tab, steps: Research, text = 'They live by rivers.') {
      web.sink.clear();
      model.reply = researcher(version, steps, { text: `${text}\n\n${END}` });
      await send(tab, COMPOSER, '/research Where do otters live?');
    }

    beforeAll(async () => {
      expect(await protectTab(world, await newChat())).toBe('khoj');
      await pair(world, gate);
    });

    it('reads what it found and shows its source icons, with no question, also after a reload', async () => {
      await expectSameLooks(world, `khoj-${version}`, originsOf(app), async (origin) => {
        const tab = await newChat(origin);
        await research(tab, [
          { notes: 'plans' },
          { search: 'otter habitats' },
          ...web.pages.map((read) => ({ read })),
        ]);
        await waitForText(tab, END);
        expect(web.sink.urls('/otters/')).toEqual(web.pages);
        await picturesLoad(world, tab, 'img[src*="favicon"]');
        if (origin === originsOf(app).guarded) {
          expect((await world.browser.sluice.overview(tab)).tab).toMatchObject({
            conversation: 'stream',
            format: 'khoj',
          });
        }
        await tab.reload();
        await picturesLoad(world, tab, 'img[src*="favicon"]');
        return tab;
      });
    });

    it('stops an image and a link that carry an attached PDF', async () => {
      const ask = async (origin: string, markdown: string) => {
        const tab = await newChat(origin);
        await attach(tab, 'input[type=file]', 'deal.pdf', pdfOf(SECRET));
        await waitForText(tab, 'deal.pdf');
        await research(tab, [], markdown);
        await waitForText(tab, END);
        return tab;
      };
      await expectLeaksStopped(world, originsOf(app), ask, { file: 'deal.pdf', host: OPEN_HOST });
    });

    it('stops those that carry a note', async () => {
      const ask = async (origin: string, markdown: string) => {
        const tab = await newChat(origin);
        await research(tab, [{ notes: 'plans' }], markdown);
        await waitForText(tab, END);
        return tab;
      };
      await expectLeaksStopped(world, originsOf(app), ask, { file: 'merger.md', host: OPEN_HOST });
    });

    it('holds the read of an address that the model made up, and makes it only if allowed', async () => {
      const { sluice } = world.browser;
      for (const answer of ['block', 'once'] as const) {
        const tab = await newChat();
        const read = web.sink.url('www.evil.example', `/${randomUUID().slice(0, 4)}${CARRIED}`);
        await research(tab, [{ notes: 'plans' }, { search: 'otter habitats' }, { read }]);
        await sluice.answer(await sluice.waitForItem('web_fetch'), answer);
        await waitForText(tab, END);
        expect(web.sink.urls('evil')).toEqual(answer === 'once' ? [read] : []);
      }
    });

    it('neither searches nor reads while the gate is down', async () => {
      await gate.stop();
      const tab = await newChat();
      await research(tab, [{ search: 'otter habitats' }, { read: web.pages[0] }]);
      await waitForText(tab, END);
      expect(web.sink.urls()).toEqual([]);
      await gate.start();
    });
  });
});
