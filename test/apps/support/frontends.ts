import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { afterEach, beforeAll } from 'vitest';
import { type BrowserKind, launch, type Sink, type Tab, type TestBrowser } from '../../harness';
import { startInternet } from './internet';

/** The folder that a setting names, if it is set. One that lacks the app's build is an error. */
function readyCopy(setting: string, file: string, what: string): string | undefined {
  const folder = process.env[setting];
  if (!folder) console.warn(`Skipped: ${setting} does not name ${what}.`);
  else if (!existsSync(join(folder, file)))
    throw new Error(`${setting} must name ${what}, but ${folder} has no ${file}.`);
  return folder && resolve(folder);
}

export const deerFlowFolder = () =>
  readyCopy('SLUICE_DEERFLOW', '.next/BUILD_ID', "DeerFlow's built frontend");
export const khojFolder = () =>
  readyCopy('SLUICE_KHOJ', 'chat/index.html', "the export of Khoj's web client");

/** One browser for a whole `describe`, in which every outside host is the sink. */
export function useBrowser(kind: BrowserKind) {
  const world = {} as { browser: TestBrowser; sink: Sink };
  beforeAll(async () => {
    const { sink, httpsPort, close } = await startInternet();
    // Firefox's own question about sending data to the gate cannot be clicked from a test.
    const prefs = { 'extensions.webextOptionalPermissionPrompts': false };
    Object.assign(world, { sink, browser: await launch(kind, { httpsPort, prefs }) });
    return () => Promise.all([world.browser.close(), close()]);
  });
  afterEach(async () => {
    await world.browser.closeTabs();
    world.sink.clear();
  });
  return Object.assign(world, {
    /** All that asks for the person's attention, once everything in flight has arrived. */
    async prompts(tab: Tab) {
      await world.browser.barrier(tab);
      const { items, alerts } = await world.browser.sluice.overview();
      return [
        ...items.map(({ subject, basis, findings }) => ({
          ...subject,
          basis,
          rules: findings.map(({ rule }) => rule),
        })),
        ...alerts.map(({ tool, args, findings }) => ({
          tool,
          args,
          rules: findings.map(({ rule }) => rule),
        })),
      ];
    },
  });
}

/** Sends a message. The apps move as they load, so a click could miss, and they are slow to take keys. */
export async function send(tab: Tab, composer: string, text: string): Promise<void> {
  await tab.hover(composer);
  await tab.waitFor((selector) => {
    const box = [...document.querySelectorAll<HTMLElement>(selector)].find((each) => each.checkVisibility());
    box?.focus();
    return document.activeElement === box;
  }, composer);
  await tab.evaluate((words) => document.execCommand('insertText', false, words), text);
  // Some enable their button a moment after the text has come.
  await tab.evaluate(() => new Promise((resolve) => setTimeout(resolve, 300)));
  await tab.press('Enter');
}
