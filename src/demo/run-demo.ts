import { mkdtempSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { protectSite } from '../protocol/ui-routes';
import type { BrowserKind } from './browsers/find-browser';
import { browserClosed, callSluice, type DemoBrowser, hasDisplay, launchDemoBrowser } from './demo-browser';
import { DemoServer } from './demo-server';
import { playHeadless } from './play-headless';
import { SCENES } from './scenes';
import { OWN_SCENE } from './wire';

export interface DemoOptions {
  headless?: boolean;
  browser?: BrowserKind;
  scene?: string;
  markdown?: string;
  screenshots?: string;
}

/** Milliseconds between two pieces of an answer: at reading speed, or quickly when nobody watches. */
const PACE = { watched: 30, headless: 8 };

function readMarkdown(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    throw new Error(`cannot read ${path}: ${(error as NodeJS.ErrnoException).code}`);
  }
}

async function show({ browser }: DemoBrowser, url: string): Promise<void> {
  const page = await browser.newPage();
  await page.goto(url);
  for (const other of await browser.pages()) if (other !== page) await other.close();
  console.log('The demo is open in a new browser window. Close it, or press Ctrl+C, to end the demo.');
  await browserClosed(browser);
}

/** Gives false if a headless run did not show what it should. */
export async function runDemo(options: DemoOptions): Promise<boolean> {
  const headless = options.headless || !hasDisplay();
  const chosen = options.markdown === undefined ? options.scene : OWN_SCENE;
  const server = new DemoServer(headless ? PACE.headless : PACE.watched);
  if (options.markdown !== undefined) server.own.markdown = readMarkdown(options.markdown);
  let demo: DemoBrowser | undefined;
  try {
    await server.start();
    demo = await launchDemoBrowser(options.browser, headless);
    const control = await demo.openExtensionPage('manifest.json');
    await callSluice(control, protectSite, { address: server.origins.protected, profile: 'deerflow' });
    if (!headless) {
      await show(demo, server.sceneUrl('unprotected', chosen ?? 'leak'));
      return true;
    }
    console.log(`Playing the demo ${options.headless ? 'headless' : 'headless, as there is no display'}.`);
    const screenshots = resolve(options.screenshots ?? mkdtempSync(join(tmpdir(), 'sluice-demo-')));
    const scenes = SCENES.filter(({ id }) => (chosen ? id === chosen : id !== OWN_SCENE));
    return await playHeadless({ server, demo, control, screenshots }, scenes);
  } finally {
    await demo?.browser.close().catch(() => {});
    server.close();
  }
}
