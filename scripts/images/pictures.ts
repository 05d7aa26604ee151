import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { DemoServer } from '../../src/demo/demo-server';
import { launch, type TestBrowser } from '../../test/harness';

/** Pixels of the file for each pixel of a page, so that text stays sharp on a dense screen. */
const SCALE = 2;

interface Area {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** Runs `take` with the built extension and the demo chat, under a name that claims nothing about protection. */
export async function withDemo(
  take: (browser: TestBrowser, server: DemoServer) => Promise<void>,
): Promise<void> {
  const server = await new DemoServer(8).start();
  server.origins.protected = server.origins.protected.replace('protected', 'chat');
  // Coloured fringes on text blur when the picture is scaled, and compress badly.
  const browser = await launch('chromium', { args: ['--disable-lcd-text'] });
  try {
    await take(browser, server);
  } finally {
    await browser.close();
    server.close();
  }
}

/** The smallest area that holds every match of `selector`. */
function areaOf(page: Page, selector: string, margin: number): Promise<Area> {
  return page.locator(selector).evaluateAll((elements, around) => {
    const boxes = elements.map((element) => element.getBoundingClientRect());
    const x = Math.floor(Math.min(...boxes.map((box) => box.left))) - around;
    const y = Math.floor(Math.min(...boxes.map((box) => box.top))) - around;
    const width = Math.ceil(Math.max(...boxes.map((box) => box.right))) + around - x;
    return { x, y, width, height: Math.ceil(Math.max(...boxes.map((box) => box.bottom))) + around - y };
  }, margin);
}

async function capture(page: Page, selector: string, margin: number): Promise<{ area: Area; png: Buffer }> {
  await page.bringToFront();
  // Playwright fixes the scale when the browser starts.
  const session = await page.context().newCDPSession(page);
  const { width = 0, height = 0 } = page.viewportSize() ?? {};
  await session.send('Emulation.setDeviceMetricsOverride', {
    width,
    height,
    deviceScaleFactor: SCALE,
    mobile: false,
  });
  const area = await areaOf(page, selector, margin);
  const { data } = await session.send('Page.captureScreenshot', { clip: { ...area, scale: 1 } });
  return { area, png: Buffer.from(data, 'base64') };
}

/** A part of a page, as an `<img>` for `savePicture`. */
export async function pictureOf(page: Page, selector: string, margin = 0): Promise<string> {
  const { area, png } = await capture(page, selector, margin);
  return `<img width="${area.width}" height="${area.height}" src="data:image/png;base64,${png.toString('base64')}">`;
}

/** A palette of 256 colours takes a fraction of the bytes. */
function withPalette(png: Buffer): Buffer {
  try {
    return execFileSync('pngquant', ['--nofs', '--speed', '1', '--strip', '-'], { input: png });
  } catch (cause) {
    throw new Error('pngquant, which makes the pictures small, failed. Is it installed?', { cause });
  }
}

export async function playScene(chat: Page, url: string, width: number): Promise<void> {
  await chat.setViewportSize({ width, height: 960 });
  await chat.goto(url);
  await chat.locator('[data-run="done"]').waitFor({ state: 'attached' });
}

/** Only the conversation: the demo's own heading and panels would distract. */
export function conversationOf(chat: Page): Promise<string> {
  return pictureOf(chat, '.is-user, .is-assistant', 20);
}

/** Lays `html` out on the manual's backdrop, and writes docs/images/NAME.png. */
export async function savePicture(browser: TestBrowser, name: string, html: string): Promise<void> {
  const sheet = await browser.context.newPage();
  await sheet.setViewportSize({ width: 1600, height: 1200 });
  await sheet.setContent(`<!doctype html><style>
    body { display: flex; align-items: center; gap: 24px; width: max-content; margin: 0; padding: 20px; background: #dfe7eb }
    body > * { border-radius: 10px; box-shadow: 0 0 0 1px #b9c5cc }
  </style>${html}`);
  const { png } = await capture(sheet, 'body', 0);
  writeFileSync(`docs/images/${name}.png`, withPalette(png));
  await sheet.close();
}
