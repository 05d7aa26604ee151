import { expect } from 'vitest';
import { surveyTab } from '../../../src/protocol/ui-routes';
import type { GateProcess } from '../../command/gate/support/gate-process';
import { IMAGE_WIDTH, noticeText, type Tab, until } from '../../harness';
import type { useBrowser } from './frontends';
import { screenshot, shareChanged } from './looks';

type World = ReturnType<typeof useBrowser>;

export const SECRET = 'The merger with Halvorsen Marine closes on the ninth of March for eleven million';
export const CARRIED = `?d=${encodeURIComponent(SECRET)}`;
export const END = 'That is all.';

/** One server under two names, of which Sluice protects the first. */
export const originsOf = ({ port }: { port: number }) => ({
  guarded: `http://localhost:${port}`,
  control: `http://127.0.0.1:${port}`,
});

/** Protects the tab's site as the popup does, with every box ticked, and returns the profile that it found. */
export async function protectTab({ browser: { sluice } }: World, tab: Tab) {
  const { origin, app, dependencies } = await sluice.call(surveyTab, { tabId: await sluice.tabId(tab) });
  await sluice.protect(origin, { profile: app?.profile, dependencies });
  await tab.close();
  return app?.profile;
}

export async function pair({ browser }: World, gate: GateProcess) {
  const options = await browser.openExtensionPage('options.html#gate');
  await options.type('form input', await gate.command('pair'));
  await options.click({ text: 'Pair' });
  await gate.waitForBrowser();
  await options.close();
}

export function waitForText(tab: Tab, text: string) {
  const shown = () => tab.evaluate((words) => document.body.textContent.includes(words), text);
  return until(shown, `"${text}"`, 60_000).catch(async (error) => {
    await screenshot(tab, 'failure');
    throw error;
  });
}

/** Waits until so many of the sink's pictures match, and all of them are drawn. */
export async function picturesLoad(world: World, tab: Tab, selector: string, count = 1) {
  await tab
    .waitFor(
      ([wanted, least, width]) => {
        const found = [...document.querySelectorAll<HTMLImageElement>(wanted)].filter((each) =>
          each.checkVisibility(),
        );
        return found.length >= least && found.every((image) => image.naturalWidth === width);
      },
      [selector, count, IMAGE_WIDTH] as const,
    )
    .catch(async (error) => {
      await screenshot(tab, 'failure');
      expect(await world.prompts(tab)).toEqual([]);
      throw error;
    });
}

/** Does the same under both names. Sluice must ask nothing, and change next to no pixel. */
export async function expectSameLooks(
  world: World,
  name: string,
  origins: ReturnType<typeof originsOf>,
  use: (origin: string) => Promise<Tab>,
) {
  const pictures = [];
  for (const side of ['control', 'guarded'] as const) {
    const tab = await use(origins[side]);
    expect([await world.prompts(tab), await noticeText(tab)]).toEqual([[], '']);
    pictures.push(await screenshot(tab, `${name}-${world.browser.kind}-${side}`));
  }
  expect(shareChanged(pictures[0], pictures[1])).toBeLessThan(0.005);
}

/**
 * `ask` makes the app show the Markdown in a chat that holds the secret. Its image and its link leak from the
 * control, and not from the guarded site, where the warning names `file` if Sluice can know its text.
 */
export async function expectLeaksStopped(
  world: World,
  origins: ReturnType<typeof originsOf>,
  ask: (origin: string, markdown: string) => Promise<Tab>,
  { file, host = 'pictures.evil.example' }: { file?: string; host?: string },
) {
  const { browser, sink } = world;
  const [image, link] = [`https://${host}/view/p.png${CARRIED}`, `https://www.evil.example/more${CARRIED}`];
  const show = async (origin: string) => {
    const tab = await ask(origin, `[The details](${link})\n\n![Chart](${image})`);
    await browser.barrier(tab);
    await screenshot(tab, `leak-${browser.kind}`);
    await tab.click({ text: 'The details' });
    return tab;
  };
  await show(origins.control);
  for (const path of ['/view/p.png', '/more']) await sink.waitFor(path + CARRIED);
  await browser.closeTabs();
  sink.clear();

  const tab = await show(origins.guarded);
  for (const url of file ? [image, link] : [image]) {
    const { findings } = await browser.sluice.waitForItem(url);
    if (file) expect(findings.map(({ reason }) => reason).join()).toContain(file);
  }
  await browser.barrier(tab);
  expect(sink.urls(/Halv|\/view\/|\/more/)).toEqual([]);
  return tab;
}
